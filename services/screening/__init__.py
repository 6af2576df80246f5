"""Applicants' answers to a job's questions."""
