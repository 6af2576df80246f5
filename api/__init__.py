"""HTTP: the typed API, sign-in, the assistant and the pages."""
