"""Interviews in people's calendars: Outlook's free/busy and events, invitations by mail, and reminders."""
