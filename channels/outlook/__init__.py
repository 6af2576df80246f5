"""Outlook through Microsoft Graph: the recruiting mailbox in, the outbox out."""
