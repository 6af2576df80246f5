from dataclasses import dataclass
from datetime import date, datetime, timedelta

from services.application.dto import OneApplication
from services.interview.dto import Arrangement, Mode, Outside, Window
from services.kernel.dto import CandidateName, JobName, Prose, Result
from services.mail.dto import Mailing

MOST_MOVES = 2
NOTICE = timedelta(hours=4)
"""A candidate can neither choose nor give up a time that is closer than this, but can always cancel."""


class InviteToBook(Window, Arrangement):
    text: Prose | None = None
    """Your own words, which go above the link."""


class CheckedInvite(InviteToBook):
    outside: Outside = Outside()


class RevokeInvite(OneApplication):
    pass


class BookingInvite(Result):
    candidate: CandidateName
    job: JobName
    panel: list[str]
    minutes: int
    mode: Mode
    location: str | None
    first_day: date
    last_day: date
    expires_at: datetime
    open_count: int
    replaces_a_link: bool
    warnings: list[str]
    mailing: Mailing

    def audit_detail(self) -> str:
        return f"Booking link for {self.first_day} to {self.last_day}"


class RevokedInvite(Result):
    candidate: CandidateName
    job: JobName
    stays_booked_at: datetime | None


@dataclass(frozen=True)
class Appointment:
    """One interview, as its candidate may see it."""

    title: str
    when: str
    where: str
    join_url: str | None
    panel: list[str]


@dataclass(frozen=True)
class BookingPage:
    job_title: str
    minutes: int
    mode: str
    zone: str
    zones: list[str]
    booked: list[Appointment]
    starts: list[datetime]
    """In the candidate's zone."""
    can_choose: bool
    can_cancel: bool
    has_cancelled: bool
    has_asked: bool
    """For other times."""
