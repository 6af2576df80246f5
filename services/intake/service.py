from services.intake.arrival import keep_files, receive_files
from services.intake.inbox import count_unread, follow_up, list_intake
from services.intake.manual import add_candidate, create_application
from services.intake.resolution import (
    accept_reading,
    discard_intake,
    file_to_read,
    hold_for_review,
    resolve_intake,
    retry_intake,
)
from services.intake.unpacking import is_litter

__all__ = [
    "accept_reading",
    "add_candidate",
    "count_unread",
    "create_application",
    "discard_intake",
    "file_to_read",
    "follow_up",
    "hold_for_review",
    "is_litter",
    "keep_files",
    "list_intake",
    "receive_files",
    "resolve_intake",
    "retry_intake",
]
