"""Controlled vocabularies: skills, departments, brands, currencies and reasons."""
