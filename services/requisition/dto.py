from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from services.kernel.dto import MAX_ROWS, Cleared, Input, JobName, JobRef, Line, Needs, Page, Paged, Pk, Prose, Result
from services.kernel.permissions import Permission
from services.requisition.requirement import MAX_REQUIREMENTS as MAX_REQUIREMENTS
from services.requisition.requirement import Requirement as Requirement
from services.requisition.requirement import RequirementKind as RequirementKind
from services.requisition.requirement import read_list

Amount = Annotated[Decimal, Field(ge=0, max_digits=14, decimal_places=2)]
Requirements = Annotated[list[Requirement], Field(max_length=MAX_REQUIREMENTS), BeforeValidator(read_list)]
EmploymentType = Literal["full_time", "part_time", "contract", "temporary", "internship"]


class Terms(Input):
    """What a version fixes. Any of it may be left out."""

    title: Line | None = None
    location: Line | None = None
    requirements: Requirements | None = None
    """One a line, such as "Python, 3 years, must have"."""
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


class EditJob(_Placed, ShowJob):
    """What is left out stays as it is."""

    requirements: Requirements | None = None
    """Replaces all of them."""
    add_requirements: Requirements = []
    """One a line, such as "Python, 3 years, must have". One that the job already has is updated."""
    remove_requirements: Requirements = []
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
    years: Decimal | None
    must_have: bool
    weight: Decimal
    """Its share of the score, from 0 to 1."""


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


@dataclass(frozen=True)
class JobApproved:
    job_id: int
