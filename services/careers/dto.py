from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from services.intake.dto import UploadedFile
from services.posting.dto import Advert
from services.requisition.dto import Question

MAX_CV_BYTES = 10 * 2**20
CV_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".txt", ".png", ".jpg", ".jpeg")
Standing = Literal["received", "in_review", "not_selected", "withdrawn", "hired"]


@dataclass(frozen=True)
class Search:
    words: str = ""
    location: str = ""
    department: str = ""


@dataclass(frozen=True)
class Openings:
    found: list[Advert]
    total: int
    """Before the search."""
    locations: list[str]
    departments: list[str]


@dataclass(frozen=True)
class Notices:
    ai: str
    application: str
    talent_pool: str


@dataclass(frozen=True)
class Opening:
    advert: Advert
    questions: list[Question]
    notices: Notices
    canonical_path: str
    """A board's tracked link stands for the careers site's own page."""
    takes_applications: bool
    """It is live, or this form was opened before it came down."""


@dataclass(frozen=True)
class Filled:
    """A form as it was sent. A question's field is called `answer_1`, `answer_2` and so on."""

    fields: dict[str, str] = field(default_factory=dict)
    cv: UploadedFile | None = None


class Unfinished(Exception):
    """Everything that is wrong with a form, by field."""

    def __init__(self, problems: dict[str, str]) -> None:
        self.problems = problems


@dataclass(frozen=True)
class OwnApplication:
    """All that its applicant is told."""

    job_title: str
    location: str | None
    received_at: datetime
    standing: Standing
    is_verified: bool
    has_asked_to_withdraw: bool

    @property
    def is_open(self) -> bool:
        return self.standing in ("received", "in_review") and not self.has_asked_to_withdraw
