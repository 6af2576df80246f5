"""The export of everything."""
