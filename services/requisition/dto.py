from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from services.kernel.dto import MAX_ROWS, Cleared, Input, JobName, JobRef, Line, Needs, Page, Paged, Pk, Prose, Result
from services.kernel.permissions import Permission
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
    reason: Line | None = None
    """Why this version is needed. It is kept with the version."""


class RestoreDraft(ShowJob):
    terms: Terms | None = None
    submitted_at: datetime | None = None
    submitted_by_user_id: int | None = None
    change_reason: str | None = None
    business_unit_id: int | None = None
    department_id: int | None = None


class ListJobs(Paged):
    status: Literal["open", "draft", "awaiting_approval"] | None = None
    mine: bool = False
    """Only the jobs that you own."""
    matching: Line | None = None
    """Words in the title, location, department or brand."""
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


class JobSummary(Result):
    job: JobName
    status: Literal["draft", "open"]
    awaits_approval: bool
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


class Approval(JobView):
    replaced: TermsView | None

    def audit_detail(self) -> str:
        return f"Version {self.version_no}: {self.change_reason}"


class Jobs(Page):
    jobs: list[JobSummary]


@dataclass(frozen=True)
class JobDrafted:
    job_id: int
    copy_of_id: int | None = None


@dataclass(frozen=True)
class JobApproved:
    job_id: int
