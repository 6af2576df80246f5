"""Applications from people outside, and what they can do afterwards."""
