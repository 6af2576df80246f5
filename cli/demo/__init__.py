"""The sample company. Everyone in it is fictional, and the product knows none of these names."""
