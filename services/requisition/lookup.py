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
    """What people may call the jobs that the actor can see. A closed job gives up its title to one that is not."""
    jobs = select(JobRow.id, JobRow.reference_code, JobRow.title, JobRow.location, JobRow.department)
    visible = jobs.add_columns(JobRow.closed_as).where(ctx.visible(Subject.JOB, JobRow.id, Permission.READ_JOBS))
    rows = ctx.session.execute(visible.order_by(JobRow.id)).all()
    taken = {row.title.casefold() for row in rows if not row.closed_as}
    return [JobLabel(*row[:-1]) for row in rows if not row.closed_as or row.title.casefold() not in taken]
