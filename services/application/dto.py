from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from services.candidate.dto import CandidateView, ShowCandidate
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Needs,
    Page,
    Paged,
    Pk,
    Remark,
    Result,
    Slot,
    Untrusted,
)
from services.kernel.permissions import Permission
from services.pipeline.dto import PipelineStates, StageKind, StagePlan

MAX_AT_ONCE = 5000
FILLED = "Role filled"
"""The reason for turning down those who are left after the last hire."""
Status = Literal["active", "hired", "rejected", "withdrawn", "transferred", "merged"]
StageName = Annotated[Line, Slot.STAGE]
Score = Annotated[float, Field(ge=0, le=100)]
Candidates = Annotated[list[CandidateRef], Field(max_length=MAX_AT_ONCE)]


class OneApplication(ShowCandidate):
    job: JobRef | None = None
    """Needed only if they have applied to more than one."""


class Criteria(Input):
    stage: StageName | None = None
    score_at_least: Score | None = None
    score_below: Score | None = None
    applied_since: Day | None = None
    waiting_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    """Has been in their stage for at least this many days."""
    mine: bool = False
    """Only those that you own, yourself or through their job."""
    noes: bool = False
    """Only those whom you said no to in triage."""
    question: Line | None = None
    """One of the job's questions, by words that only it has."""
    answer: Line | None = None
    """Only those who answered it so: "yes", "Days or Nights", or a bound such as "<= 60000"."""
    source: Line | None = None
    """Only those who came this way, such as Referral, or through this agency, event or colleague."""
    order: Literal["best", "worst", "newest", "longest_waiting"] | None = None
    """By default best first within a job, and newest first across jobs."""


class ListApplications(Criteria, Paged):
    job: JobRef | None = None
    status: Status | Literal["any"] = "active"
    """Any leaves out those merged into another application."""


class Matching(Criteria):
    first: Annotated[int, Field(ge=1, le=MAX_AT_ONCE)] | None = None
    """Only this many, in the given order."""

    @property
    def goes_by_score(self) -> bool:
        is_bounded = self.score_at_least is not None or self.score_below is not None
        return is_bounded or (self.first is not None and self.order in (None, "best", "worst"))


class Selection(Input):
    """One candidate, a list of them, or everyone on a job who matches a description."""

    candidate: CandidateRef | None = None
    job: JobRef | None = None
    """Needed for someone who has applied to more than one, and to select by description."""
    candidates: Candidates = []
    matching: Matching | None = None
    excluding: Candidates = []
    excluding_sources: Annotated[list[Line], Field(max_length=20)] = []
    """Of several, leave out those who came these ways, such as Referral."""


class MoveApplications(Selection):
    stage: StageName | None = None
    """A stage's name, or "next"."""


class RejectApplications(Selection):
    reason: Annotated[Remark, Slot.REASON] | None = None
    """One of the company's reasons, or your own words about the job. Required unless its vacancies are filled."""


class ChangeStatus(Selection):
    reason: Annotated[Remark, Slot.REASON] | None = None


class Position(Input):
    id: int
    stage_id: int
    stage_entered_at: datetime
    status_key: str
    rejection_reason_id: int | None


class RestorePositions(Input):
    positions: list[Position]


class RestorePipelines(RestorePositions):
    states: PipelineStates


class ShowPipeline(Input):
    job: JobRef | None = None
    """Left out, every open job."""


class ShowTimeline(OneApplication, Paged):
    job: JobRef | None = None
    limit: int = Field(25, ge=1, le=MAX_ROWS)


class Finding(Result):
    name: str
    finding: Literal["met", "stale", "listed", "short", "unanswered", "missing"]
    must_have: bool


class ApplicationView(Result):
    pk: Pk = 0
    id: UUID
    code: str
    candidate: CandidateName
    job: JobName
    title: Annotated[str | None, Untrusted()]
    """The candidate's current job title."""
    stage: str
    stage_kind: StageKind
    status: Status
    attempt_no: int
    source: Annotated[str | None, Needs(Permission.READ_PIPELINE)] = None
    """How it arrived, such as "Careers site" or "Agency: Northstar"."""
    applied_at: datetime
    stage_entered_at: datetime
    rejection_reason: Annotated[str | None, Needs(Permission.READ_NOTES)]
    score: Annotated[float | None, Needs(Permission.SEE_SCORES)]
    band: Annotated[Literal["strong", "partial", "weak"] | None, Needs(Permission.SEE_SCORES)]
    scored_against: Annotated[int | None, Needs(Permission.SEE_SCORES)]
    """The version of the job."""
    scored_at: Annotated[datetime | None, Needs(Permission.SEE_SCORES)]
    findings: Annotated[list[Finding] | None, Needs(Permission.SEE_SCORES)]
    """One for each requirement, weightiest first."""
    is_scored: Annotated[bool | None, Needs(Permission.SEE_SCORES)]

    @property
    def lacks(self) -> list[str]:
        """The must-haves for which the CV has no evidence."""
        return [each.name for each in self.findings or [] if each.must_have and each.finding == "missing"]


class Applications(Page):
    job: JobName | None
    applications: list[ApplicationView]
    is_mine: bool = False
    unscored: int
    """Left out by a filter on score, because they have none."""


class Change(Result):
    application: ApplicationView
    from_stage: str


class HeldBack(Result):
    application: ApplicationView
    rule: str


class Consequence(Result):
    """Something else that an ending does, in the words of its preview and of its receipt."""

    will: str
    did: str


class Transition(Result):
    changes: list[Change]
    consequences: list[Consequence] = []
    reason: str | None = None
    skipped: list[ApplicationView] = []
    """Shown in the preview, but changed by someone else since."""
    held_back: list[HeldBack] = []
    """Left where they are, because a rule of their pipeline forbids the move."""
    excluded: list[CandidateName] = []
    unscored: int = 0
    """Left out of a selection by score, because they have none."""
    unopened: int = 0
    """How many of them nobody on the staff has looked at."""
    likely_duplicates: Annotated[list[str], Untrusted()] = []
    """Of one who is rejected. Another record may hold a newer CV, or another application."""

    @property
    def who(self) -> str:
        return (
            str(self.changes[0].application.candidate)
            if len(self.changes) == 1
            else f"{len(self.changes):,} applicants"
        )

    @property
    def on_what(self) -> str:
        jobs = {str(change.application.job) for change in self.changes}
        return f"for {jobs.pop() if len(jobs) == 1 else f'{len(jobs):,} jobs'}"

    @property
    def who_on_what(self) -> str:
        return f"{self.who} {self.on_what}"

    @property
    def ends_applications(self) -> bool:
        return any(change.application.status != "active" for change in self.changes)

    def audit_detail(self) -> str:
        first = self.changes[0]
        now = first.application.stage if first.application.status == "active" else first.application.status
        many = f"{len(self.changes)} applications: " if len(self.changes) > 1 else f"{first.from_stage} → "
        return many + now + (f" ({self.reason})" if self.reason else "")


class Pipeline(Result):
    job: JobName
    stages: dict[str, int]
    kinds: dict[StageKind, int]
    """The same people by kind of stage, which compares across jobs."""
    moves: dict[str, list[str]]
    """Where the rules let someone go from each stage, provided they have been through any required stage."""
    rejected: int
    withdrawn: int
    transferred: int


class Pipelines(Result):
    pipelines: list[Pipeline]


class PipelineChange(Result):
    job: JobName | None
    template: str | None
    deed: Literal["change", "create", "delete"]
    plan: StagePlan
    changes: list[str]
    jobs: list[JobName]
    """Those whose stages or rules change."""
    moved: list[Change]

    def audit_detail(self) -> str:
        return "; ".join(self.changes) if self.job else f"Template {self.template}: {'; '.join(self.changes)}"


class TimelineEntry(Result):
    occurred_at: datetime
    kind: Literal["cv", "status", "stage", "score", "note", "merge", "mail", "interview", "feedback", "offer"]
    what: str
    detail: Annotated[str | None, Untrusted()]
    job: JobName | None
    by: str | None


class Timeline(Page):
    candidate: CandidateName
    entries: list[TimelineEntry]


class Dossier(CandidateView):
    applications: list[ApplicationView]
    notes: list[TimelineEntry]
    """The latest few."""
    asks_to_withdraw_from: list[str] = []
    """The jobs for which they have asked that on their own page, and nobody has confirmed it yet."""
    privacy_flags: list[str] = []
    """Any of do_not_contact, legal_hold, access_request and erasure_request."""


@dataclass(frozen=True)
class ApplicationsOpened:
    """They are new, or active again."""

    job_id: int
    application_ids: list[int]


@dataclass(frozen=True)
class ApplicationsDecided:
    """A person has moved, ended or reinstated them."""

    application_ids: list[int]
    chosen_by_score: bool = False


@dataclass(frozen=True)
class _WithConsequences:
    application_ids: list[int]
    consequences: list[tuple[Consequence, Permission]] = field(default_factory=list, kw_only=True)

    def tell(self, *, will: str, did: str, needs: Permission = Permission.DECIDE) -> None:
        """Adds a sentence to the preview and the receipt, for a reader who holds the permission."""
        self.consequences.append((Consequence(will=will, did=did), needs))


@dataclass(frozen=True)
class ApplicationsEnded(_WithConsequences):
    """They were active, and a person has now hired, rejected, withdrawn or transferred them."""

    status: str


@dataclass(frozen=True)
class ApplicationsReopened(_WithConsequences):
    """They had ended, and a person has reinstated them or undone that."""
