"""Applications that come by e-mail, from a mailbox or as a .eml file."""
