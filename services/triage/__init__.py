"""Reviewing applicants quickly, alone or with a colleague."""
