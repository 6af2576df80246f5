from collections.abc import Collection

from sqlalchemy import func, select

from services.assignment.models import ApplicationOwner, JobAssignment
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.requisition.dto import JobDrafted


def give_job_to_its_recruiter(ctx: Context, event: JobDrafted) -> None:
    if ctx.actor.can(Permission.MANAGE_APPLICATIONS):
        ctx.add(JobAssignment(job_id=event.job_id, user_id=ctx.actor.user_id, role_key="primary_recruiter"))


def owners_of(ctx: Context, job_id: int, application_ids: Collection[int] = ()) -> dict[int, list[int]]:
    """By user, which of these applications they own. The job's primary recruiter is there even with none."""
    primary = ctx.session.scalar(select(func.app.primary_recruiter(job_id)))
    owned = select(ApplicationOwner.user_id, func.array_agg(ApplicationOwner.id)).group_by(ApplicationOwner.user_id)
    rows = ctx.session.execute(owned.filter_by(job_id=job_id).where(ApplicationOwner.id.in_(application_ids)))
    return {user_id: sorted(ids) for user_id, ids in [(primary, []), *rows] if user_id}
