"""Reports over read-only views."""
