from sqlalchemy import func

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.requisition.drafting import load_with_draft, snapshot
from services.requisition.dto import Approval, JobApproved, JobView, PutForward
from services.requisition.models import JobQuestion, JobRequirement, JobVersion
from services.requisition.reading import find_job, view_job
from services.requisition.requirement import shares
from services.requisition.terms import columns, question_columns, read_terms, requirement_columns, view_terms


@command(Permission.EDIT_JOBS)
def submit_job(ctx: Context, args: PutForward) -> JobView:
    """Send a job's draft for approval."""
    job, draft = load_with_draft(ctx, args.job)
    name = find_job(ctx, args.job)
    current = ctx.get(JobVersion, job.current_version_id) if job.current_version_id else None
    if draft is None or (current and current.content_hash == draft.content_hash):
        raise Conflict(f"{name} has no changes since it was approved, so there is nothing to submit.")
    if draft.submitted_at:
        raise Conflict(f"{name} is already waiting for approval.")
    if not read_terms(ctx, draft).requirements:
        raise Conflict(f"{name} needs at least one requirement, because applicants are scored against them.")
    ctx.undo_with(snapshot(ctx, job, draft))
    draft.submitted_at, draft.submitted_by_user_id = func.now(), ctx.actor.user_id
    draft.change_reason = args.reason
    return view_job(ctx, job.id)


@command(Permission.APPROVE_JOBS)
def approve_job(ctx: Context, args: PutForward) -> Approval:
    """Approve a submitted job. This fixes its terms as a new version, and active applicants are scored against it."""
    job, draft = load_with_draft(ctx, args.job)
    if draft is None or not draft.submitted_at:
        raise Conflict(f"{find_job(ctx, args.job)} is not waiting for approval.")
    current = ctx.get(JobVersion, job.current_version_id) if job.current_version_id else None
    terms = read_terms(ctx, draft)
    version = ctx.add(
        JobVersion(
            job_id=job.id,
            version_no=current.version_no + 1 if current else 1,
            change_reason=args.reason or draft.change_reason or ("Changes approved" if current else "First approval"),
            **columns(terms),
        )
    )
    ctx.session.add_all(JobQuestion(job_version_id=version.id, **row) for row in question_columns(terms))
    ctx.session.flush()
    rows = requirement_columns(terms)
    for row, weight in zip(rows, shares([row["importance"] for row in rows]), strict=True):
        ctx.session.add(JobRequirement(job_version_id=version.id, weight=weight, **row))
    ctx.session.delete(draft)
    ctx.emit(JobApproved(job.id))
    return Approval(**dict(view_job(ctx, job.id)), replaced=view_terms(ctx, current) if current else None)
