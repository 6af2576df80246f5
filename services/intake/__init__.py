"""Everything that arrives, recorded before it becomes a candidate."""
