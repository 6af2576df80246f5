"""Staff, their roles, and the tokens and sessions that prove who is calling."""
