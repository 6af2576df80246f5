"""Mail to and from candidates, and to staff: templates, the outbox, its transports and threads."""
