"""Reminding those whose approval is awaited."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from services.candidate.service import candidate_names, find_candidate
from services.identity.service import user_id_of
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.notifications.service import notify
from services.offer.service import waiting_offers
from services.requisition.dto import Waiting
from services.requisition.service import find_job, job_names, waiting_jobs
from services.worklist.dto import Chased, RemindApprovers, Reminded
from services.worklist.models import ApprovalReminder, WaitingStep

_REST = timedelta(days=1)


@command(Permission.EDIT_JOBS)
def remind_approvers(ctx: Context, args: RemindApprovers) -> Reminded:
    """Remind whoever has to approve a job or an offer. For each, they hear at most once a day, whoever asks."""
    ctx.serialise("approval reminders")
    steps = {(step.job_id, step.application_id): step for step in _steps(ctx, args)}
    waiting = [
        each for each in (*waiting_jobs(ctx), *waiting_offers(ctx)) if (each.job_id, each.application_id) in steps
    ]
    meant = [(each, steps[each.job_id, each.application_id]) for each in _meant(ctx, args, waiting)]
    rested = [
        (each, step) for each, step in meant if not step.reminded_at or step.reminded_at < datetime.now(UTC) - _REST
    ]
    if not rested:
        raise Conflict(
            f"{' and '.join(meant[0][0].takers.values())} already had a reminder of that within the last day."
        )
    chased = list(filter(None, (_remind(ctx, each, step) for each, step in rested)))
    if not chased:
        who = " and ".join(rested[0][0].takers.values())
        raise Conflict(f"{who} turned notifications of approvals off, so I can't send a reminder. Ask them directly.")
    return Reminded(chased=chased)


def _steps(ctx: Context, args: RemindApprovers) -> list[WaitingStep]:
    sees_offer = ctx.visible(Subject.JOB, WaitingStep.job_id, Permission.READ_OFFERS)
    steps = select(WaitingStep).where(
        ctx.visible(Subject.JOB, WaitingStep.job_id), WaitingStep.application_id.is_(None) | sees_offer
    )
    if args.job:
        steps = steps.filter_by(job_id=find_job(ctx, args.job).pk)
    if args.candidate:
        steps = steps.filter_by(candidate_id=find_candidate(ctx, args.candidate).pk)
    return ctx.all(steps)


def _meant(ctx: Context, args: RemindApprovers, waiting: list[Waiting]) -> list[Waiting]:
    """A job that is named comes before its offers, and what they submitted before what others did."""
    if args.user:
        approver = user_id_of(ctx, args.user)
        waiting = [each for each in waiting if approver in each.takers]
    if not waiting:
        what = "No such job or offer is" if args.job or args.candidate else "Nothing that you can see is"
        raise Conflict(f"{what} waiting for {'their ' * bool(args.user)}approval.")
    if not (others := [each for each in waiting if each.takers.keys() - {ctx.actor.user_id}]):
        raise Conflict(
            "That is waiting for you." if waiting[0].takers else "Nobody can take that step of its approval."
        )
    if args.job:
        others = [each for each in others if each.application_id is None] or others
    return [each for each in others if each.submitted_by_user_id == ctx.actor.user_id] or others


def _remind(ctx: Context, waiting: Waiting, step: WaitingStep) -> Chased | None:
    reminder = replace(waiting.notice, text=f"A reminder from {ctx.actor.name}: {waiting.notice.text}")
    if not (told := notify(ctx, waiting.takers, reminder)):
        return None
    ctx.add(ApprovalReminder(step_id=step.id))
    return Chased(
        job=job_names(ctx, [step.job_id])[step.job_id],
        candidate=candidate_names(ctx, [step.candidate_id]).get(step.candidate_id) if step.candidate_id else None,
        approvers=[waiting.takers[id] for id in told],
        since=waiting.since,
    )
