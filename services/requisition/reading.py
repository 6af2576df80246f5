from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select

from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.requisition.dto import Jobs, JobSummary, JobView, ListJobs, Question, ShowJob, WeightedRequirement
from services.requisition.models import ActiveApplication, JobDraft, JobRow, JobVersion
from services.requisition.terms import questions, view_terms, weighted_requirements


@query(Permission.READ_JOBS)
def list_jobs(ctx: Context, args: ListJobs) -> Jobs:
    """List jobs, with their status, owner and number of active applicants."""
    jobs = select(JobRow).where(ctx.visible(Subject.JOB, JobRow.id))
    if args.status:
        waiting = args.status == "awaiting_approval"
        jobs = jobs.where(JobRow.awaits_approval if waiting else JobRow.status_key == args.status)
    # Only recruiters own jobs. Anyone else's jobs are simply the ones that they can see.
    if args.mine and ctx.actor.can(Permission.MANAGE_APPLICATIONS):
        jobs = jobs.where(JobRow.owner_id == ctx.actor.user_id)
    jobs = jobs.where(*map(_mentions, (args.matching or "").split()))
    rows = ctx.all(jobs.order_by(JobRow.id).offset(args.offset).limit(args.limit))
    return Jobs(jobs=_summaries(ctx, rows), total=ctx.count(jobs), offset=args.offset)


@query(Permission.READ_JOBS)
def show_job(ctx: Context, args: ShowJob) -> JobView:
    """Show a job's details and weighted requirements, and any draft of changes to it."""
    return view_job(ctx, ctx.find(JobRow, args.job).id)


def view_job(ctx: Context, job_id: int) -> JobView:
    row = ctx.get(JobRow, job_id)
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    version = ctx.get(JobVersion, row.current_version_id) if row.current_version_id else None
    latest = draft or version
    return JobView(
        **dict(_summaries(ctx, [row])[0]),
        approved=view_terms(ctx, version) if version else None,
        draft=view_terms(ctx, draft) if draft else None,
        change_reason=latest.change_reason if latest else None,
    )


def find_job(ctx: Context, reference: str) -> JobName:
    return _name(ctx.find(JobRow, reference))


def job_names(ctx: Context, ids: Collection[int]) -> dict[int, JobName]:
    return {row.id: _name(row) for row in ctx.all(select(JobRow).where(JobRow.id.in_(ids)))}


def open_jobs(ctx: Context) -> list[JobName]:
    jobs = select(JobRow).where(JobRow.status_key == "open", ctx.visible(Subject.JOB, JobRow.id))
    return [_name(row) for row in ctx.all(jobs.order_by(JobRow.id))]


def require_open(ctx: Context, job_id: int) -> None:
    if (job := ctx.get(JobRow, job_id)).status_key != "open":
        raise Conflict(f"{_name(job)} is not open yet. It takes applicants once it has been approved.")


def current_version_id(ctx: Context, job_id: int) -> int | None:
    return ctx.session.scalar(select(JobRow.current_version_id).where(JobRow.id == job_id))


def requirements_of(ctx: Context, version_id: int) -> list[WeightedRequirement]:
    return weighted_requirements(ctx, ctx.get(JobVersion, version_id))


def draft_requirements(ctx: Context, job_id: int) -> list[WeightedRequirement] | None:
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    return weighted_requirements(ctx, draft) if draft else None


def questions_of(ctx: Context, version_id: int) -> list[Question]:
    return questions(ctx, ctx.get(JobVersion, version_id))


def _mentions(word: str) -> ColumnElement[bool]:
    about = func.concat_ws(" ", JobRow.title, JobRow.location, JobRow.department, JobRow.brand)
    return func.strpos(func.app.normalise(about), func.app.normalise(word)) > 0


def _summaries(ctx: Context, rows: list[JobRow]) -> list[JobSummary]:
    counted = select(ActiveApplication.job_id, func.count()).group_by(ActiveApplication.job_id)
    active = dict(ctx.session.execute(counted.where(ActiveApplication.job_id.in_(row.id for row in rows))).all())
    return [
        JobSummary.model_validate(
            vars(row) | {"job": _name(row), "status": row.status_key, "active_applications": active.get(row.id, 0)}
        )
        for row in rows
    ]


def _name(row: JobRow) -> JobName:
    return JobName(pk=row.id, id=row.public_id, code=row.reference_code, title=row.title)
