"""Holding, reopening and closing a job. None of them touches an application."""

from sqlalchemy import column, select, table

from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.notifications.service import withdraw
from services.requisition.drafting import load_with_draft, lock_draft
from services.requisition.dto import ChangeJobStatus, CloseJob, JobStatusChanged, RestoreStatus, StatusChange, UnderWay
from services.requisition.models import Job, JobDraft
from services.requisition.reading import find_job, job_names, summarise_job, vacancies_of
from services.requisition.telling import hand_to, tell_with_owner
from services.requisition.turns import turn_of

_UNDONE = "Undone"
_APPLICATION = table("job_application", column("job_id"), column("status_key"), schema="app")
_INTERVIEW = table("v_interview", column("job_id"), column("status"), schema="app")
_ASSESSMENT = table("v_assessment", column("job_id"), column("state"), schema="app")
_OFFER = table("v_offer", column("job_id"), column("state"), column("application_status"), schema="app")
_STANDING = {
    "draft": "a draft",
    "open": "open",
    "on_hold": "on hold",
    "closed": "closed",
    "discarded": "discarded",
}


@command(Permission.PAUSE_JOBS)
def hold_job(ctx: Context, args: ChangeJobStatus) -> StatusChange:
    """Pause hiring for a job. It takes no new applicants, and those that it has keep their stage."""
    job, draft = load_with_draft(ctx, args.job)
    if job.status_key != "open":
        raise Conflict(
            f"{find_job(ctx, args.job)} is {_STANDING[job.status_key]}. Only an open job can be put on hold."
        )
    return _change(ctx, job, draft, "on_hold", args.reason)


@command(Permission.PAUSE_JOBS)
def reopen_job(ctx: Context, args: ChangeJobStatus) -> StatusChange:
    """Open a job again that is on hold or closed, on the version that it had."""
    job, draft = load_with_draft(ctx, args.job)
    if job.status_key not in ("on_hold", "closed"):
        standing = "already open" if job.current_version_id else "a draft, which opens once it is approved"
        raise Conflict(f"{find_job(ctx, args.job)} is {standing}.")
    return _change(ctx, job, draft, "open", args.reason)


@command(Permission.PAUSE_JOBS)
def close_job(ctx: Context, args: CloseJob) -> StatusChange:
    """Close a job as filled or cancelled, or discard one that was never approved. Nobody is rejected."""
    job, draft = load_with_draft(ctx, args.job)
    name = find_job(ctx, args.job)
    if job.status_key == "closed":
        raise Conflict(f"{name} is already closed, as {job.closed_as}.")
    if job.status_key == "draft":
        return _change(ctx, job, draft, "discarded", args.reason)
    hires = ctx.count(select(_APPLICATION).filter_by(job_id=job.id, status_key="hired"))
    if not (outcome := args.outcome or ("filled" if hires >= vacancies_of(ctx, job.id) else None)):
        raise Invalid("outcome", f"Was {name} filled or cancelled?", {"filled": "Filled", "cancelled": "Cancelled"})
    return _change(ctx, job, draft, "closed", args.reason, outcome)


@command(Permission.PAUSE_JOBS)
def restore_status(ctx: Context, args: RestoreStatus) -> Undone:
    if not ctx.first(select(Job).where(Job.id == args.job_id, ctx.visible(Subject.JOB, Job.id))):
        raise Changed
    job, draft = ctx.lock(Job, args.job_id), lock_draft(ctx, args.job_id)
    _set_status(ctx, job, args.status_key, args.closed_as, _UNDONE)
    if draft and draft.waiting_step_id != args.waiting_step_id:
        hand_to(ctx, draft, args.waiting_step_id)
    name = job_names(ctx, [job.id])[job.id]
    return Undone(summary=f"{name} is {_STANDING[job.status_key]} again.", records=[name])


def _change(
    ctx: Context, job: Job, draft: JobDraft | None, status: str, reason: str | None, closed_as: str | None = None
) -> StatusChange:
    before, turn = summarise_job(ctx, job.id), turn_of(ctx, job.id)
    ctx.undo_with(
        RestoreStatus(
            job_id=job.id,
            status_key=job.status_key,
            closed_as=job.closed_as,
            waiting_step_id=draft.waiting_step_id if draft else None,
        )
    )
    takes_back = bool(turn) and status in ("closed", "discarded")
    if draft and takes_back:
        hand_to(ctx, draft, None)
    changed = _set_status(ctx, job, status, closed_as, reason, turn.step.submitted_by_user_id if turn else None)
    return StatusChange.model_validate(
        {
            "job": before.job,
            "before": before.status,
            "status": status,
            "closed_as": closed_as,
            "reason": reason,
            "active_applications": before.active_applications,
            "ended_approval": takes_back,
            "adverts": changed.adverts,
            "under_way": _under_way(ctx, job.id) if status != "open" and before.active_applications else UnderWay(),
        }
    )


def _under_way(ctx: Context, job_id: int) -> UnderWay:
    is_held = _OFFER.c.state.in_(("issued", "negotiating", "accepted"))
    offers = select(_OFFER.c.job_id).where(is_held).filter_by(job_id=job_id, application_status="active")
    return UnderWay(
        interviews=ctx.count(select(_INTERVIEW).filter_by(job_id=job_id, status="scheduled")),
        assessments=ctx.count(select(_ASSESSMENT).filter_by(job_id=job_id, state="invited")),
        offers=ctx.count(offers.where(ctx.visible(Subject.JOB, _OFFER.c.job_id, Permission.READ_OFFERS))),
    )


def _set_status(
    ctx: Context, job: Job, status: str, closed_as: str | None, reason: str | None, submitter: int | None = None
) -> JobStatusChanged:
    before, job_id = job.status_key, job.id
    ctx.because(": ".join(filter(None, (closed_as and closed_as.capitalize(), reason))))
    job.status_key, job.closed_as = status, closed_as
    ctx.session.flush()
    ctx.because(None)
    if status == "discarded":
        withdraw(ctx, "job_reminder", job_id)
    else:
        news = f"is now {_STANDING[status]}{f', as {closed_as}' if closed_as else ''}. {ctx.actor.name} changed it."
        tell_with_owner(ctx, job_id, "job_status", news, job.created_by_user_id, submitter)
    ctx.emit(changed := JobStatusChanged(job_id, before, status, is_undo=reason == _UNDONE))
    return changed
