from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from services.kernel.dto import MAX_ROWS, CandidateRef, Day, JobRef, Line, Paged, Result, Untrusted, UserRef


class LogFilter(Paged):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    user: UserRef | None = None
    since: Day | None = None
    until: Day | None = None
    limit: int = Field(20, ge=1, le=MAX_ROWS)


class SearchAudit(LogFilter):
    show: Literal["actions", "reads", "refusals", "changes", "all"] = "actions"
    """Actions include refusals. Reads are who looked at what; changes are single rows."""
    action: Line | None = None
    """An intent such as application.reject, or the start of one."""


class AuditEvent(Result):
    occurred_at: datetime
    kind: Literal["change", "command", "access"]
    outcome: Literal["success", "denied"]
    action: str | None
    actor_kind: str
    user_name: str | None
    subjects: list[str]
    detail: Annotated[str | None, Untrusted()]
    entity_table: str | None
    changed_columns: list[str] | None
    ai_run: UUID | None


class AuditTrail(Result):
    events: list[AuditEvent]
    offset: int
    has_more: bool


class ChainCheck(Result):
    length: int
    head: str
    """Kept elsewhere, this hash shows later whether the end of the chain was cut off."""
    faults: list[str]
