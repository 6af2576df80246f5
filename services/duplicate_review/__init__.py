"""Finding records that may be one person, and merging them in a way that can be undone."""
