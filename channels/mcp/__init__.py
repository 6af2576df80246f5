"""The same intents for outside agents, over the Model Context Protocol."""
