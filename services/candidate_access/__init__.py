"""The links that let a candidate act without signing in."""
