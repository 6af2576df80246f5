from typing import Annotated

from pydantic import Field

from services.candidate.dto import CandidateSummary, Education
from services.kernel.dto import CandidateRef, Input, JobName, JobRef, Needs, Result, Untrusted
from services.kernel.permissions import Permission
from services.scoring.dto import CriterionView

MOST_COMPARED = 5


class ComparePeople(Input):
    candidates: Annotated[list[CandidateRef], Field(max_length=200)] = []
    """Two to five."""
    job: JobRef | None = None
    """Whose requirements to go through. By default, the one job that they have all applied to."""
    top: Annotated[int, Field(ge=1)] | None = None
    """Also this many of the job's highest-scoring active applicants. With nobody named, three."""


class Fit(Result):
    score: float
    criteria: list[CriterionView]
    is_estimate: bool
    """They have no stored score against this version of the job."""


class Compared(CandidateSummary):
    education: Annotated[list[Education], Untrusted()]
    other_skills: list[str]
    """Those that not all of them have."""
    standing: str | None
    """Their stage on the job, or how their application ended."""
    fit: Annotated[Fit | None, Needs(Permission.SEE_SCORES)]


class Comparison(Result):
    job: JobName | None
    job_version: int | None
    people: list[Compared]
    shared_skills: list[str]
