import re
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from services.application.dto import OneApplication
from services.files.dto import FileView
from services.intake.dto import UploadedFile
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Cleared,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Prose,
    Result,
    Untrusted,
)
from services.mail.dto import Mailing

MAX_DAYS = 90
MAX_FILES = 20
"""For one assessment, however many times they hand in."""
MAX_ANSWER = 20_000

State = Literal["invited", "handed_in", "expired", "cancelled", "recorded"]
Outcome = Literal["passed", "borderline", "failed"]
Days = Annotated[int, Field(ge=1, le=MAX_DAYS)]
Points = Annotated[Decimal, Field(ge=0, le=10_000, decimal_places=2)]
FullMarks = Annotated[Decimal, Field(gt=0, le=10_000, decimal_places=2)]


def _outcome(value: Any) -> Any:
    return re.sub(r"^(pass|fail)$", r"\1ed", value.strip().lower()) if isinstance(value, str) else value


class ShowTemplates(Input):
    template: Line | None = None
    """Left out, all of them."""
    version: Annotated[int, Field(ge=1, le=1_000_000)] | None = None


class EditTemplate(Input):
    template: Line
    """Its name. A new name makes a new template."""
    brief: Prose | None = None
    """What the candidate is asked to do."""
    days: Days | None = None
    """How long they usually get."""
    out_of: FullMarks | None = None
    retire: bool = False
    """Stop offering it."""
    clear: Cleared = []


class TemplateView(Result):
    name: str
    version_no: int
    brief: str
    days: int
    out_of: float | None
    is_retired: bool

    def audit_detail(self) -> str:
        return f"{self.name}, version {self.version_no}"


class Templates(Result):
    templates: list[TemplateView]


class Deadline(OneApplication):
    due: Day | None = None
    """They have until the end of this day."""


class AssignAssessment(Deadline):
    days: Days | None = None
    """From today, in place of a day. With neither, as the template says."""
    template: Line | None = None
    """Needed only if there are several. With a brief of your own, any name for it."""
    brief: Prose | None = None
    """What they are asked to do, in place of the template's words."""
    time_zone: Line | None = None
    """Of the deadline, such as Europe/Berlin. By default your own."""


class OneAssessment(OneApplication):
    assessment: Line | None = None
    """Its name or id. Needed only if they have several."""


class ExtendAssessment(Deadline, OneAssessment):
    days: Days | None = None
    """How many more, in place of a day."""


class CancelAssessment(OneAssessment):
    no_mail: bool = False
    """Do not tell the candidate."""


class RecordResult(OneAssessment):
    assessment: Line | None = None
    """Its name or id, if they have several. A new name records a test that was taken elsewhere."""
    result: Annotated[Outcome, BeforeValidator(_outcome)] | None = None
    score: Points | None = None
    out_of: FullMarks | None = None
    notes: Prose | None = None


class Marking(Input):
    state: str
    result: str | None
    score: Decimal | None
    out_of: Decimal | None
    notes: str | None
    recorded_by_user_id: int | None
    recorded_at: datetime | None


class RestoreResult(Input):
    id: int
    before: Marking | None
    """Empty if it was the result that made the assessment."""


class ListAssessments(Paged):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    show: Literal["outstanding", "handed_in", "expired", "recorded", "all"] | None = None
    """Left out, all of a candidate's, or else the outstanding: not yet handed in, or with no result."""
    limit: int = Field(20, ge=1, le=MAX_ROWS)


class WorkView(FileView):
    id: UUID


class AssessmentView(Result):
    id: UUID
    candidate: CandidateName
    job: JobName
    name: str
    version_no: int | None
    """Of its template."""
    state: State
    due_at: datetime | None
    handed_in_at: datetime | None
    answer: Annotated[str | None, Untrusted()]
    files: list[WorkView]
    result: Outcome | None
    score: float | None
    out_of: float | None
    notes: str | None
    recorded_by: str | None


class Assessments(Page):
    assessments: list[AssessmentView]
    show: str
    candidate: CandidateName | None


class Arranged(Result):
    assessment: AssessmentView
    brief: str | None = None
    mailing: Mailing | None


class Recorded(Result):
    assessment: AssessmentView
    replaced: AssessmentView | None
    """As it was, if it already had a result."""
    still_open: list[str]
    """Of a test taken elsewhere: their other assessments, which it leaves without a result."""


class HandIn(Input):
    answer: Prose | None = None
    files: list[UploadedFile] = []


class OwnAssessment(Result):
    """All that the candidate's page may show."""

    name: str
    job_title: str
    brief: str
    deadline: str
    is_open: bool
    is_late: bool
    handed_in: str | None
    answer: str | None
    filenames: list[str]
