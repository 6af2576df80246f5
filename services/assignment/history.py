from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from services.application.dto import OneApplication
from services.application.service import find_application
from services.assignment.dto import Assignments, Duty, ShowAssignments, Tenure
from services.assignment.models import ApplicationOwner, AssignmentRow
from services.assignment.people import Reach, colleagues
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.requisition.service import find_job

_FOR_EVER = datetime.max.replace(tzinfo=UTC)


@query(Permission.READ_PIPELINE)
def show_assignments(ctx: Context, args: ShowAssignments) -> Assignments:
    """Show who owns and who has owned a job or an application, now or on a given day."""
    found = find_application(ctx, OneApplication(candidate=args.candidate, job=args.job)) if args.candidate else None
    if found:
        job = found.job
    elif args.job:
        job = find_job(ctx, args.job)
    else:
        raise Invalid("job", "Of which job?")
    tenures = _tenures(ctx, job.pk, None)
    if found:
        own = _tenures(ctx, job.pk, found.pk)
        tenures = [*own, *_through_job(tenures, own, found.applied_at)]
    if args.since:
        tenures = [each for each in tenures if (each.valid_to or _FOR_EVER) > ctx.actor.start_of(args.since)]
    if args.until:
        tenures = [each for each in tenures if each.valid_from < ctx.actor.start_of(args.until + timedelta(days=1))]
    tenures.sort(key=lambda each: each.valid_from, reverse=True)
    return Assignments(
        job=job, candidate=found and found.candidate, since=args.since, until=args.until, tenures=tenures
    )


def owners_of(ctx: Context, job_id: int, application_ids: Collection[int] = ()) -> dict[int, list[int]]:
    """By user, which of these applications they own. The job's primary recruiter is there even with none."""
    primary = ctx.session.scalar(select(func.app.primary_recruiter(job_id)))
    owned = select(ApplicationOwner.user_id, func.array_agg(ApplicationOwner.id)).group_by(ApplicationOwner.user_id)
    rows = ctx.session.execute(owned.filter_by(job_id=job_id).where(ApplicationOwner.id.in_(application_ids)))
    return {user_id: sorted(ids) for user_id, ids in [(primary, []), *rows] if user_id}


def _tenures(ctx: Context, job_id: int, application_id: int | None) -> list[Tenure]:
    theirs = select(AssignmentRow).filter_by(job_id=job_id, job_application_id=application_id)
    rows = ctx.all(theirs.order_by(AssignmentRow.valid_from))
    people = colleagues(ctx, {row.user_id for row in rows})
    reach = Reach(ctx, people, [job_id])
    return [
        Tenure(
            user=people[row.user_id],
            role=Duty(row.role_key),
            valid_from=row.valid_from,
            valid_to=row.valid_to,
            is_orphaned=not row.valid_to and not reach.allows(row.user_id, job_id, Duty(row.role_key)),
            assigned_by=row.assigned_by,
            reason=row.reason,
        )
        for row in rows
    ]


def _through_job(of_job: list[Tenure], own: list[Tenure], applied_at: datetime) -> Iterator[Tenure]:
    """The job's owners, for the times when the application had no owner of its own."""
    owned = [each for each in own if each.role is Duty.PRIMARY_RECRUITER]
    starts = [applied_at, *(each.valid_to or _FOR_EVER for each in owned)]
    ends = [*(each.valid_from for each in owned), _FOR_EVER]
    for tenure in (each for each in of_job if each.role is Duty.PRIMARY_RECRUITER):
        for gap_start, gap_end in zip(starts, ends, strict=True):
            start, end = max(gap_start, tenure.valid_from), min(gap_end, tenure.valid_to or _FOR_EVER)
            if start < end:
                is_current = end == _FOR_EVER
                span = {"valid_from": start, "valid_to": None if is_current else end}
                yield tenure.model_copy(
                    update=span | {"is_through_job": True, "is_orphaned": tenure.is_orphaned and is_current}
                )
