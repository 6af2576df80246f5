"""The company's own settings: its lists, its look, and how things stand."""
