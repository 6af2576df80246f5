from datetime import date, datetime
from typing import Annotated

from services.application.dto import ApplicationView
from services.candidate.dto import Span
from services.kernel.dto import Result, Untrusted
from services.scoring.scorer import Band, Finding


class CriterionView(Result):
    requirement: str
    must_have: bool
    finding: Finding
    months: int | None
    points: float
    out_of: float
    quote: Annotated[str | None, Untrusted()]
    span: Span | None
    """Where the quote is in the text of the CV that was scored."""


class PinnedInputs(Result):
    job_version: int
    config_version: int
    vocabulary_version: int
    scorer_version: str
    cv: Annotated[str, Untrusted()]
    present_on: date
    """What "Present" meant in the CV."""


class PastScore(Result):
    score: float
    job_version: int
    cv: Annotated[str, Untrusted()]
    scored_at: datetime


class Explanation(Result):
    application: ApplicationView
    score: float | None = None
    """From 0 to 100. Without a readable CV there is no score, rather than a low one."""
    band: Band | None = None
    scored_at: datetime | None = None
    criteria: list[CriterionView] = []
    inputs: PinnedInputs | None = None
    history: list[PastScore] = []
    """Earlier scores, newest first."""


class ReplayCheck(Result):
    replayed: int = 0
    arithmetic_only: int = 0
    """Made by an older scorer, or from a CV that has since been erased."""
    faults: list[str] = []
