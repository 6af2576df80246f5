"""Submissions as they stand: each step's decision, and whose turn it is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, column, select, table

from services.kernel.context import Context
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role
from services.requisition.dto import StepView, SubmissionView
from services.requisition.models import ChainStepRow, JobDraft, StepRow

APPROVER_ROLES = [role for role, held in ROLE_PERMISSIONS.items() if Permission.APPROVE_JOBS in held]

_JOB_ROLE = table("v_job_role", *map(column, ("job_id", "user_id", "name", "role_key")), schema="app")


@dataclass(frozen=True)
class Turn:
    """A submission that is waiting at one of its steps."""

    steps: list[StepRow]
    step: StepRow
    approvers: list[tuple[int, str, str]]
    """The id, name and role of each who could approve the job if the chain asked them."""

    @property
    def next_step(self) -> StepRow | None:
        return next((each for each in self.steps if each.step_no > self.step.step_no), None)

    def takers(self, step: StepRow | None = None) -> dict[int, str]:
        """The submitter, and then whoever took an earlier step, stand aside as long as someone else is left."""
        step = step or self.step
        able = {id: name for id, name, role in self.approvers if id == step.user_id or role == step.role_key}
        for aside in ({step.submitted_by_user_id}, {each.decided_by_user_id for each in self.steps}):
            able = {id: name for id, name in able.items() if id not in aside} or able
        return able


def turns(ctx: Context, job_ids: Collection[int]) -> dict[int, Turn]:
    """By job, for those of them that are waiting."""
    if not job_ids:
        return {}
    waiting = select(StepRow.id, StepRow.submission_id).join(JobDraft, JobDraft.waiting_step_id == StepRow.id)
    current = dict(ctx.session.execute(waiting.where(JobDraft.job_id.in_(job_ids))).all())
    if not current:
        return {}
    approvers = defaultdict(list)
    holders = select(_JOB_ROLE).where(_JOB_ROLE.c.job_id.in_(job_ids), _JOB_ROLE.c.role_key.in_(APPROVER_ROLES))
    for job_id, user_id, name, role in ctx.session.execute(holders.order_by(_JOB_ROLE.c.name)):
        approvers[job_id].append((user_id, name, role))
    return {
        step.job_id: Turn(steps, step, approvers[step.job_id])
        for steps in submissions(ctx, StepRow.submission_id.in_(current.values())).values()
        for step in steps
        if step.id in current
    }


def turn_of(ctx: Context, job_id: int) -> Turn | None:
    return turns(ctx, [job_id]).get(job_id)


def submissions(ctx: Context, *which: ColumnElement[bool]) -> dict[int, list[StepRow]]:
    """The steps of each, oldest first."""
    found = defaultdict(list)
    for step in ctx.all(select(StepRow).where(*which).order_by(StepRow.submission_id, StepRow.step_no)):
        found[step.submission_id].append(step)
    return found


def was_sent_back(steps: list[StepRow]) -> bool:
    return any(step.decision == "sent_back" for step in steps)


def view_submission(steps: list[StepRow], turn: Turn | None = None) -> SubmissionView:
    views = [
        StepView.model_validate(
            vars(step)
            | {
                "approver": approver_label(step),
                "state": step.decision or ("waiting" if turn and step.id == turn.step.id else "not_reached"),
                "open_to": list(turn.takers(step).values()) if turn and not step.decision else [],
            }
        )
        for step in steps
    ]
    return SubmissionView.model_validate(vars(steps[0]) | {"steps": views})


def approver_label(step: StepRow | ChainStepRow) -> str:
    return step.user_name or Role(step.role_key or "").label
