"""Adverts: which version of a job is shown, and where."""
