from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from services.application.dto import ApplicationView, Criteria, OneApplication, Selection, StageName, Transition
from services.candidate.dto import Cv
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Input,
    JobName,
    JobRef,
    Needs,
    Page,
    Paged,
    Remark,
    Result,
    Slot,
    UserRef,
)
from services.kernel.permissions import Permission
from services.scoring.dto import Explanation

MAX_SHORTLIST = 50
Answer = Literal["yes", "no", "maybe"]


class Triage(Criteria):
    job: JobRef | None = None
    """Left out, the people you were asked about, or else the queue that you last had open."""
    stage: StageName | None = None
    """Left out, the job's first stage."""
    asked: bool = False
    """Only those on whom a colleague wants your opinion."""
    candidate: CandidateRef | None = None
    """Show them first, if they are in the queue."""
    skip: Annotated[list[CandidateRef], Field(max_length=MAX_ROWS)] = []


class GiveVerdict(OneApplication):
    verdict: Annotated[Answer, BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)]
    comment: Annotated[Remark, Slot.REASON] | None = None
    queue: Triage | None = None
    """The queue that showed them. They must still be in its stage, and the reply shows who is next."""


class RestoreVerdict(Input):
    candidate: str
    job: str
    id: int
    answer: Answer | None
    comment: str | None
    answered_at: datetime | None
    move: dict[str, Any] | None
    """The arguments that undo the move which a yes made."""


class ShareApplications(Selection):
    user: UserRef | None = None
    """Whom to ask. Left out, the job's hiring manager."""
    note: Remark | None = None
    """What you would like them to look for."""


class WithdrawRequests(Input):
    ids: list[int]


class ListOpinions(Paged):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    user: UserRef | None = None
    """Only this colleague's. With no argument at all, the ones that you asked for."""
    limit: int = Field(25, ge=1, le=MAX_ROWS)


class TransferApplication(OneApplication):
    job: JobRef | None = None
    """The job that they leave. Needed only if they are active on more than one."""
    to_job: JobRef | None = None
    """Required: the job that they go to."""
    stage: StageName | None = None
    """Where they start there. Left out, its first stage."""
    reason: Annotated[Remark, Slot.REASON] | None = None
    override_reason: Remark | None = None
    """Needed if the new job turned them down so lately that they could not apply to it again."""


class Opinion(Result):
    candidate: CandidateName
    job: JobName
    by: str
    asked_by: str | None
    asked_at: datetime | None
    note: str | None
    answer: Answer | None
    comment: str | None
    answered_at: datetime | None
    is_active: bool
    """Once the application has ended, no answer is owed."""


class Card(Result):
    """All that it takes to judge one applicant."""

    job: JobName
    application: ApplicationView
    cv: Cv | None
    explanation: Annotated[Explanation | None, Needs(Permission.SEE_SCORES)]
    yes_moves_to: str | None
    """None if the verdict would be an opinion."""
    earlier: Answer | None
    """What you said when they last came round."""
    earlier_comment: str | None
    request: Opinion | None
    opinions: list[Opinion]
    """Colleagues' answers. Someone who is to give their own is not shown them."""


class Pile(Result):
    job: JobName
    stage: str
    count: int


class Queue(Result):
    job: JobName | None = None
    arguments: dict[str, Any] = {}
    """What opens this queue again."""
    card: Card | None = None
    left: int = 0
    """Still to be judged, with the one shown and the maybes."""
    maybes: int = 0
    noes: int = 0
    """Yours on this job, in any stage. Nobody is rejected until you confirm it."""
    colleagues_noes: int = 0
    elsewhere: list[Pile] = []
    """With no card to show: where else there are applicants."""


class Given(Result):
    application: ApplicationView
    verdict: Answer
    comment: str | None
    is_opinion: bool
    moved_from: str | None
    told: str | None
    """Who asked for the opinion."""
    queue: Queue | None

    def audit_detail(self) -> str:
        said = f"{'Opinion' if self.is_opinion else 'Triage'}: {self.verdict} on {self.application.candidate.code}"
        return said + (f", {self.moved_from} → {self.application.stage}" if self.moved_from else "")


class Shared(Result):
    colleague: str
    applications: list[ApplicationView]
    note: str | None
    already: list[Opinion]
    """Not asked again, because they have been asked or have answered at this stage."""
    is_partial: bool
    """Some were left out of the selection."""

    def audit_detail(self) -> str:
        return f"Asked {self.colleague}"


class Opinions(Page):
    opinions: list[Opinion]
    answered: int
    owed: int


class Transfer(Transition):
    """Its one change is the application that ended."""

    application: ApplicationView
    """The new one."""
    override_reason: str | None

    def audit_detail(self) -> str:
        return f"{self.changes[0].application.code} transferred, as {self.application.code}"
