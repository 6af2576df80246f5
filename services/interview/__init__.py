"""Interviews: finding a time, booking it, and the panels that decide what an interviewer may see."""
