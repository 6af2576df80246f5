from services.notifications.reading import (
    forget_old_notifications,
    list_notifications,
    mark_read,
    read_notifications,
    unread_count,
    unread_notifications,
)
from services.notifications.sending import notify, withdraw

__all__ = [
    "forget_old_notifications",
    "list_notifications",
    "mark_read",
    "notify",
    "read_notifications",
    "unread_count",
    "unread_notifications",
    "withdraw",
]
