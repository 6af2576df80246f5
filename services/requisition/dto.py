from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from services.kernel.dto import (
    MAX_ROWS,
    Cleared,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Needs,
    Page,
    Paged,
    Pk,
    Prose,
    Remark,
    Result,
    Slot,
)
from services.kernel.permissions import Permission
from services.notifications.dto import Notice
from services.requisition.answers import ASKED as ASKED
from services.requisition.answers import QUOTED as QUOTED
from services.requisition.answers import wanted_label as wanted_label
from services.requisition.question import MAX_QUESTIONS, QuestionKind
from services.requisition.question import AskedQuestion as AskedQuestion
from services.requisition.requirement import MAX_REQUIREMENTS as MAX_REQUIREMENTS
from services.requisition.requirement import Requirement as Requirement
from services.requisition.requirement import RequirementKind as RequirementKind
from services.requisition.requirement import read_list
from services.requisition.requirement import shares as shares

Amount = Annotated[Decimal, Field(ge=0, max_digits=14, decimal_places=2)]
Requirements = Annotated[list[Requirement], Field(max_length=MAX_REQUIREMENTS), BeforeValidator(read_list)]
Questions = Annotated[list[AskedQuestion], Field(max_length=MAX_QUESTIONS)]
EmploymentType = Literal["full_time", "part_time", "contract", "temporary", "internship"]
JobStatus = Literal["draft", "open", "on_hold", "closed", "discarded"]
Verdict = Literal["approved", "sent_back"]
ChainSubject = Literal["job", "offer"]
Outcome = Literal["filled", "cancelled"]
Reason = Annotated[Remark, Slot.REASON]
VersionNo = Annotated[int, Field(ge=1, le=1_000_000)]


class Terms(Input):
    """What a version fixes. Any of it may be left out."""

    title: Line | None = None
    location: Line | None = None
    requirements: Requirements | None = None
    """One a line, such as "Python, 3 years, must have"."""
    questions: Questions | None = None
    """What applicants are asked, one a line, such as "Which shift suits you? (Days / Nights) (optional)"."""
    description: Prose | None = None
    employment_type: EmploymentType | None = None
    vacancies: Annotated[int, Field(ge=1, le=10_000)] | None = None
    salary_min: Amount | None = None
    salary_max: Amount | None = None
    currency: Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)] | None = None
    """Such as GBP."""


class _Placed(Terms):
    department: Line | None = None
    brand: Line | None = None


class DraftJob(_Placed):
    copy_of: JobRef | None = None
    """Another job to start from."""


class ShowJob(Input):
    job: JobRef


class RequirementChanges(ShowJob):
    add_requirements: Requirements = []
    """One a line, such as "Python, 3 years, must have". One that the job already has is updated."""
    remove_requirements: Requirements = []


class EditJob(RequirementChanges, _Placed):
    """What is left out stays as it is."""

    requirements: Requirements | None = None
    """Replaces all of them."""
    add_questions: Questions = []
    remove_questions: Annotated[list[Line], Field(max_length=MAX_QUESTIONS)] = []
    """Each by its wording, or by words that only it has."""
    clear: Cleared = []


class PutForward(ShowJob):
    reason: Remark | None = None
    """Why this version is needed, or an approver's note. It is kept with the version."""


class SendBack(ShowJob):
    reason: Reason
    """What should change before it is submitted again."""


class ConfigureChain(Input):
    subject: ChainSubject = "job"
    """What the chain approves."""
    steps: Annotated[list[Line], Field(max_length=10)] = []
    """In order, one a line: hiring manager, department head, HR administrator, or a colleague's e-mail address."""
    department: Line | None = None
    """Left out, it is the chain of every job whose department has none of its own."""
    use_default: bool = False
    """In place of steps. A department follows the company's chain again, and the company has a department head."""


class ChangeJobStatus(ShowJob):
    reason: Reason | None = None


class CloseJob(ShowJob):
    outcome: Outcome | None = None
    """Not needed for a draft that was never approved, which is discarded."""
    reason: Reason | None = None


class RestoreStatus(Input):
    job_id: int
    status_key: str
    closed_as: str | None
    waiting_step_id: int | None


class ShowHistory(ShowJob):
    version: VersionNo | None = None
    """Show this version, and how it differs from the one before."""
    other_version: VersionNo | None = None
    """Compare it with this one instead."""
    against_draft: bool = False
    """Compare it with the draft instead."""
    on: Day | None = None


class RestoreDraft(ShowJob):
    terms: Terms | None = None
    edited_by_user_id: int | None = None
    waiting_step_id: int | None = None
    remind_at: datetime | None = None
    business_unit_id: int | None = None
    department_id: int | None = None


class ListJobs(Paged):
    status: Literal["open", "draft", "awaiting_approval", "on_hold", "closed"] | None = None
    mine: bool = False
    """Only the jobs that you own."""
    matching: Line | None = None
    """Words in the title, location, department, brand or owner's name."""
    limit: int = Field(25, ge=1, le=MAX_ROWS)


class WeightedRequirement(Result):
    pk: Pk = 0
    label: str
    kind: RequirementKind
    term: str | None
    threshold: Annotated[str | None, Needs(Permission.SEE_PAY)] = None
    """A language's level or the wanted answer. The label says it too, unless it is about pay."""
    is_about_pay: bool = False
    years: Decimal | None
    must_have: bool
    weight: Decimal
    """Its share of the score, from 0 to 1."""


class Question(Result):
    pk: Pk = 0
    wording: str
    kind: QuestionKind
    options: list[str]
    required: bool
    is_about_pay: bool


class Salary(Result):
    min: Decimal | None
    max: Decimal | None
    currency: str


class TermsView(Result):
    title: str
    location: str | None
    description: str | None
    employment_type: EmploymentType | None
    vacancies: int
    salary: Annotated[Salary | None, Needs(Permission.SEE_PAY)]
    requirements: list[WeightedRequirement]
    questions: list[Question]


class StepView(Result):
    step_no: int
    approver: str
    """A role, or a colleague."""
    state: Literal["approved", "sent_back", "waiting", "not_reached"]
    open_to: list[str]
    """Who may take it, while it is undecided."""
    decided_by: str | None
    decided_at: datetime | None
    note: str | None


class SubmissionView(Result):
    submitted_by: str
    submitted_at: datetime
    reason: str | None
    steps: list[StepView]

    @property
    def last_reached(self) -> StepView:
        return [step for step in self.steps if step.state != "not_reached"][-1]


class JobSummary(Result):
    job: JobName
    status: JobStatus
    closed_as: Outcome | None
    awaits_approval: bool
    is_my_turn: bool
    """To approve it."""
    version_no: int | None
    location: str | None
    department: str | None
    brand: str | None
    owner: str | None
    active_applications: Annotated[int | None, Needs(Permission.READ_PIPELINE)]


class JobView(JobSummary):
    approved: TermsView | None
    """The version in force."""
    draft: Annotated[TermsView | None, Needs(Permission.READ_PIPELINE)]
    change_reason: Annotated[str | None, Needs(Permission.READ_PIPELINE)]
    submission: Annotated[SubmissionView | None, Needs(Permission.READ_PIPELINE)]
    """Of the draft, while it waits for approval or after it was sent back."""


class SavedDraft(JobView):
    unknown_skills: list[str]
    """Those that the vocabulary lacks."""
    ended_approval: bool = False


class Approval(JobView):
    """While it still has a draft, later steps remain."""

    replaced: TermsView | None
    is_own: bool
    """They submitted it themselves, and nobody else could take the step."""

    def audit_detail(self) -> str:
        if self.submission:
            return f"Step {self.submission.last_reached.step_no - 1} of {len(self.submission.steps)}"
        return f"Version {self.version_no}: {self.change_reason}"


class Chain(Result):
    department: str | None
    steps: list[str]

    def __str__(self) -> str:
        return ", then ".join(self.steps)


class ChainChange(Result):
    subject: ChainSubject
    department: str | None
    before: list[str]
    after: list[str]
    roles_nobody_holds: list[str]

    def audit_detail(self) -> str:
        return f"{self.department or 'The company'}, {self.subject}s: {', then '.join(self.after)}"


class Pending(Result):
    job: JobName
    submission: SubmissionView


class Approvals(Result):
    waiting_on_me: list[Pending]
    submitted_by_me: list[Pending]
    """Those that are waiting or were sent back."""
    stuck: list[Pending]
    """Those at a step that nobody can take, for whoever can change the chain."""
    waiting_in_all: int
    chains: list[Chain]


class UnderWay(Result):
    """What goes on although its job has stopped."""

    interviews: int = 0
    assessments: int = 0
    offers: int = 0
    """Those that a candidate holds, and may accept or has."""


class StatusChange(Result):
    job: JobName
    before: JobStatus
    status: JobStatus
    closed_as: Outcome | None
    reason: str | None
    active_applications: int
    ended_approval: bool
    adverts: list[str] = []
    """The places where it comes down, or goes up again."""
    under_way: UnderWay = UnderWay()

    def audit_detail(self) -> str:
        return self.closed_as or self.status


class VersionView(Result):
    version_no: int
    reason: str
    in_force_from: datetime
    in_force_until: datetime | None
    submission: SubmissionView


class PastStatus(Result):
    status: JobStatus = Field(validation_alias="status_key")
    since: datetime = Field(validation_alias="valid_from")
    changed_by: str | None
    reason: str | None


class TermsAt(Result):
    version_no: int | None
    """Empty for the draft."""
    terms: TermsView


class JobHistory(Result):
    """For a day, it has the versions in force during that day and the status at its end."""

    job: JobName
    asked: Literal["everything", "version", "differences", "day"]
    on: date | None
    versions: list[VersionView]
    sent_back: list[SubmissionView]
    statuses: list[PastStatus]
    earlier: TermsAt | None
    later: TermsAt | None


class Jobs(Page):
    jobs: list[JobSummary]


@dataclass(frozen=True)
class Waiting:
    """A job or an offer that waits for approval."""

    job_id: int
    application_id: int | None
    submitted_by_user_id: int
    since: datetime
    """When this step's turn began."""
    takers: dict[int, str]
    notice: Notice
    """The one that asked them."""


@dataclass(frozen=True)
class JobDrafted:
    job_id: int
    copy_of_id: int | None = None


@dataclass(frozen=True)
class JobApproved:
    job_id: int


@dataclass(frozen=True)
class JobStatusChanged:
    job_id: int
    before: str
    after: str
    is_undo: bool = False
    adverts: list[str] = field(default_factory=list)
    """Where it is advertised. A handler adds them, for the preview to tell of."""
