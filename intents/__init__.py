"""Everything that can be asked for, and the one dispatcher that runs it."""
