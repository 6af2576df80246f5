from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from services.intake.dto import UploadedFile
from services.kernel.dto import Input, JobName, JobRef, Line, Result, Untrusted

ScoresFrom = Literal["file", "applications", "cvs"]
SelectionFrom = Literal["file", "band"]


class EvaluateSet(Input):
    files: Annotated[list[UploadedFile], Field(min_length=1, max_length=1)]
    """One CSV or XLSX file with a row for each person: sex, race, and any of selected, score, candidate and cv."""
    job: JobRef | None = None
    """Needed if the rows give candidates' codes or the text of CVs."""
    name: Line | None = None
    """By default, the file's."""


class Tally(Input):
    """Everyone in a set who has one sex and one race. Either may be unknown."""

    sex: str | None
    race: str | None
    applicants: int = 0
    decided: int = 0
    selected: int = 0
    scored: int = 0
    above_median: int = 0


class RecordAudit(Input):
    """A set, reduced to counts before anything is stored."""

    name: str
    file_sha256: str
    scores_from: ScoresFrom | None
    selection_from: SelectionFrom | None
    median: Decimal | None
    job: JobRef | None
    job_version_no: int | None = None
    scoring_config_version_id: int | None = None
    tallies: list[Tally]


class ShowFairness(Input):
    audit: UUID | None = None
    """By default the latest."""
    job: JobRef | None = None
    """Only audits of this job."""


class GroupRate(Result):
    group: Annotated[str, Untrusted()]
    people: int
    favoured: int
    """Selected, or scored above the median."""
    rate: str
    """To a tenth of a percent. It is exactly `favoured` over `people`."""
    ratio: str | None
    """The impact ratio, to three places. There is none if nobody was favoured."""
    exact_ratio: str | None
    is_below_four_fifths: bool
    is_small: bool
    """Under 2% of the table, so the others are not measured against it."""


class RateTable(Result):
    measure: Literal["selection", "scoring"]
    by: Literal["sex", "race", "sex and race"]
    groups: list[GroupRate]
    unknown: int
    """People left out because that label is unknown."""
    unmeasured: int
    """People left out because they have no outcome, or no score."""


class AuditName(Result):
    id: UUID = Field(validation_alias="public_id")
    name: str
    created_at: datetime


class Audit(AuditName):
    created_by: str
    file_sha256: str
    job: JobName | None
    job_version_no: int | None
    configuration: str | None
    scores_from: ScoresFrom | None
    selection_from: SelectionFrom | None
    median: Decimal | None
    people: int
    tables: list[RateTable]

    def audit_detail(self) -> str:
        return f"Bias audit of {self.people:,} people, from a file with SHA-256 {self.file_sha256}"


class Gate(Result):
    configuration: str
    jobs: int
    cvs: int
    swaps: int
    has_passed: bool
    created_at: datetime


class Fairness(Result):
    gates: list[Gate]
    audit: Audit | None
    others: list[AuditName]
    """The latest other audits."""
