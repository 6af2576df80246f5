"""The stages that applications pass through."""
