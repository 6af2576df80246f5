"""Answers a question about one CV in its own words, or says that it does not say."""
