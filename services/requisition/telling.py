"""Moving a draft to and from its approvers, and telling those concerned."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from services.kernel.context import Context
from services.kernel.dto import JobName
from services.notifications.dto import Kind, Notice
from services.notifications.service import notify, withdraw
from services.requisition.dto import Waiting
from services.requisition.models import JobDraft, JobRow
from services.requisition.reading import job_names
from services.requisition.turns import Turn, turn_of, turns_at

WAITING_DAYS, STALE_DAYS = 3, 14


def hand_to(ctx: Context, draft: JobDraft, step_id: int | None) -> None:
    """With no step, the draft is back with its authors."""
    if draft.waiting_step_id:
        withdraw(ctx, "approval_needed", draft.job_id)
    draft.waiting_step_id = step_id
    draft.remind_at = datetime.now(UTC) + timedelta(days=WAITING_DAYS if step_id else STALE_DAYS)
    if step_id and (turn := turn_of(ctx, draft.job_id)):
        notify(ctx, turn.takers(), _request(job_names(ctx, [draft.job_id])[draft.job_id], turn))


def waiting_jobs(ctx: Context) -> list[Waiting]:
    """All that wait for approval, whoever asks."""
    steps = select(JobDraft.waiting_step_id).where(JobDraft.waiting_step_id.is_not(None))
    waiting = turns_at(ctx, list(filter(None, ctx.session.scalars(steps)))).values()
    names = job_names(ctx, [turn.step.job_id for turn in waiting]) if waiting else {}
    return [turn.waiting(_request(names[turn.step.job_id], turn)) for turn in waiting]


def tell_with_owner(ctx: Context, job_id: int, kind: Kind, news: str, *user_ids: int | None) -> None:
    tell(ctx, job_id, kind, news, ctx.get(JobRow, job_id).owner_id, *user_ids)


def tell(ctx: Context, job_id: int, kind: Kind, news: str, *user_ids: int | None) -> None:
    """The news follows the job's name. It never quotes a reason, which might name a candidate."""
    notify(ctx, filter(None, user_ids), _notice(job_names(ctx, [job_id])[job_id], kind, news))


def _request(job: JobName, turn: Turn) -> Notice:
    return _notice(job, "approval_needed", f"needs your approval. {turn.step.submitted_by} submitted it.")


def _notice(job: JobName, kind: Kind, news: str) -> Notice:
    return Notice(kind, f"{job} {news}", "job.show", {"job": job.code}, job.pk)
