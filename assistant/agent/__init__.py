"""The language model, which takes the messages that local understanding is unsure of."""
