"""Jobs: a freely edited draft, and the immutable versions that approval mints from it."""
