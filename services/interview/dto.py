import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Annotated, Literal, get_args
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field

from services.application.dto import OneApplication
from services.interview.calendar.dto import Invitations
from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Pk,
    Remark,
    Result,
    Slot,
    UserRef,
)
from services.kernel.errors import Conflict

Mode = Literal["video", "phone", "onsite"]
Status = Literal["scheduled", "held", "cancelled", "no_show"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
CANDIDATES_ZONE = "candidate"
MOST_PEOPLE = 12


def _without_offset(at: time) -> time:
    """A bare number would be seconds after midnight in UTC."""
    if at.tzinfo:
        raise ValueError("give a time of day such as 09:30, and any zone in time_zone")
    return at


TimeOfDay = Annotated[time, AfterValidator(_without_offset)]


def moment(text: str) -> datetime | date | time:
    """Reads a `Moment`."""
    if re.match(r"\d\d?:", text):
        return time.fromisoformat(text if text[2:3] == ":" else f"0{text}").replace(tzinfo=None)
    return datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)


def _normal_moment(text: str) -> str:
    try:
        value = moment(text)
    except ValueError:
        raise ValueError("write it as 2027-03-09T14:00, as a day alone or as a time alone") from None
    if isinstance(value, date) and not 2000 <= value.year < 2200:
        raise ValueError(f"{value.year} is not a year that can be booked")
    return value.isoformat("minutes") if isinstance(value, time) else _iso(value)


def _iso(value: date) -> str:
    return value.isoformat(timespec="minutes") if isinstance(value, datetime) else value.isoformat()


def _as_list(value: object) -> object:
    return re.split(r"\s*[,;]\s*", value.strip().lower()) if isinstance(value, str) else value


Moment = Annotated[Line, AfterValidator(_normal_moment)]
Minutes = Annotated[int, Field(ge=5, le=600)]
Colleagues = Annotated[list[Line], BeforeValidator(_as_list), Field(max_length=MOST_PEOPLE)]
Weekdays = Annotated[list[Weekday], BeforeValidator(_as_list), Field(max_length=7)]


class JoinPanel(OneApplication):
    user: UserRef


class Round(Input):
    panel: Annotated[Colleagues, Field(min_length=1)]
    minutes: Minutes | None = None
    title: Line | None = None


class Format(Input):
    panel: Colleagues = []
    """The interviewers' names or addresses, one a line. By default the applicant's standing panel, or else you."""
    minutes: Minutes | None = None
    """By default 60, or 30 by phone. In a loop, the length of each interview."""
    loop: Annotated[list[Annotated[Round, Slot.USER]], Field(max_length=MOST_PEOPLE)] = []
    """In place of `panel`: interviews that follow one another, booked all or none."""
    title: Line | None = None
    mode: Mode | None = None
    """By default a video call, or on site if it has a location that is not a link."""
    location: Line | None = None
    """A room, an address or a link."""
    candidate_time_zone: Line | None = None
    """By default that of their last interview, of where they live, or of the job."""


class Arrangement(Format, OneApplication):
    pass


class Window(Input):
    first_day: Day | None = None
    last_day: Day | None = None
    """By default two weeks on."""
    not_before: TimeOfDay | None = None
    """On each of those days, such as 13:00."""
    not_after: TimeOfDay | None = None
    time_zone: Line | None = None
    """Of these days and times: a name such as Europe/London, "candidate" or a colleague's address. By default yours."""


class FindSlots(Window, Format):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    most: int = Field(6, ge=1, le=200)
    """How many times to suggest."""


class Schedule(Window, Arrangement):
    start: Moment | None = None
    """Such as "Tuesday at 2pm" or 2027-03-09T14:00. Without a time of day, free times are offered."""
    anyway: bool = False
    """Book over time off or something in Outlook. Nobody is ever booked for two interviews at once."""


class WhichInterview(Input):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    interview: UUID | None = None
    """The id of an interview or a loop. Needed only if the candidate has several."""
    booked_for: Moment | None = None
    """Or the day or time that it is booked for."""


class Reschedule(Window, WhichInterview):
    start: Moment | None = None
    """Such as "Tuesday at 2pm" or 2027-03-09T14:00. A day alone keeps the time, and a time alone the day."""
    shift_minutes: Annotated[int, Field(ge=-525_600, le=525_600)] | None = None
    """In place of `start`: how much later, or if negative how much earlier."""
    minutes: Minutes | None = None
    """A new length."""
    anyway: bool = False
    """Book over time off or something in Outlook."""


class EditInterview(WhichInterview):
    add: Colleagues = []
    remove: Colleagues = []
    panel: Colleagues = []
    """In place of `add` and `remove`: the whole new panel."""
    title: Line | None = None
    mode: Mode | None = None
    location: Line | None = None
    candidate_time_zone: Line | None = None
    anyway: bool = False
    """Add someone in spite of their time off or something in their Outlook."""


class CancelInterviews(WhichInterview):
    every: bool = False
    """All of the candidate's upcoming interviews. A job without a candidate means all of the job's."""
    user: UserRef | None = None
    """Only those that this colleague sits in."""
    reason: Annotated[Remark, Slot.REASON] | None = None
    """For the record. The candidate is not told it."""


class RecordNoShow(WhichInterview):
    missed_by: Literal["candidate", "panel"] = "candidate"


class TakeBackNoShow(Input):
    ids: list[int]


class ListInterviews(Paged):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    user: UserRef | None = None
    """Only those that this colleague sits in."""
    mine: bool = False
    """Only those that you sit in or booked."""
    first_day: Day | None = None
    last_day: Day | None = None
    show: Literal["upcoming", "past", "cancelled", "no_show", "all"] | None = None
    """By default all of a candidate's, all but the cancelled on given days, and otherwise the upcoming."""
    limit: int = Field(20, ge=1, le=200)


class SetAvailability(Input):
    user: UserRef | None = None
    """By default you."""
    weekdays: Weekdays = []
    """The days of the week on which they can be booked. By default those that they have now."""
    from_time: TimeOfDay | None = None
    until_time: TimeOfDay | None = None
    keep_other_days: bool = False
    """Change only `weekdays`. Otherwise the other days become days off."""
    days_off: Weekdays = []
    time_zone: Line | None = None
    """Of these hours or this time off. By default the one that their hours have now."""
    away_from: Moment | None = None
    """The first day of time off, or its day and time."""
    away_until: Moment | None = None
    """Its last day, or the day and time at which it ends. By default the end of the first day."""
    free_again: bool = False
    """Remove that time off instead, or without dates all that is to come."""


class Hours(Input):
    weekday: Weekday
    from_time: time
    until_time: time
    time_zone: str


class Absence(Input):
    starts_at: datetime
    ends_at: datetime


class RestoreAvailability(Input):
    user_id: int
    hours: list[Hours]
    time_off: list[Absence]


class Outside(Input):
    """What people's Outlook calendars said, by user, just before the command ran."""

    busy: dict[int, list[tuple[AwareDatetime, AwareDatetime]]] = {}
    unread: list[int] = []


class CheckedFindSlots(FindSlots):
    outside: Outside = Outside()


class CheckedSchedule(Schedule):
    outside: Outside = Outside()


class CheckedReschedule(Reschedule):
    outside: Outside = Outside()


class CheckedEdit(EditInterview):
    outside: Outside = Outside()


class Part(Input):
    """One interview of a plan."""

    title: str = "Interview"
    minutes: int = 60
    user_ids: list[int]
    gap_minutes: int = 0
    """Before it, where one in the middle of a loop was cancelled."""


class Plan(Input):
    """Everything about a booking but its time. Several parts make a loop, and follow one another."""

    application_id: int | None
    """None when only colleagues' free times are wanted."""
    parts: list[Part]
    mode: Mode = "video"
    location: str | None = None
    organiser_id: int
    candidate_time_zone: str

    @property
    def user_ids(self) -> list[int]:
        return list(dict.fromkeys(id for part in self.parts for id in part.user_ids))

    @property
    def minutes(self) -> int:
        return sum(part.gap_minutes + part.minutes for part in self.parts)


class Person(Result):
    pk: Pk = 0
    name: str
    email: str
    time_zone: str
    has_access: bool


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
    join_url: str | None
    problem: str | None
    """Why its calendar event is not as it should be."""

    @property
    def minutes(self) -> int:
        return round((self.ends_at - self.starts_at).total_seconds() / 60)


class Booking(Result):
    """One interview, or several of one candidate, as they are after a change."""

    interviews: list[InterviewView]
    invitations: Invitations
    moved_from: datetime | None = None
    added: list[Person] = []
    removed: list[Person] = []
    warnings: list[str] = []

    def audit_detail(self) -> str:
        first = self.interviews[0]
        more = f" and {len(self.interviews) - 1} more" * (len(self.interviews) > 1)
        return f"Interview at {first.starts_at:%Y-%m-%d %H:%M %Z}{more}: {first.status}"


class NoShow(Result):
    interviews: list[InterviewView]
    still_to_come: int
    """Later interviews of the same loop."""


class OpenSlot(Result):
    starts_at: datetime
    ends_at: datetime


class Diary(Result):
    person: Person
    hours: list[Hours]
    time_off: list[Absence]
    """From now on."""
    covered: list[Absence] = []
    """While a colleague covers for them, which counts as time off."""


class OpenSlots(Result):
    candidate: CandidateName | None
    job: JobName | None
    asked: Format
    candidate_time_zone: str | None
    minutes: int
    first_day: date
    last_day: date
    time_zone: str
    slots: list[OpenSlot]
    open_count: int
    """How many half hours it could start on. `slots` is a spread of them."""
    diaries: list[Diary]
    warnings: list[str]


class Unbooked(Result):
    candidate: CandidateName
    job: JobName


class Interviews(Page):
    candidate: CandidateName | None
    job: JobName | None
    user: Person | None
    is_own: bool
    show: str | None
    first_day: date | None
    last_day: date | None
    interviews: list[InterviewView]
    link_open_until: datetime | None
    """If the candidate has a booking link that they have not used."""
    unbooked: list[Unbooked]
    """Those on whose panel the colleague is, with no time booked."""


class Availability(Result):
    diary: Diary
    away: Absence | None
    """The time off that was added or removed."""
    is_free_again: bool
    interviews: list[InterviewView]
    """Those that stay booked, although they now fall in time off or outside the hours."""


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
