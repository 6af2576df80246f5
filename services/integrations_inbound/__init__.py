"""Connections that bring applications in, with their runs and dead letters. A channel supplies each source."""
