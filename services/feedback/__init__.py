"""Scorecards: what each interviewer thought, kept from the others until they have given their own."""
