"""Letting a candidate choose the time of an interview."""
