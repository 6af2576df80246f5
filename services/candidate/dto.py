from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated

from pydantic import StringConstraints

from services.candidate.profile import DOUBTFUL as DOUBTFUL
from services.candidate.profile import SURE as SURE
from services.candidate.profile import Education as Education
from services.candidate.profile import EducationLevel as EducationLevel
from services.candidate.profile import Employment as Employment
from services.candidate.profile import FieldName as FieldName
from services.candidate.profile import Finding as Finding
from services.candidate.profile import Level as Level
from services.candidate.profile import Profile as Profile
from services.candidate.profile import Span as Span
from services.candidate.profile import SpokenLanguage as SpokenLanguage
from services.candidate.profile import month_number as month_number
from services.candidate.profile import months_worked as months_worked
from services.candidate.profile import recency as recency
from services.files.dto import FileView
from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Cleared,
    Email,
    Input,
    JobName,
    JobRef,
    Line,
    Prose,
    Result,
    Untrusted,
)

Phone = Annotated[str, StringConstraints(max_length=40, pattern=r"^[+(]*(?:[0-9][ ()./-]*){6,17}$")]


class ShowCandidate(Input):
    candidate: CandidateRef


class Details(Input):
    name: Line | None = None
    email: Email | None = None
    phone: Phone | None = None
    location: Line | None = None
    title: Line | None = None
    """Their current job title."""
    employer: Line | None = None


class UpdateCandidate(Details, ShowCandidate):
    """A new e-mail address or phone number replaces the old ones."""

    clear: Cleared = []


class RestoreDetails(ShowCandidate):
    values: dict[str, str | list[str] | None]
    corrected_fields: list[str]


class WriteNote(ShowCandidate):
    text: Prose
    job: JobRef | None = None
    """Whose team may read it. By default, the one job that they are active on."""


class RemoveNote(ShowCandidate):
    note_id: int


class CandidateSummary(Result):
    candidate: CandidateName
    title: Annotated[str | None, Untrusted()]
    employer: Annotated[str | None, Untrusted()]
    location: Annotated[str | None, Untrusted()]
    experience_months: int | None


class CandidateView(CandidateSummary):
    emails: Annotated[list[str], Untrusted()]
    phones: Annotated[list[str], Untrusted()]
    links: Annotated[list[str], Untrusted()]
    skills: list[str]
    employment: Annotated[list[Employment], Untrusted()]
    education: Annotated[list[Education], Untrusted()]
    languages: list[SpokenLanguage] = []
    uncertain: list[str] = []
    """What the reader of the CV was unsure of: name, email, phone, location, title, employer, employment, education."""
    corrected: list[str] = []
    """The details that staff set or cleared. No CV changes them."""
    reading_issues: list[str] = []
    likely_duplicates: Annotated[list[str], Untrusted()] = []
    has_cv: bool
    tags: list[str] = []
    pools: list[str] = []


class Cv(Result):
    candidate: CandidateName
    file: FileView
    received_on: date
    text: Annotated[str | None, Untrusted()]
    """Empty if the file could not be read."""


class FieldChange(Result):
    field: str
    before: Annotated[str | None, Untrusted()]
    after: str | None


class CandidateUpdate(Result):
    candidate: CandidateName
    changes: list[FieldChange]

    def audit_detail(self) -> str:
        return "Changed " + ", ".join(change.field for change in self.changes)


class Note(Result):
    candidate: CandidateName
    job: JobName | None
    text: str
    created_at: datetime


@dataclass(frozen=True)
class NewCv:
    stored_file_id: int
    filename: str
    raw_intake_id: int
    parse_attempt_id: int | None
    """None if the file could not be read."""
    profile: Profile
    is_cover_letter: bool = False


@dataclass(frozen=True)
class Recognition:
    """Whom a CV's name and contact details point to."""

    candidate_id: int | None = None
    is_certain: bool = True


@dataclass(frozen=True)
class CvChanged:
    candidate_id: int


@dataclass(frozen=True)
class DetailsChanged:
    candidate_id: int
