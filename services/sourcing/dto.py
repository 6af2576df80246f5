from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from services.candidate.dto import Phone
from services.candidate_access.dto import PAGES
from services.intake.dto import UploadedFile
from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Email,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Prose,
    Result,
    Untrusted,
)

FormKind = Literal["campus", "walk_in", "referral"]
Progress = Literal["received", "in_progress", "hired", "closed"]
PROGRESS: dict[Progress, str] = {
    "received": "Received",
    "in_progress": "In progress",
    "hired": "Hired",
    "closed": "Closed",
}
GENERAL_INTEREST = "general"
"""What a form sends in place of a job."""


class Person(Input):
    name: Line | None = None
    """Their full name."""
    email: Email | None = None
    phone: Phone | None = None
    job: Line | None = None
    """An advertised job, by its title or its code."""
    note: Prose | None = None
    """How you know them, and why they would suit it."""


class _Referral(Person):
    candidate: CandidateRef | None = None
    """In place of a name and address, a candidate whom you can already see."""
    referrer: Line | None = None
    """For recruiters: the address or name of the colleague whose referral this is."""


class Refer(_Referral):
    files: list[UploadedFile] = []
    """Their CV, if you have it."""


class KeptCv(Input):
    filename: str
    sha256: str


class KeptReferral(_Referral):
    cv: KeptCv | None = None


class Entrant(Person):
    """What a portal or a form sends."""

    files: list[UploadedFile] = []
    agrees: bool = False
    referrer_name: Line | None = None
    referrer_email: Email | None = None


class ListReferrals(Paged):
    pass


class OneAgency(Input):
    agency: Line
    """Its name."""


class AgencyJobs(OneAgency):
    job: JobRef | None = None
    jobs: Annotated[list[JobRef], Field(max_length=100)] = []


class InviteAgency(AgencyJobs):
    email: Email | None = None
    """Its contact, who is mailed the link."""
    days: int = Field(90, ge=1, le=365)
    """How long the link lasts."""


class AssignAgency(AgencyJobs):
    remove: bool = False
    """Take the job away from it."""


class OpenForm(Input):
    name: Line | None = None
    """The event or the site, as applicants will see it."""
    kind: FormKind = "campus"
    """Campus is for any event. Referral is for employees who have no role in TalentFlow."""
    job: JobRef | None = None
    """Left out, it offers every advertised job."""
    pool: Line | None = None
    """For those who choose no job. By default it has the form's name."""


class CloseForm(Input):
    name: Line | None = None
    """The event or the site."""


class ListSources(Paged):
    name: Line | None = None
    """An agency, event or site, to see whom it sent."""
    show: Literal["referrals"] | None = None
    """Instead, everyone's referrals."""


@dataclass(frozen=True)
class Opening:
    """A job as someone without access to it may know it."""

    job_id: int
    value: str
    title: str
    location: str | None

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.title, self.location)))


class OwnEntry(Result):
    """All that a referrer or an agency is told: what they typed, and roughly how it stands."""

    name: Annotated[str, Untrusted()]
    job_title: str
    sent_at: datetime
    progress: Progress


class OwnEntries(Page):
    entries: list[OwnEntry]


class Referred(Result):
    name: Annotated[str, Untrusted()]
    contact: Annotated[str, Untrusted()]
    job_title: str
    referrer: str | None
    """If it is not the caller's own."""
    note: Annotated[str | None, Untrusted()]
    filename: Annotated[str | None, Untrusted()]
    is_repeat: bool


@dataclass(frozen=True)
class Portal:
    agency: str
    openings: list[Opening]
    sent: OwnEntries
    expires_at: datetime
    declaration: str


@dataclass(frozen=True)
class PublicForm:
    name: str
    kind: str
    openings: list[Opening]
    consent: str


class Counts(Result):
    sent: int = 0
    hired: int = 0


class AgencyView(Counts):
    name: str
    contact_email: str
    jobs: list[JobName]
    link_expires_at: datetime | None
    is_withdrawn: bool


class AgencyChange(Result):
    agency: AgencyView
    changed: list[JobName] = []
    is_removal: bool = False
    is_new: bool = False
    is_demo: bool = False

    def audit_detail(self) -> str:
        return f"Agency: {self.agency.name}"


class FormView(Counts):
    name: str
    kind: FormKind
    key: str
    url: str
    job: JobName | None
    pool: str | None
    is_closed: bool

    def audit_detail(self) -> str:
        return f"Form: {self.name}"


class Claim(Result):
    """One submission, as recruiters see it."""

    item: str
    name: Annotated[str, Untrusted()]
    candidate: CandidateName | None
    job: JobName | None
    via: Annotated[str, Untrusted()]
    sent_at: datetime
    standing: str
    first_source: str | None
    """Where someone else put the same person forward for this job earlier: who."""
    first_at: datetime | None
    known_since: datetime | None


class Sources(Page):
    agencies: list[AgencyView]
    forms: list[FormView]
    shown: str | None = None
    claims: list[Claim] = []


def form_path(key: str) -> str:
    return f"{PAGES}/form/{key}"
