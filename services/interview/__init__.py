"""Interview panels, which decide what an interviewer may see."""
