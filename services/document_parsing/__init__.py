"""From a CV file to its text and a profile."""
