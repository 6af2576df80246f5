import re
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from services.feedback.scale import Mark, Rating, Recommendation, Verdict
from services.files.dto import FileView
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Cleared,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Prose,
    Remark,
    Result,
    Untrusted,
    UserRef,
)

MAX_CRITERIA = 15
_OPTIONAL = re.compile(r"[ ,]*\(?\boptional\)?\s*$", re.I)


class Criterion(Input):
    """May also be given as a phrase: "System design (optional): can they weigh trade-offs?"."""

    name: Line
    required: bool = True
    guidance: Remark | None = None
    """What to ask, or what good looks like."""

    @model_validator(mode="before")
    @classmethod
    def _from_phrase(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name, _, guidance = value.partition(": ")
        return {"name": _OPTIONAL.sub("", name), "required": not _OPTIONAL.search(name), "guidance": guidance or None}

    def as_phrase(self) -> str:
        return self.name + " (optional)" * (not self.required) + (f": {self.guidance}" if self.guidance else "")


Criteria = Annotated[list[Criterion], Field(max_length=MAX_CRITERIA)]


class ShowTemplate(Input):
    job: JobRef
    version: Annotated[int, Field(ge=1, le=1_000_000)] | None = None


class ConfigureTemplate(Input):
    job: JobRef
    criteria: Criteria = []
    """All of them, one a line, such as "System design (optional): can they weigh trade-offs?"."""
    add: Criteria = []
    remove: Annotated[list[Line], Field(max_length=MAX_CRITERIA)] = []
    copy_of: JobRef | None = None
    """Another job whose criteria to take."""
    reset: bool = False
    """Go back to following the job's requirements."""
    clear: Cleared = []


class TemplateView(Result):
    job: JobName
    version_no: int
    latest_version_no: int
    follows_job: bool
    criteria: list[Criterion]

    def audit_detail(self) -> str:
        return f"Scorecard version {self.version_no}"


class OwnCandidate(Input):
    candidate: CandidateRef | None = None
    """Left out, the one person whom you have yet to give feedback on."""
    job: JobRef | None = None
    """Needed only if they have applied to more than one."""


class Answers(Input):
    recommendation: Recommendation | None = None
    ratings: Annotated[dict[Line, Rating], Field(max_length=50)] = {}
    """By criterion: 1 to 5, where 3 meets the bar, or not_assessed. `scorecard.template` lists a job's criteria."""
    comments: Annotated[dict[Line, Prose], Field(max_length=50)] = {}
    """By criterion: the evidence for its rating."""
    notes: Prose | None = None
    """In your own words."""


class SubmitScorecard(Answers, OwnCandidate):
    pass


class SaveDraft(Answers, OwnCandidate):
    replace: bool = False
    """Otherwise this is added to the draft that you have."""


class AmendScorecard(Answers, OwnCandidate):
    pass


class ShowScorecards(OwnCandidate):
    user: UserRef | None = None
    """Only this colleague's."""


class WhoOwes(Input):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    user: UserRef | None = None


class ListMissing(WhoOwes, Paged):
    limit: int = Field(20, ge=1, le=MAX_ROWS)


class RemindPanel(WhoOwes):
    pass


class ShowBrief(OwnCandidate):
    pass


class About(Result):
    candidate: CandidateName
    job: JobName


class Given(Result):
    recommendation: Verdict | None = None
    ratings: dict[str, Mark] = {}
    comments: dict[str, str] = {}
    notes: str | None = None


class Blank(About):
    """The reader's own scorecard, as far as they have got."""

    version_no: int
    criteria: list[Criterion]
    draft: Given
    saved_at: datetime | None
    interview: str | None


class SavedDraft(Blank):
    unused: list[str]
    """Ratings that were given for no criterion of this scorecard."""


class Amendment(Given):
    submitted_at: datetime


class ScorecardView(Given):
    """As it was submitted. Amendments leave it as it is."""

    by: str
    email: str
    is_own: bool
    interview: str | None
    version_no: int
    submitted_at: datetime
    amendments: list[Amendment]

    @property
    def latest_recommendation(self) -> Verdict | None:
        return next(filter(None, (each.recommendation for each in reversed(self.amendments))), self.recommendation)

    @property
    def latest_ratings(self) -> dict[str, Mark]:
        return {name: mark for each in (self, *self.amendments) for name, mark in each.ratings.items()}


class Submitted(About):
    given: Given
    interview: str | None
    unused: list[str]
    """Ratings that were given for no criterion of this scorecard."""
    is_early: bool = False
    """Their interview has not begun."""
    replaces_draft_notes: bool = False


class Rated(Result):
    by: str
    rating: int


class Comparison(Result):
    criterion: str
    ratings: list[Rated]
    agreement: Literal["agree", "disagree"] | None
    """Empty unless at least two people rated it. They disagree when they are two points apart or either side of the
    bar."""


class Waiting(Result):
    name: str
    interview: str | None
    is_due: bool


class Debrief(About):
    is_withheld: bool
    """The reader has yet to give their own, so nothing here tells of anyone else's."""
    only: str | None
    scorecards: list[ScorecardView]
    tally: dict[Verdict, int]
    comparisons: list[Comparison]
    waiting_for: list[Waiting]
    may_remind: bool
    is_active: bool
    own: Blank | None
    """If it is withheld."""


class OwedView(About):
    name: str
    email: str
    is_own: bool
    interview: str | None
    since: datetime | None
    """When the interview ended."""
    reminded_at: datetime | None


class Missing(Page):
    owed: list[OwedView]
    asked: WhoOwes
    is_own_only: bool


class Reminded(Result):
    reminded: list[OwedView]
    unreached: list[OwedView]


class Probe(Result):
    criterion: Criterion
    quote: Annotated[str | None, Untrusted()]
    """A line of the CV that names it."""
    is_unnamed: bool
    """It is a skill that the job asks for, and the CV does not name it."""


class Appointment(Result):
    title: str
    starts_at: datetime
    location: str | None
    panel_names: list[str]


class Brief(About):
    title: Annotated[str | None, Untrusted()]
    interviews: list[Appointment]
    """Those to come: the reader's own, if they have any."""
    cv: FileView | None
    probes: list[Probe]
    own: Blank | None
    """Empty once they have submitted it, and for someone who cannot give feedback."""
