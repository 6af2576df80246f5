"""Tasks, and what needs each person today."""
