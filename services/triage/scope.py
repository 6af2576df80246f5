from sqlalchemy import literal, select

from services.kernel.access import Actor, Subject
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.permissions import Permission


def holds(ctx: Context, permission: Permission, job: JobName, actor: Actor | None = None) -> bool:
    actor = actor or ctx.actor
    if actor.can(permission, everywhere=True):
        return True
    return bool(ctx.session.scalar(select(actor.can_on(permission, Subject.JOB, literal(job.pk)))))


def sorts(ctx: Context, job: JobName) -> bool:
    """Whether their yes moves someone on. Anyone else's is an opinion."""
    return holds(ctx, Permission.MANAGE_APPLICATIONS, job)
