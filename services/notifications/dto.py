from dataclasses import dataclass
from typing import Any, Literal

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
