from typing import NamedTuple

from sqlalchemy import select

from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.requisition.models import JobRow


class JobLabel(NamedTuple):
    pk: int
    code: str
    title: str
    location: str | None
    department: str | None


def job_labels(ctx: Context) -> list[JobLabel]:
    """What people may call the jobs that the actor can see."""
    jobs = select(JobRow.id, JobRow.reference_code, JobRow.title, JobRow.location, JobRow.department)
    visible = jobs.where(ctx.visible(Subject.JOB, JobRow.id, Permission.READ_JOBS))
    return [JobLabel(*row) for row in ctx.session.execute(visible.order_by(JobRow.id))]
