"""Exercises that candidates are set, what they hand in, and the results."""
