from services.assignment.models import JobAssignment
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.requisition.dto import JobDrafted


def give_job_to_its_recruiter(ctx: Context, event: JobDrafted) -> None:
    if ctx.actor.can(Permission.MANAGE_APPLICATIONS):
        ctx.add(JobAssignment(job_id=event.job_id, user_id=ctx.actor.user_id, role_key="primary_recruiter"))
