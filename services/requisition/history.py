"""A job's past: its versions, who approved them, and its changes of status."""

from datetime import timedelta
from typing import Literal

from sqlalchemy import select

from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.dto import JobHistory, PastStatus, ShowHistory, TermsAt, VersionView
from services.requisition.models import JobDraft, JobVersion, StatusChangeRow, StepRow
from services.requisition.reading import find_job
from services.requisition.terms import view_terms
from services.requisition.turns import submissions, view_submission, was_sent_back


@query(Permission.READ_PIPELINE)
def job_history(ctx: Context, args: ShowHistory) -> JobHistory:
    """Show a job's versions and who approved them, what differs between two, or the version in force on a day."""
    job = find_job(ctx, args.job)
    rows = ctx.all(select(JobVersion).filter_by(job_id=job.pk).order_by(JobVersion.version_no))
    submitted = submissions(ctx, StepRow.job_id == job.pk)
    versions = [
        VersionView(
            version_no=row.version_no,
            reason=row.change_reason,
            in_force_from=row.created_at,
            in_force_until=following.created_at if following else None,
            submission=view_submission(submitted[row.submission_id]),
        )
        for row, following in zip(rows, [*rows[1:], None], strict=False)
    ]
    statuses = ctx.all(select(StatusChangeRow).filter_by(job_id=job.pk).order_by(StatusChangeRow.valid_from))
    if args.on:
        start, end = (ctx.actor.start_of(args.on + timedelta(days=days)) for days in (0, 1))
        versions = [each for each in versions if each.in_force_from < end and (each.in_force_until or end) > start]
        rows = [row for row in rows if row.created_at < end]
        statuses = [each for each in statuses if each.valid_from < end][-1:]
    earlier, later = _pair(ctx, job, rows, args)
    return JobHistory(
        job=job,
        asked=_asked(args),
        on=args.on,
        versions=versions,
        sent_back=[view_submission(steps) for steps in submitted.values() if was_sent_back(steps) and not args.on],
        statuses=list(map(PastStatus.model_validate, statuses)),
        earlier=_terms_at(ctx, earlier),
        later=_terms_at(ctx, later),
    )


def _asked(args: ShowHistory) -> Literal["everything", "version", "differences", "day"]:
    if args.other_version or args.against_draft:
        return "differences"
    return "day" if args.on else "version" if args.version else "everything"


def _pair(
    ctx: Context, job: JobName, rows: list[JobVersion], args: ShowHistory
) -> tuple[JobVersion | None, JobVersion | JobDraft | None]:
    """What to compare. With no second version named, it is the one before."""
    for name, number in (("version", args.version), ("other_version", args.other_version)):
        if number and number > len(rows):
            latest = f"The latest is version {len(rows)}." if rows else "It has not been approved yet."
            raise Invalid(name, f"{job} has no version {number}. {latest}")
    number = args.version or len(rows)
    if args.against_draft:
        if not (draft := ctx.first(select(JobDraft).filter_by(job_id=job.pk))):
            raise Conflict(f"{job} has no draft: nothing has been changed since version {len(rows)}.")
        return rows[number - 1] if rows else None, draft
    first, second = sorted((number, args.other_version or number - 1))
    return rows[first - 1] if first > 0 else None, rows[second - 1] if rows else None


def _terms_at(ctx: Context, row: JobVersion | JobDraft | None) -> TermsAt | None:
    if row is None:
        return None
    return TermsAt(version_no=row.version_no if isinstance(row, JobVersion) else None, terms=view_terms(ctx, row))
