"""Moving a draft to and from its approvers, and telling those concerned."""

from datetime import UTC, datetime, timedelta

from services.kernel.context import Context
from services.notifications.dto import Kind, Notice
from services.notifications.service import notify, withdraw
from services.requisition.models import JobDraft, JobRow
from services.requisition.reading import job_names
from services.requisition.turns import turn_of

WAITING_DAYS, STALE_DAYS = 3, 14


def hand_to(ctx: Context, draft: JobDraft, step_id: int | None) -> None:
    """With no step, the draft is back with its authors."""
    if draft.waiting_step_id:
        withdraw(ctx, "approval_needed", draft.job_id)
    draft.waiting_step_id = step_id
    draft.remind_at = datetime.now(UTC) + timedelta(days=WAITING_DAYS if step_id else STALE_DAYS)
    if step_id and (turn := turn_of(ctx, draft.job_id)):
        news = f"needs your approval. {turn.step.submitted_by} submitted it."
        tell(ctx, draft.job_id, "approval_needed", news, *turn.takers())


def tell_with_owner(ctx: Context, job_id: int, kind: Kind, news: str, *user_ids: int | None) -> None:
    tell(ctx, job_id, kind, news, ctx.get(JobRow, job_id).owner_id, *user_ids)


def tell(ctx: Context, job_id: int, kind: Kind, news: str, *user_ids: int | None) -> None:
    """The news follows the job's name. It never quotes a reason, which might name a candidate."""
    job = job_names(ctx, [job_id])[job_id]
    notify(ctx, filter(None, user_ids), Notice(kind, f"{job} {news}", "job.show", {"job": job.code}, job_id))
