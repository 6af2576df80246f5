"""How much each recruiter has, and what nobody is looking after."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import column, select, table, text

from services.assignment.dto import Colleague, Duty, Load, Orphan, ShowWorkload, Workload
from services.assignment.people import Reach, colleagues, recruiter_ids
from services.identity.service import user_id_of
from services.kernel.access import Actor, Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Forbidden
from services.kernel.permissions import Permission, Role
from services.requisition.service import job_names

_WINDOW = timedelta(days=30)
_JOB = table("v_job", column("id"), schema="app")
_COUNTS = text("SELECT * FROM app.workload(CAST(:jobs AS bigint[]), :start, :end)")

Counts = dict[str, Counter[tuple[int, int | None]]]
"""By measure, and then by job and person."""


@query(Permission.SEE_WORKLOAD)
def show_workload(ctx: Context, args: ShowWorkload) -> Workload:
    """Show how many jobs and applicants recruiters have, and which jobs nobody is looking after."""
    actor = ctx.actor
    until = args.until or max(filter(None, (args.since, actor.today)))
    since = args.since or until - _WINDOW + timedelta(days=1)
    # A recruiter's role shows them only their own load. Any other shows everyone's, within its scope.
    overseer = replace(actor, grants=tuple(grant for grant in actor.grants if grant.role is not Role.RECRUITER))
    only = user_id_of(ctx, args.user) if args.user else None
    if not overseer.can(Permission.SEE_WORKLOAD):
        if only not in (None, actor.user_id):
            raise Forbidden("Your role lets you see only your own workload.")
        only = actor.user_id
    visible, overseen = _jobs_of(ctx, actor), _jobs_of(ctx, overseer)

    counts: Counts = defaultdict(Counter)
    window = {"start": actor.start_of(since), "end": actor.start_of(until + timedelta(days=1))}
    for measure, job_id, user_id, count in ctx.session.execute(_COUNTS, {"jobs": sorted(visible), **window}):
        if (job_id in overseen or user_id == actor.user_id) and only in (None, user_id):
            counts[measure][job_id, user_id] += count
    user_ids = {user_id for counted in counts.values() for _, user_id in +counted} | {only}
    if not only and overseer.can(Permission.SEE_WORKLOAD, everywhere=True):
        user_ids |= recruiter_ids(ctx)
    people = colleagues(ctx, user_ids)
    jobs = job_names(ctx, {job_id for job_id, _ in counts["jobs"] + counts["active"]})
    return Workload(
        since=since, until=until, loads=_loads(counts, people, jobs), orphans=_orphans(ctx, counts, people, jobs)
    )


def _jobs_of(ctx: Context, actor: Actor) -> set[int]:
    return set(
        ctx.session.scalars(select(_JOB.c.id).where(actor.can_on(Permission.SEE_WORKLOAD, Subject.JOB, _JOB.c.id)))
    )


def _loads(counts: Counts, people: dict[int, Colleague], jobs: dict[int, JobName]) -> list[Load]:
    loads = {id: Load(user=person) for id, person in people.items()}
    for measure, counted in counts.items():
        for (job_id, user_id), count in sorted(counted.items(), key=lambda item: item[0][0]):
            if (load := loads.get(user_id or 0)) is None:
                continue
            if measure == "jobs":
                load.jobs.append(jobs[job_id])
            else:
                setattr(load, measure, getattr(load, measure) + count)
    return sorted(loads.values(), key=lambda load: (-load.active, -len(load.jobs), load.user.name))


def _orphans(ctx: Context, counts: Counts, people: dict[int, Colleague], jobs: dict[int, JobName]) -> list[Orphan]:
    reach = Reach(ctx, people, jobs)
    return [
        Orphan(
            job=jobs[job_id],
            owner=people.get(user_id or 0),
            active=counts["active"][job_id, user_id],
            is_whole_job=(job_id, user_id) in counts["jobs"],
        )
        for job_id, user_id in sorted(counts["jobs"] + counts["active"], key=lambda key: key[0])
        if not user_id or not reach.allows(user_id, job_id, Duty.PRIMARY_RECRUITER)
    ]
