"""Scorecards, their templates, briefs and debriefs."""
