from typing import Annotated, Literal

from pydantic import Field

from services.application.dto import StageName
from services.candidate.dto import CandidateSummary, EducationLevel
from services.kernel.dto import Input, JobRef, Line, Page, Paged, Result, Untrusted

Years = Annotated[int, Field(ge=0, le=60)]
Names = Annotated[list[Line], Field(max_length=10)]


class Wanted(Input):
    """Whom to find. Someone must meet all that is given."""

    query: Line | None = None
    """A name, a code, contact details, words from a CV or a plain request. "Phrases", AND, OR, NOT and () work."""
    skills: Names = []
    """Each is needed. "Python or Java" counts as one."""
    location: Line | None = None
    title: Line | None = None
    """Words of their current job title."""
    employer: Line | None = None
    """Current or past."""
    min_years: Years | None = None
    """Of experience in all."""
    max_years: Years | None = None
    education: EducationLevel | None = None
    """This level or a higher one."""
    languages: Names = []
    job: JobRef | None = None
    """Only people who applied to this job."""
    stage: StageName | None = None
    status: Literal["active", "hired", "rejected", "withdrawn"] | None = None
    """Of an application of theirs."""
    tags: Names = []
    pool: Line | None = None


class SearchCandidates(Wanted, Paged):
    pass


class Meaning(Input):
    """A text as an embedding model sees it. Its run is already in the AI ledger."""

    model_version_id: int
    vector: list[float]


class Near(Result):
    candidate_id: int
    similarity: float
    """The cosine between the text and the nearest passage of their CV."""
    passage: Annotated[str, Untrusted()]


class Hit(CandidateSummary):
    snippet: Annotated[str | None, Untrusted()]


class Hits(Page):
    query: str | None
    hits: list[Hit]
    is_approximate: bool = False
    """Nothing matched, so these are people with a similar name."""
