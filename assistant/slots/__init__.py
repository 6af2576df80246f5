"""From a message to an intent's arguments."""
