class SetupError(Exception):
    """The installation is not ready. The message says what its administrator should do."""
