from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from services.intake.dto import MAX_FILES, UploadedFile
from services.kernel.dto import Input, IntakeRef, JobName, JobRef, Line, Page, Paged, Result, Untrusted

MAX_SHEET_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_CELLS = 2_500_000
MAX_COLUMNS = 150
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
NO_JOB = "none"

Holds = Literal[
    "name", "first_name", "middle_name", "last_name", "email", "phone", "location", "title", "employer", "links",
    "skills", "tags", "cv", "job", "stage", "status", "rejected", "hired", "reason", "source", "applied_on", "moved_on",
    "rejected_on", "hired_on", "ended_on", "updated_on", "notes", "extra", "private", "ignore",
]  # fmt: skip
"""`extra` goes into a note under its heading, `private` stays in the import's record, and `ignore` is not kept."""
DateOrder = Literal["day_first", "month_first"]
Fate = Literal["new", "known", "repeat", "already", "refused"]
State = Literal["importing", "imported", "stopped", "reversing", "reversed"]
Outsiders = Annotated[str, Untrusted()]
BatchRef = Annotated[Line, Field(description="A code such as IMP-3.")]


class Choices(Input):
    """How to read a sheet, where its usual names do not tell."""

    job: JobRef | None = None
    """The job for rows that name none, or none that is known here."""
    dates: DateOrder | None = None
    """Whether 01/02/2024 is day first or month first. Needed only if the sheet does not show it."""
    tab: Line | None = None
    """Which sheet of a workbook that has several."""
    columns: Annotated[dict[Line, Holds], Field(max_length=MAX_COLUMNS)] = {}
    """By heading, what a column holds."""
    stages: Annotated[dict[Line, Line], Field(max_length=500)] = {}
    """For a stage or status in the sheet: a stage here, or hired, rejected or withdrawn."""
    jobs: Annotated[dict[Line, Line], Field(max_length=2000)] = {}
    """For a job in the sheet: a job's code, or none."""


class ImportSpreadsheet(Choices):
    files: Annotated[list[UploadedFile], Field(max_length=MAX_FILES)] = []
    """One CSV, XLSX or XLS file, and a zip of its people's CVs if you have one."""
    item: IntakeRef | None = None
    """Instead, a spreadsheet that waits in the inbox."""
    sheet: UUID | None = None
    """Instead, the file of an earlier preview. Leave it as it is."""


class ImportSheet(Choices):
    sheet: UUID


class ColumnView(Result):
    heading: Outsiders
    holds: Holds
    example: Outsiders


class ValueView(Result):
    """A stage or a job as the sheet has it."""

    value: Outsiders
    rows: int
    becomes: str | None
    """None if it is not recognised."""


class RowView(Result):
    row: int
    name: Outsiders
    fate: Fate
    application: str = ""
    remark: Outsiders = ""
    candidate_code: str | None = None
    reversal: Literal["removed", "kept"] | None = None


class Counts(Result):
    rows: int = 0
    new: int = 0
    known: int = 0
    repeat: int = 0
    already: int = 0
    refused: int = 0
    applications: int = 0
    removed: int = 0
    kept: int = 0
    """These two count rows, once an import is reversed."""


class BatchView(Result):
    code: str
    filename: Outsiders
    state: State
    created_at: datetime
    confirmed_by: str
    row_count: int
    counts: Counts
    """Of the rows done so far."""

    def __str__(self) -> str:
        return f"{self.filename} ({self.code})"


class Question(Result):
    field: str
    text: Outsiders
    options: dict[str, str] = {}


class Plan(Result):
    asked: ImportSheet
    filename: Outsiders
    question: Question | None = None
    """What must be settled before it can be imported."""
    tabs: list[Outsiders] = []
    job: JobName | None = None
    dates: DateOrder | None = None
    columns: list[ColumnView] = []
    withheld: list[Outsiders] = []
    """Columns about protected traits, which are not stored."""
    stages: list[ValueView] = []
    jobs: list[ValueView] = []
    counts: Counts = Counts()
    outcomes: dict[str, int] = {}
    cvs: int = 0
    warnings: list[Outsiders] = []
    rows: list[RowView] = []
    """The first few, those with a remark before the rest."""
    digest: str = ""
    """Of every row's fate."""
    batch: BatchView | None = None
    """Once it is confirmed."""

    def audit_detail(self) -> str | None:
        return f"{self.batch.code}: {self.counts.rows:,} rows" if self.batch else None


class ListImports(Paged):
    batch: BatchRef | None = None
    limit: int = Field(20, ge=1, le=200)


class Imports(Page):
    batches: list[BatchView]
    rows: list[RowView] | None = None
    """Of the one batch that was asked for, those with a remark first. The page is then of these."""


class ReverseImport(Input):
    batch: BatchRef | None = None
    """Left out, the latest import."""


class Reversal(Result):
    batch: BatchView
    people: int
    applications: int
    staying: int
    examples: list[Outsiders]
    """The first of those who stay."""

    def audit_detail(self) -> str:
        return f"{self.batch.code}: {self.people:,} people to remove, {self.staying:,} to stay"
