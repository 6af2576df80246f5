"""What a message means at this point in a conversation, and doing it."""
