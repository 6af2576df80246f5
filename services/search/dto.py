from typing import Annotated, Any, Literal, Self

from pydantic import Field

from services.application.dto import StageName
from services.candidate.dto import CandidateSummary, EducationLevel, ShowCandidate, Span
from services.kernel.dto import CandidateName, Input, JobRef, Line, Page, Paged, Remark, Result, Untrusted

MAX_NAMES = 10
Years = Annotated[int, Field(ge=0, le=99)]
Names = Annotated[list[Line], Field(max_length=MAX_NAMES)]
Weight = Annotated[int, Field(ge=0, le=100)]


class Wanted(Input):
    """Whom to find. Someone must meet all that is given."""

    query: Remark | None = None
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
    status: Literal["active", "hired", "rejected", "withdrawn", "transferred"] | None = None
    """Of an application of theirs."""
    period: Line | None = None
    """When they applied or, with a status that ends it, when that was. Such as last year or the last 3 months."""
    tags: Names = []
    pool: Line | None = None
    request: Remark | None = None
    """Plain words that add to the other arguments or change them, such as "only in Berlin" or "drop the years"."""

    @property
    def has_ended(self) -> bool:
        return self.status not in (None, "active")

    def given(self) -> dict[str, Any]:
        """As arguments, without those of a derived model."""
        return self.model_dump(mode="json", exclude_defaults=True, include=set(Wanted.model_fields))

    def narrowed(self, name: str, value: str) -> Self:
        old = getattr(self, name)
        return self.model_validate(self.given() | {name: [*old, value] if isinstance(old, list) else value})

    def without(self, name: str, value: object) -> Self:
        old = getattr(self, name)
        rest = [each for each in old if each != value] if isinstance(old, list) else None
        return self.model_copy(update={name: rest})


class SearchCandidates(Wanted, Paged):
    pass


class Meaning(Input):
    """A text as an embedding model sees it. Its run is already in the AI ledger."""

    model: str
    vector: list[float]


class PreparedSearch(SearchCandidates):
    meaning: Meaning | None = Field(None, exclude=True)
    unknown: list[str] | None = Field(None, exclude=True)
    """If the query is one word and has been looked up: that word, should nobody have it."""


class Near(Result):
    candidate_id: int
    similarity: float
    """The cosine between the text and the nearest passage of their CV."""
    span: Span


class Standing(Result):
    job: str
    job_title: str
    stage: str
    status: str


class Hit(CandidateSummary):
    skills: list[str]
    """Those that were asked for come first."""
    matched_skills: list[str]
    snippet: Annotated[str | None, Untrusted()]
    highlights: list[Span]
    """Where in the snippet the words are, in characters."""
    is_by_meaning: bool
    """Their CV lacks the words, but the snippet is close to them in meaning."""
    standing: Standing | None
    """Their latest application that the reader may see."""


class FacetValue(Result):
    value: Annotated[str, Untrusted()]
    title: str | None = None
    """A job's."""
    count: int


class Facet(Result):
    argument: str
    """Giving a value as this argument narrows the search to its count."""
    values: list[FacetValue]


class Hits(Page):
    wanted: Wanted
    """What was searched for, once a plain request has become filters."""
    job_title: str | None
    query: str | None
    hits: list[Hit]
    has_more: bool
    by_meaning: int
    """How many of the total lack the words, but are close in meaning."""
    is_total_estimated: bool
    facets: list[Facet]
    are_facets_estimated: bool
    corrected_query: Annotated[str | None, Untrusted()]
    """Nothing matched as typed, so this spelling was searched for."""
    is_approximate: bool
    """Nothing matched, so these are people with a similar name."""
    ranking_version: int

    def audit_detail(self) -> str:
        return f"Ranked by version {self.ranking_version}"


class FindSimilar(ShowCandidate):
    limit: int = Field(10, ge=1, le=50)


class Lookalike(CandidateSummary):
    shared_skills: list[str]
    has_similar_title: bool
    has_similar_cv: bool
    """Their CV as a whole is close in meaning."""


class Lookalikes(Result):
    people: list[Lookalike]
    like: CandidateName
    is_by_meaning: bool
    """Otherwise only skills and titles were compared, as this CV is not embedded."""


class ConfigureRanking(Input):
    """Each weight runs from 0 to 100. One that is left out stays as it is."""

    name: Weight | None = None
    """A word found in the name."""
    title: Weight | None = None
    """A word found in the current title or employer."""
    skills: Weight | None = None
    """A word found among the skills or in the location."""
    cv: Weight | None = None
    """A word found anywhere in the CV."""
    meaning: Weight | None = None
    """Closeness in meaning. At 0, only words are matched."""
    recency: Weight | None = None
    """How lately they or their CV arrived."""
    score: Weight | None = None
    """Their best score that the person searching may see."""


class RankingChange(Result):
    version: int
    before: dict[str, int]
    after: dict[str, int]

    def audit_detail(self) -> str:
        return f"Search ranking version {self.version}"
