from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field

from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Remark,
    Result,
    UserRef,
)

Condition = Literal["booked", "replied"]


def _this_century(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 2100:
        raise ValueError("give a day between the years 2000 and 2099")
    return moment


Due = Annotated[
    datetime,
    AfterValidator(_this_century),
    Field(description="A day, or a day and a time such as 2030-01-31T14:00, in your time zone."),
]


class CreateTask(Input):
    title: Remark
    """What is to be done. It may end in "if they have not booked" or "if they have not replied"."""
    due: Due | None = None
    user: UserRef | None = None
    """Who is to do it. Left out, you."""
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    suggestion: UUID | None = None
    """The AI run that suggested it."""


class PickTask(Input):
    task: Line | None = None
    """A code such as TASK-12, or some of its words. Not needed if only one open task fits the rest."""
    candidate: CandidateRef | None = None
    job: JobRef | None = None


class SnoozeTask(PickTask):
    until: Due | None = None


class ListTasks(PickTask, Paged):
    show: Literal["overdue", "done", "given"] | None = None
    """Left out, your open tasks. Given are those that you gave to colleagues."""
    due_by: Day | None = None
    user: UserRef | None = None
    """Their tasks that you gave or cover. An HR administrator sees all of them."""
    limit: int = Field(20, ge=1, le=MAX_ROWS)


class RestoreTask(Input):
    id: int
    is_deleted: bool = False
    due_at: datetime | None = None
    told_at: datetime | None = None


class TaskView(Result):
    code: str
    title: str
    candidate: CandidateName | None
    job: JobName | None
    assignee: str
    is_mine: bool
    due_at: datetime | None
    unless: Condition | None
    origin: Literal["manual", "rule", "ai_suggestion"]
    status: Literal["open", "done", "not_needed"]
    created_by: str | None
    done_by: str | None
    done_at: datetime | None


class TaskChange(Result):
    task: TaskView
    has_unchecked_condition: bool = False
    is_guess: bool = False
    """Several fitted, and this is the one that last came up."""

    def audit_detail(self) -> str:
        done_for_another = self.task.done_by not in (None, self.task.assignee)
        return self.task.code + f", done for {self.task.assignee}" * done_for_another


class Tasks(Page):
    tasks: list[TaskView]
    show: str | None
