"""Which intent a masked message asks for, learnt from intents/examples."""
