from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import model_validator

from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Day,
    Input,
    JobName,
    JobRef,
    Pk,
    Remark,
    Result,
    Slot,
    UserRef,
)


class Duty(StrEnum):
    """A part to play on a job or an application. Unlike a role, it gives no access."""

    PRIMARY_RECRUITER = "primary_recruiter"
    SUPPORTING_RECRUITER = "supporting_recruiter"
    SOURCER = "sourcer"
    COORDINATOR = "coordinator"
    HIRING_MANAGER = "hiring_manager"
    INTERVIEWER = "interviewer"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class SetAssignment(Input):
    job: JobRef | None = None
    candidate: CandidateRef | None = None
    """To assign only their application."""
    user: UserRef | None = None
    """The work e-mail address of whoever takes it on, or is taken off it."""
    role: Duty | None = None
    """By default primary recruiter, which is the owner. When removing or handing over, every role that they have."""
    remove: bool = False
    from_user: UserRef | None = None
    """Whom it is taken from. With no job or candidate, everything that they have is handed over."""
    reason: Annotated[Remark, Slot.REASON] | None = None


class Handover(Input):
    """One part, passing from somebody or nobody to somebody or nobody."""

    job_id: int
    application_id: int | None
    role: Duty
    from_user_id: int | None
    to_user_id: int | None


class RestoreAssignments(Input):
    handovers: list[Handover]


class Window(Input):
    since: Day | None = None
    until: Day | None = None
    """The last day that counts. For one day, give it as both."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("The first day is after the last")
        return self


class ShowAssignments(Window):
    job: JobRef | None = None
    candidate: CandidateRef | None = None
    """For their application."""


class ShowWorkload(Window):
    """By default, the last 30 days."""

    user: UserRef | None = None


class Colleague(Result):
    pk: Pk = 0
    name: str
    email: str
    has_access: bool
    """False once they have lost every role."""


class Reassignment(Result):
    job: JobName
    candidate: CandidateName | None
    role: Duty
    before: Colleague | None
    after: Colleague | None


class Reassigned(Result):
    changes: list[Reassignment]
    is_handover: bool
    reason: str | None

    def audit_detail(self) -> str:
        said = (
            f"{each.role.label}: {each.before.email if each.before else 'nobody'} → "
            f"{each.after.email if each.after else 'nobody'}"
            for each in self.changes
        )
        return "; ".join(dict.fromkeys(said))


class Tenure(Result):
    user: Colleague
    role: Duty
    valid_from: datetime
    valid_to: datetime | None
    is_through_job: bool = False
    """They owned an application because they owned its job."""
    is_orphaned: bool
    """It has not ended, but they no longer hold a role that lets them do it."""
    assigned_by: str | None
    reason: str | None


class Assignments(Result):
    job: JobName
    candidate: CandidateName | None
    since: date | None
    until: date | None
    tenures: list[Tenure]
    """Newest first."""


class Load(Result):
    user: Colleague
    jobs: list[JobName] = []
    """Those that they own now, unless closed."""
    helps_on: int = 0
    """Jobs on which they now have another part."""
    active: int = 0
    """Applications that they own now."""
    jobs_held: int = 0
    """Owned at some time in the window, while not closed."""
    received: int = 0
    """Applications made in the window, to jobs that they owned at the time."""
    hired: int = 0
    ended: int = 0
    """Rejected or withdrawn in the window, while they owned them."""


class Orphan(Result):
    job: JobName
    owner: Colleague | None
    """Someone who can no longer work on it."""
    active: int
    is_whole_job: bool
    """Otherwise only some of its applications are affected."""


class Workload(Result):
    since: date
    until: date
    loads: list[Load]
    orphans: list[Orphan]


class ArrangeCover(Input):
    user: UserRef | None = None
    """Who covers."""
    absent: UserRef | None = None
    """Who is away. Left out, you."""
    first_day: Day | None = None
    """Left out, it starts now."""
    last_day: Day | None = None
    """On its own, it changes the end of the cover that is in force or starts by then."""
    end: bool = False
    """End the cover now, or call off the next one."""


class ShowCover(Input):
    user: UserRef | None = None
    """Only cover for or by this colleague, with what has ended in the past year."""


class CoverView(Result):
    absent: Colleague
    covering: Colleague
    arranged_by: str
    starts_at: datetime
    ends_at: datetime
    first_day: date
    """These are the days of the person who is away."""
    last_day: date
    state: Literal["upcoming", "in_force", "ended"]


class CoverChange(Result):
    cover: CoverView
    is_ended: bool = False
    jobs: list[JobName] = []
    """The open jobs whose work passes to whoever covers."""
    lent: list[JobName] = []
    """Those that they can reach only while they cover."""
    left: list[JobName] = []
    """Those that their role does not let them take on."""
    approvals: Literal["none", "covered", "not_covered"] = "none"
    also_covers: list[str] = []
    """Those whom the absent person was to cover for in that time."""

    def audit_detail(self) -> str:
        return f"{self.cover.covering.name} {'no longer ' * self.is_ended}covers for {self.cover.absent.name}"


class Covers(Result):
    covers: list[CoverView]
