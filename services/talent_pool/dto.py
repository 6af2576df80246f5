from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from services.application.dto import ApplicationView
from services.candidate.dto import CandidateSummary
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Input,
    JobName,
    JobRef,
    Line,
    Needs,
    Page,
    Paged,
    Remark,
    Result,
    Untrusted,
)
from services.kernel.permissions import Permission
from services.scoring.dto import Estimate
from services.search.dto import Meaning, Wanted

_LONGEST_LABEL = 60


def _short_and_legible(label: str) -> str:
    if len(label) > _LONGEST_LABEL:
        raise ValueError(f"must have at most {_LONGEST_LABEL} characters")
    if not any(map(str.isalnum, label)):
        raise ValueError("must contain a letter or a digit")
    return label


Label = Annotated[Line, AfterValidator(_short_and_legible)]
Kind = Literal["pool", "saved search"]


class People(Input):
    """One candidate, or a list of them."""

    candidate: CandidateRef | None = None
    candidates: Annotated[list[CandidateRef], Field(max_length=MAX_ROWS)] = []


class TagPeople(People):
    tags: Annotated[
        list[Label],
        Field(min_length=1, max_length=10),
        BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given),
    ]
    remove: bool = False
    """Take the tags off instead."""


class AddToPool(People):
    pool: Label | None = None
    """Its name. A new name starts a new pool."""
    reason: Remark | None = None
    """Why they are worth coming back to."""
    similar_name: Literal["use_existing", "start_new"] | None = None
    """Asked only if the name is close to that of an existing pool."""


class RemoveFromPool(People):
    pool: Label | None = None
    """The name of a pool or a saved search. With nobody named, the whole of it is removed."""


class ShowPools(Paged):
    pool: Label | None = None
    """The name of a pool or a saved search. Left out, they are all listed."""
    limit: int = Field(25, ge=1, le=MAX_ROWS)


class SaveSegment(Wanted):
    name: Label


class Rematch(Input):
    job: JobRef
    pool: Label | None = None
    """A pool or a saved search. Left out, everyone on file."""
    pooled_only: bool = False
    """Only people who are in some pool."""
    limit: int = Field(10, ge=1, le=50)


class PreparedRematch(Rematch):
    meaning: Meaning | None = Field(None, exclude=True)


class Reverse(Input):
    """The rows that a change began or ended."""

    summary: str
    candidates: list[str] = []
    tags: list[int] = []
    memberships: list[int] = []
    pool: int | None = None
    segment: int | None = None


class Tagging(Result):
    tags: list[str]
    is_removal: bool
    people: list[CandidateName]
    unchanged: list[CandidateName]


class PoolChange(Result):
    name: str
    kind: Kind = "pool"
    is_whole: bool = False
    """The pool or saved search itself was started, or removed."""
    people: list[CandidateName] = []
    unchanged: list[CandidateName] = []
    reason: str | None = None
    criteria: Wanted | None = None
    size: int
    """How many of those whom you may see it holds, or held."""


class GroupView(Result):
    name: str
    kind: Kind
    size: int
    """Among the people whom you may see."""
    criteria: Wanted | None = None
    created_by: str
    created_at: datetime


class Member(CandidateSummary):
    reason: Annotated[str | None, Untrusted()] = None
    added_by: str | None = None
    added_at: datetime | None = None


class TagCount(Result):
    tag: str
    people: int


class Pools(Page):
    """Either all the pools, saved searches and tags, or the members of one."""

    groups: list[GroupView] = []
    tags: list[TagCount] = []
    shown: GroupView | None = None
    members: list[Member] = []


class Match(CandidateSummary):
    skills: list[str]
    """Those of the job's that their profile lists."""
    fit: Annotated[Estimate | None, Needs(Permission.SEE_SCORES)]
    """What they would score if they applied now. It is not stored."""
    before: ApplicationView | None
    """Their application to this job, or else their latest."""
    ended_at: datetime | None
    cooling_off_until: datetime | None
    pools: list[str]


class Matches(Result):
    job: JobName
    takes_applicants: bool
    pool: str | None
    is_pooled_only: bool
    considered: int
    """The size of the shortlist that was judged."""
    matches: list[Match]
