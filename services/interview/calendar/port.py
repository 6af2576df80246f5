"""What a calendar service must do. It is called with no transaction open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from services.kernel.context import Runtime

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Meeting:
    key: str
    """The same for every attempt to create it."""
    subject: str
    text: str
    starts_at: datetime
    ends_at: datetime
    location: str | None
    wants_teams: bool
    attendees: Mapping[str, str]
    """Their names, by address."""


@dataclass(frozen=True)
class Placed:
    """Where a meeting is."""

    mailbox: str
    event_id: str
    join_url: str | None


class CalendarTrouble(Exception):
    """Its text is for staff, and names no candidate."""

    def __init__(self, why: str, wait_seconds: float = 0) -> None:
        super().__init__(why)
        self.wait_seconds = wait_seconds


class EventGone(CalendarTrouble):
    """Someone has deleted it there."""


class Calendar(Protocol):
    def is_connected(self) -> bool: ...

    def busy(self, addresses: Sequence[str], start: datetime, end: datetime) -> dict[str, list[Span]]:
        """Leaves out those whose calendar cannot be read."""

    def find(self, key: str) -> Placed | None:
        """For after an attempt to create it that got no answer."""

    def create(self, meeting: Meeting) -> Placed: ...

    def update(self, placed: Placed, meeting: Meeting, *, only_attendees: bool) -> Placed:
        """It keeps the text that it was created with."""

    def cancel(self, placed: Placed) -> None: ...


def connected_calendar(runtime: Runtime) -> Calendar | None:
    calendar: Calendar | None = runtime.ports.get(Calendar)
    return calendar if calendar and calendar.is_connected() else None
