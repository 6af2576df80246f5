"""Who owns which job, over time."""
