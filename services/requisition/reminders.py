from sqlalchemy import func, select

from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.requisition.models import JobDraft, JobRow
from services.requisition.telling import STALE_DAYS, WAITING_DAYS, tell, tell_with_owner
from services.requisition.turns import turn_of


@task("maintenance", cron="23 * * * *")
def remind_of_waiting_drafts(caller: Caller) -> None:
    """Once for each wait: the next edit or decision starts another."""
    with caller.transaction("job.remind") as ctx:
        live = select(JobRow.id).where(JobRow.status_key.in_(["draft", "open"]))
        due = select(JobDraft).where(JobDraft.remind_at <= func.now(), JobDraft.job_id.in_(live))
        for draft in ctx.all(due.with_for_update(skip_locked=True)):
            draft.remind_at = None
            _remind(ctx, draft)


def _remind(ctx: Context, draft: JobDraft) -> None:
    if not (turn := turn_of(ctx, draft.job_id)):
        news = f"has a draft that nobody has touched for {STALE_DAYS} days."
        tell_with_owner(ctx, draft.job_id, "job_reminder", news, draft.edited_by_user_id)
        return
    takers, submitter = turn.takers(), turn.step.submitted_by_user_id
    tell(ctx, draft.job_id, "approval_needed", f"has waited {WAITING_DAYS} days for your approval.", *takers)
    if submitter not in takers:
        news = f"has waited {WAITING_DAYS} days for {' or '.join(takers.values()) or 'a step that nobody can take'}."
        tell(ctx, draft.job_id, "job_reminder", news, submitter)
