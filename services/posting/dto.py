import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from anyascii import anyascii
from pydantic import BeforeValidator, Field

from services.kernel.dto import MAX_ROWS, Input, JobName, JobRef, Line, Needs, Page, Paged, Pk, Result
from services.kernel.permissions import Permission
from services.requisition.dto import EmploymentType

SITE = "/careers"
Destination = Literal["careers_site", "internal", "indeed", "linkedin", "other_board"]
State = Literal["live", "paused", "withdrawn", "replaced", "job_closed"]
OWN_SITE: tuple[Destination, ...] = ("careers_site", "internal")
PLACES: dict[Destination, str] = {
    "careers_site": "the careers site",
    "internal": "the careers site, for staff only",
    "indeed": "Indeed",
    "linkedin": "LinkedIn",
}


def _destinations(given: Any) -> Any:
    """As people write them: "Careers site, LinkedIn"."""
    names = re.split(r"[,\n]", given) if isinstance(given, str) else given
    if not isinstance(names, list):
        return names
    keys = (re.sub(r"[ -]", "_", str(name).strip().lower()) for name in names)
    return ["careers_site" if key.startswith("career") else key for key in keys if key]


Destinations = Annotated[list[Destination], Field(max_length=5), BeforeValidator(_destinations)]


class _Places(Input):
    job: JobRef
    destinations: Destinations = []
    board: Line | None = None
    """Any other job board, by name."""


class Publish(_Places):
    destinations: Destinations = []
    """Left out: the careers site, or, to bring adverts up to date, wherever the job is advertised."""
    show_pay: bool | None = None
    """Print the pay band. Left out, a new advert has none and an existing one stays as it is."""


class Withdraw(_Places):
    destinations: Destinations = []
    """Left out, everywhere."""


class ListPostings(Paged):
    job: JobRef | None = None
    destination: Destination | None = None
    history: bool = False
    """Also those that have come down."""
    limit: int = Field(25, ge=1, le=MAX_ROWS)


class Advert(Result):
    """All that outsiders may be told. It has no reference code and no weight, and pay only if that was asked for."""

    pk: Pk = Field(0, validation_alias="id")
    job_id: Pk = 0
    job_version_id: Pk = 0
    public_id: UUID
    """Of this wording. An application pins it."""
    key: str
    """The same for every wording of this job at this destination."""
    job_public_id: UUID
    destination: Destination
    board: str | None
    state: State
    published_at: datetime
    first_published_at: datetime
    ended_at: datetime | None
    title: str
    description: str | None
    location: str | None
    employment_type: EmploymentType | None
    department: str | None
    brand: str | None
    must_have: list[str]
    nice_to_have: list[str]
    salary_min: Decimal | None
    salary_max: Decimal | None
    currency: str | None

    @property
    def path(self) -> str:
        """Its own page. Whoever applies there is counted for its destination, so it is also the tracked link."""
        words = re.findall("[a-z0-9]+", anyascii(f"{self.title} {self.location or ''}").lower())
        return f"{SITE}/jobs/{'-'.join([*words[:10], self.key])}"

    @property
    def place(self) -> str:
        return self.board or PLACES[self.destination]

    @property
    def pay(self) -> str | None:
        low, high = (amount and f"{amount:,}".removesuffix(".00") for amount in (self.salary_min, self.salary_max))
        if low and high:
            return f"{self.currency} {low}" if low == high else f"{self.currency} {low} to {high}"
        return f"From {self.currency} {low}" if low else f"Up to {self.currency} {high}" if high else None


class PostingView(Result):
    job: JobName
    advert: Advert
    url: str
    version_no: int
    ended_at: datetime | None
    is_outdated: bool
    """A later version of the job would read differently."""
    applications: Annotated[int | None, Needs(Permission.READ_PIPELINE)]


class Postings(Page):
    job: JobName | None
    postings: list[PostingView]
    not_advertised: list[JobName]
    """Open jobs with no advert."""


class PostingChange(Result):
    job: JobName
    published: list[PostingView] = []
    taken_down: list[PostingView] = []
    questions: list[str] = []
    hides_pay: bool = False
    """The job has a pay band that the adverts leave out."""
    follow_up: str | None = None
    """The mail that applicants get without a further preview."""

    def audit_detail(self) -> str:
        changes = (("Published on", self.published), ("Taken off", self.taken_down))
        return "; ".join(f"{verb} {each.advert.place}" for verb, views in changes for each in views)


@dataclass
class JobAdvertised:
    job_id: int
    follow_up: str | None = None
    """Set by the handler that allows the acknowledgement, for the preview to show."""
