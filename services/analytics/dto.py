from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from services.kernel.dto import CandidateName, Day, Input, JobName, JobRef, Line, Page, Paged, Result, Slot, UserRef
from services.kernel.periods import Unit
from services.notifications.dto import MORNING, Clock

PAGE = "/reports"
USUAL_PERIODS = ("this month", "last month", "last quarter", "this year", "the last 12 months", "all time")
NOBODY = "none"
"""As a recruiter: what is credited to nobody."""
FEWEST = 5
"""Someone who may not see applicants is told nothing of how fewer people than this fared."""

_ALSO_CALLED = {
    "kpi": "kpis", "headline": "kpis", "time_to_fill": "time_to_hire", "source": "sources", "offer": "offers",
    "recruiter": "recruiters", "applicants": "people", "candidates": "people", "excel": "xlsx", "daily": "day",
    "weekdays": "weekday", "weekly": "week", "monthly": "month", "quarterly": "quarter", "email": "mail",
    "e_mail": "mail", "teams": "notification", "hires": "hired", "applications": "applied",
}  # fmt: skip


def _plainly(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    key = "_".join(value.lower().removeprefix("report.").replace("-", " ").split())
    return _ALSO_CALLED.get(key, key)


_Forgiving = BeforeValidator(_plainly)

ReportName = Literal["kpis", "funnel", "time_to_hire", "sources", "recruiters", "offers"]
Who = Literal["applied", "active", "interviewed", "offered", "accepted", "declined", "hired", "rejected", "withdrawn"]
Format = Literal["xlsx", "csv"]
Frequency = Literal["day", "weekday", "week", "month", "quarter"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Colleague = Annotated[Line, Slot.USER]

TITLES: dict[str, str] = {
    "kpis": "Headline figures",
    "funnel": "Funnel",
    "time_to_hire": "Time to hire",
    "sources": "Sources",
    "recruiters": "Recruiters",
    "offers": "Offers",
    "people": "People",
}


class Filters(Input):
    period: Line | None = None
    """Such as last quarter, March, since September, 2026 or the last 30 days. Left out, all time."""
    since: Day | None = None
    until: Day | None = None
    job: JobRef | None = None
    department: Line | None = None
    owner: Colleague | None = None
    """Only the jobs that this recruiter owns: an e-mail address, a name or “me”."""


class Group(Filters):
    who: Annotated[Who, _Forgiving] = "applied"
    """What happened to them in the period."""
    reached: Line | None = None
    """Only those who got to this stage of the funnel, or further."""
    source: Line | None = None
    recruiter: Line | None = None
    """Only those that the recruiters report credits to this person."""


class ListPeople(Group, Paged):
    pass


class Covered(Result):
    """What a report is about."""

    since: date | None
    until: date | None
    time_zone: str
    job: JobName | None
    namesakes: list[str] = []
    """The codes of other jobs with its title, such as last year's. They are not counted."""
    department: str | None
    owner: str | None
    is_own_jobs: bool
    """The reader's role reports only on the jobs that they work on."""
    is_aggregate: bool
    """The reader may not see these applicants, so the period is whole months and small numbers are left out."""
    words: str
    filters: dict[str, str]
    """The arguments that ask for the same again."""


class Report(Result):
    covers: Covered
    headline: str
    """The answer in a sentence or two. It holds no candidate's name and no pay."""
    definition: str
    is_withheld: bool = False
    """It would be about too few people for this reader, so it holds no figures."""


class Interval(Result):
    since: date
    until: date


class Activity(Interval):
    applications: int
    hires: int


class Kpis(Report):
    applications: int | None = None
    interviews: int | None = None
    offers: int | None = None
    hires: int | None = None
    rejected: int | None = None
    withdrawn: int | None = None
    acceptance_percent: float | None = None
    median_days_to_hire: float | None = None
    open_jobs: int | None = None
    active_applications: int | None = None
    unit: Unit | None = None
    over_time: list[Activity] = []


class FunnelStage(Result):
    stage: str
    reached: int
    conversion_percent: float | None
    """Of those, the share that reached the next stage."""
    active: int | None
    rejected: int | None
    withdrawn: int | None
    median_days: float | None


class Funnel(Report):
    stages: list[FunnelStage] = []


class Speed(Result):
    hires: int | None = None
    median_days_to_hire: float | None = None
    average_days_to_hire: float | None = None
    median_days_to_fill: float | None = None
    average_days_to_fill: float | None = None


class SpeedInDepartment(Speed):
    department: str | None


class SpeedInInterval(Speed, Interval):
    pass


class TimeToHire(Speed, Report):
    median_days_to_interview: float | None = None
    departments: list[SpeedInDepartment] = []
    unit: Unit | None = None
    over_time: list[SpeedInInterval] = []


class Source(Result):
    source: str
    applications: int
    reached_interview: int
    hires: int
    hired_percent: float | None


class Sources(Report):
    sources: list[Source] = []


class Recruiter(Result):
    recruiter: str
    email: str | None
    open_jobs: int
    applications: int
    active_applications: int
    interviews: int
    offers: int
    hires: int
    median_days_to_hire: float | None


class Recruiters(Report):
    recruiters: list[Recruiter] = []


class OffersInInterval(Interval):
    sent: int


class AcceptedPay(Result):
    currency: str
    offers: int
    lowest: Decimal
    median: Decimal
    highest: Decimal


class Offers(Report):
    sent: int | None = None
    accepted: int | None = None
    declined: int | None = None
    expired: int | None = None
    rescinded: int | None = None
    waiting: int | None = None
    acceptance_percent: float | None = None
    median_days_to_answer: float | None = None
    unit: Unit | None = None
    over_time: list[OffersInInterval] = []
    pay: list[AcceptedPay] = []
    """Only from the jobs on which the reader may see pay."""
    converted_pay: list[AcceptedPay] = []
    """The same offers in the reporting currency, less any that have no rate."""


class Person(Result):
    candidate: CandidateName
    job: JobName
    stage: str
    status: str
    source: str
    occurred_at: datetime


class People(Page):
    covers: Covered
    who: Who
    described: str
    group: dict[str, str]
    """The arguments that choose the same people again."""
    may_export: bool
    people: list[Person]


class ExportReport(Group):
    report: Annotated[Literal[ReportName, "people"], _Forgiving]
    """People are the applicants behind a number."""
    format: Annotated[Format, _Forgiving] = "xlsx"


class Export(Result):
    id: UUID
    covers: Covered
    what: str
    people: int | None
    columns: list[str]
    filename: str
    media_type: str
    expires_at: datetime

    def audit_detail(self) -> str:
        return f"Exported {self.what} ({self.covers.words}) as {self.filename}"


class ExportedFile(Result):
    filename: str
    media_type: str
    content: bytes


class ScheduleReport(Filters):
    period: Line | None = None
    """Read afresh each time, such as last week or this quarter. Left out, the time since the last one was due."""
    report: Annotated[ReportName, _Forgiving] | None = None
    every: Annotated[Frequency, _Forgiving] | None = None
    """Left out, every week."""
    on: Annotated[Weekday, _Forgiving] | None = None
    """For a weekly one. Left out, Monday."""
    day_of_month: int | None = Field(None, ge=1, le=31)
    """For a monthly or quarterly one. Left out, the first. In a shorter month, its last day."""
    at: Clock = MORNING
    """On the recipient's clock, such as 8:00."""
    by: Annotated[Literal["notification", "mail"], _Forgiving] = "notification"
    """A mail has the report attached as a workbook."""
    user: UserRef | None = None
    """Who gets it. Left out, you."""
    stop: bool = False
    """Stop the scheduled reports that fit what is given."""
    schedule: UUID | None = None
    """The one to stop."""


class RestoreSchedules(Input):
    live: list[int]
    stopped: list[int]


class ScheduleView(Result):
    id: UUID
    report: str
    what: str
    when: str
    by: str
    recipient: str
    is_own: bool
    next_at: datetime


class Schedules(Result):
    schedules: list[ScheduleView]


class ScheduleChange(Schedules):
    is_stopped: bool

    def audit_detail(self) -> str:
        listed = "; ".join(f"{each.what}, {each.when}, for {each.recipient}" for each in self.schedules)
        return f"{'Stopped' if self.is_stopped else 'Scheduled'}: {listed}"
