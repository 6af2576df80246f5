"""Submissions as they stand: each step's decision, and whose turn it is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select, true

from services.kernel.context import Context
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role
from services.notifications.dto import Notice
from services.requisition.dto import StepView, SubmissionView, Verdict, Waiting
from services.requisition.models import ChainStepRow, Decision, JobDraft, Step, StepRow

APPROVER_ROLES = [role for role, held in ROLE_PERMISSIONS.items() if Permission.APPROVE_JOBS in held]


@dataclass(frozen=True)
class Turn:
    """A submission that is waiting at one of its steps."""

    steps: list[StepRow]
    step: StepRow
    open_to: dict[int, dict[int, str]]
    """By step, the id and name of each who may take it."""

    @property
    def next_step(self) -> StepRow | None:
        return next((each for each in self.steps if each.step_no > self.step.step_no), None)

    def takers(self, step: StepRow | None = None) -> dict[int, str]:
        return self.open_to.get((step or self.step).id, {})

    def waiting(self, notice: Notice, application_id: int | None = None) -> Waiting:
        since = max(step.decided_at or step.submitted_at for step in self.steps)
        return Waiting(self.step.job_id, application_id, self.step.submitted_by_user_id, since, self.takers(), notice)


def turns(ctx: Context, job_ids: Collection[int]) -> dict[int, Turn]:
    """By job, for those of them that are waiting."""
    waiting = select(JobDraft.waiting_step_id).where(JobDraft.job_id.in_(job_ids))
    step_ids = list(filter(None, ctx.session.scalars(waiting))) if job_ids else []
    return {turn.step.job_id: turn for turn in turns_at(ctx, step_ids).values()}


def turn_of(ctx: Context, job_id: int) -> Turn | None:
    return turns(ctx, [job_id]).get(job_id)


def turns_at(ctx: Context, step_ids: Collection[int]) -> dict[int, Turn]:
    """By the step at which each is waiting."""
    if not step_ids:
        return {}
    waiting = _steps_of(ctx, StepRow.submission_id.in_(select(Step.submission_id).where(Step.id.in_(step_ids))))
    undecided = [step.id for steps in waiting.values() for step in steps if not step.decision]
    taker = func.app.takers_of(Step.id).table_valued("user_id", "name").lateral()
    takers = select(Step.id, *taker.c).join_from(Step, taker, true()).where(Step.id.in_(undecided))
    open_to: dict[int, dict[int, str]] = defaultdict(dict)
    for step_id, user_id, name in ctx.session.execute(takers.order_by(taker.c.name)):
        open_to[step_id][user_id] = name
    return {step.id: Turn(steps, step, open_to) for steps in waiting.values() for step in steps if step.id in step_ids}


def submissions(ctx: Context, *which: ColumnElement[bool]) -> dict[int, list[StepRow]]:
    """The steps of each submission of a job, oldest first."""
    return _steps_of(ctx, StepRow.offer_version_id.is_(None), *which)


def offer_submissions(ctx: Context, version_ids: Collection[int]) -> dict[int | None, list[StepRow]]:
    """By version of an offer, the steps of its latest submission."""
    found = _steps_of(ctx, StepRow.offer_version_id.in_(version_ids))
    return {steps[0].offer_version_id: steps for steps in found.values()}


def record_decision(
    ctx: Context, turn: Turn, decision: Verdict, note: str | None, content_hash: bytes | None = None
) -> None:
    taker = func.app.takers_of(turn.step.id).table_valued("user_id", "for_user_id")
    absent = ctx.session.scalar(select(taker.c.for_user_id).where(taker.c.user_id == ctx.actor.user_id))
    ctx.add(Decision(step_id=turn.step.id, decision=decision, note=note, content_hash=content_hash, for_user_id=absent))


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


def _steps_of(ctx: Context, *which: ColumnElement[bool]) -> dict[int, list[StepRow]]:
    found = defaultdict(list)
    for step in ctx.all(select(StepRow).where(*which).order_by(StepRow.submission_id, StepRow.step_no)):
        found[step.submission_id].append(step)
    return found
