"""When a job opens, its recruiter hears if the pools already hold people for it."""

from contextlib import suppress

from sqlalchemy import func, select

from services.identity.service import caller_by_id
from services.kernel.access import ActorKind
from services.kernel.context import Caller, Context
from services.kernel.errors import Refusal
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.requisition.dto import JobStatusChanged
from services.requisition.service import job_names
from services.scoring.service import estimate
from services.talent_pool.finding import POOL_MEMBER, pooled
from services.talent_pool.matching import job_to_fill, may_see_scores, shortlist

_ACTION = "pool.announce"


def queue_rematch(ctx: Context, event: JobStatusChanged) -> None:
    if event.after == "open" and ctx.session.scalar(select(select(POOL_MEMBER).exists())):
        announce_fits.defer(ctx, job_id=event.job_id)


@task("maintenance")
def announce_fits(caller: Caller, job_id: int) -> None:
    with caller.transaction(_ACTION) as ctx:
        job = job_names(ctx, [job_id])[job_id]
        recruiter = ctx.session.scalar(select(func.app.primary_recruiter(job_id)))
    # A recruiter who has left, or lost the job or the right to pools, has nothing to be told.
    with suppress(Refusal):
        if recruiter and (strong := _strong_fits(caller_by_id(caller.runtime, recruiter), job.code)):
            people = "1 person who is a strong fit" if strong == 1 else f"{strong} people who are strong fits"
            text = f"Your talent pools hold {people} for {job}."
            with caller.transaction(_ACTION) as ctx:
                arguments = {"job": job.code, "pooled_only": True}
                notify(ctx, [recruiter], Notice("pool_fits", text, "pool.rematch", arguments, job_id))


def _strong_fits(recruiter: Caller, reference: str) -> int:
    """Counted with their rights, so that the number says nothing that they could not find out."""
    with recruiter.acting_as(ActorKind.SYSTEM).transaction(_ACTION) as ctx:
        ctx = ctx.under(Permission.USE_POOLS)
        job, terms = job_to_fill(ctx, reference)
        if job.status != "open" or not may_see_scores(ctx, job.job.pk):
            return 0
        fits = estimate(ctx, job.job.pk, shortlist(ctx, job, terms, pooled(ctx), None))
        return sum(fit.band == "strong" for fit in fits.values())
