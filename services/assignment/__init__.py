"""Who owns which job and which application, over time."""
