from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import AwareDatetime

from services.application.dto import OneApplication
from services.kernel.dto import CandidateName, Input, JobName, Pk, Result, UserRef
from services.kernel.errors import Conflict

Mode = Literal["video", "phone", "onsite"]
Status = Literal["scheduled", "held", "cancelled", "no_show"]


class JoinPanel(OneApplication):
    user: UserRef


class Part(Input):
    """One interview of a plan."""

    title: str = "Interview"
    minutes: int = 60
    user_ids: list[int]


class Plan(Input):
    """Everything about a booking but its time. Several parts make a loop, and follow one another."""

    application_id: int
    parts: list[Part]
    mode: Mode = "video"
    location: str | None = None
    organiser_id: int
    candidate_time_zone: str


class Busy(Input):
    user: str
    """Their address."""
    starts_at: AwareDatetime
    ends_at: AwareDatetime


class Calendars(Input):
    """What people's calendars outside TalentFlow said."""

    busy: list[Busy] = []
    unread: list[str] = []
    """The addresses of those whose calendar should have been read, and could not be."""


class Person(Result):
    pk: Pk = 0
    name: str
    email: str
    time_zone: str


class InterviewView(Result):
    pk: Pk = 0
    id: UUID
    application_pk: Pk = 0
    candidate: CandidateName
    job: JobName
    title: str
    mode: Mode
    location: str | None
    starts_at: datetime
    ends_at: datetime
    time_zone: str
    """The zone in which the time was chosen."""
    candidate_time_zone: str
    status: Status
    missed_by: Literal["candidate", "panel"] | None
    loop: UUID | None
    revision: int
    panel: list[Person]
    organiser: Person

    @property
    def minutes(self) -> int:
        return round((self.ends_at - self.starts_at).total_seconds() / 60)


class Clash(Conflict):
    """Someone is not free then. The message names them, so it is for staff."""


@dataclass(frozen=True)
class InterviewsBooked:
    """One interview, or a loop in its order."""

    interview_ids: list[int]


@dataclass(frozen=True)
class InterviewsChanged:
    """Their time, place or panel is different, and their revision has gone up."""

    interview_ids: list[int]
    is_moved: bool = False
    added_user_ids: list[int] = field(default_factory=list)
    removed_user_ids: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class InterviewsCancelled:
    interview_ids: list[int]
    application_ended: bool = False
