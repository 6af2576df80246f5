from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from services.kernel.dto import MAX_ROWS, Input, Page, Paged, Result

Kind = Literal[
    "approval_needed",
    "approval_settled",
    "job_status",
    "job_reminder",
    "assignment",
    "applicants_assigned",
    "scores_moved",
    "duplicates",
    "pool_fits",
    "mail_reply",
    "mail_problem",
]


@dataclass(frozen=True)
class Notice:
    kind: Kind
    text: str
    """It outlives erasure, so it names no candidate."""
    intent: str
    """What its button runs."""
    arguments: dict[str, Any]
    job_id: int | None = None


@dataclass(frozen=True)
class Notified:
    """For delivery by other means. By then a notification may have been read, replaced or withdrawn."""

    notification_ids: list[int]


class ListNotifications(Paged):
    show: Literal["unread"] | None = None
    """Left out, the unread and then the read."""


class MarkRead(Input):
    notifications: Annotated[list[UUID], Field(max_length=MAX_ROWS)] = []
    """Left out, all of yours."""


class MarkUnread(Input):
    notifications: list[UUID]


class NotificationView(Result):
    id: UUID
    kind: str
    text: str
    intent: str
    arguments: dict[str, Any]
    created_at: datetime
    is_read: bool


class Notifications(Page):
    notifications: list[NotificationView]
    unread: int


class MarkedRead(Result):
    count: int
