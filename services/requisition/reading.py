import re
from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select

from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.kernel.statements import among
from services.requisition.dto import (
    Jobs,
    JobSummary,
    JobView,
    ListJobs,
    Question,
    Salary,
    ShowJob,
    SubmissionView,
    TermsView,
    WeightedRequirement,
)
from services.requisition.models import ActiveApplication, Job, JobDraft, JobRow, JobVersion, StepRow
from services.requisition.terms import questions, view_terms, weighted_requirements
from services.requisition.turns import Turn, submissions, turn_of, turns, view_submission, was_sent_back

_JOBS = select(JobRow).where(among(JobRow.id))


@query(Permission.READ_JOBS)
def list_jobs(ctx: Context, args: ListJobs) -> Jobs:
    """List jobs, with their status, owner and number of active applicants."""
    jobs = select(JobRow).where(ctx.visible(Subject.JOB, JobRow.id))
    if args.status:
        is_waiting = args.status == "awaiting_approval"
        jobs = jobs.where(JobRow.awaits_approval if is_waiting else JobRow.status_key == args.status)
    # Only recruiters own jobs. Anyone else's jobs are simply the ones that they can see.
    if args.mine and ctx.actor.can(Permission.MANAGE_APPLICATIONS):
        jobs = jobs.where(JobRow.owner_id == ctx.actor.user_id)
    jobs = jobs.where(*map(_mentions, (args.matching or "").split()))
    rows = ctx.all(jobs.order_by(JobRow.status_key == "closed", JobRow.id).offset(args.offset).limit(args.limit))
    waiting = turns(ctx, [row.id for row in rows if row.awaits_approval])
    return Jobs(jobs=_summaries(ctx, rows, waiting), total=ctx.count(jobs), offset=args.offset)


@query(Permission.READ_JOBS)
def show_job(ctx: Context, args: ShowJob) -> JobView:
    """Show a job's details and weighted requirements, and any draft of changes to it."""
    return view_job(ctx, ctx.find(JobRow, args.job).id)


def view_job(ctx: Context, job_id: int) -> JobView:
    row = ctx.get(JobRow, job_id)
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    version = ctx.get(JobVersion, row.current_version_id) if row.current_version_id else None
    turn = turn_of(ctx, job_id) if row.awaits_approval else None
    submission = view_submission(turn.steps, turn) if turn else _sent_back(ctx, job_id, version) if draft else None
    return JobView(
        **dict(_summaries(ctx, [row], {job_id: turn} if turn else {})[0]),
        approved=view_terms(ctx, version) if version else None,
        draft=view_terms(ctx, draft) if draft else None,
        change_reason=version.change_reason if version and not draft else submission.reason if submission else None,
        submission=submission,
    )


def summarise_job(ctx: Context, job_id: int) -> JobSummary:
    return _summaries(ctx, [ctx.get(JobRow, job_id)], turns(ctx, [job_id]))[0]


def find_job(ctx: Context, reference: str) -> JobName:
    return _name(ctx.find(JobRow, reference))


def load_job(ctx: Context, reference: str) -> JobName:
    """For a change that depends on its status or version, which then cannot change meanwhile."""
    ctx.load(Job, reference)
    return find_job(ctx, reference)


def job_names(ctx: Context, ids: Collection[int]) -> dict[int, JobName]:
    return {row.id: _name(row) for row in ctx.all(_JOBS, ids=list(ids))}


def open_jobs(ctx: Context) -> list[JobName]:
    jobs = select(JobRow).where(JobRow.status_key == "open", ctx.visible(Subject.JOB, JobRow.id))
    return [_name(row) for row in ctx.all(jobs.order_by(JobRow.id))]


def require_open(ctx: Context, job_id: int) -> None:
    """Before an application is added, reinstated or hired."""
    if (job := ctx.get(JobRow, job_id)).status_key != "open":
        require_approved(ctx, job_id)
        standing = f"closed, as {job.closed_as}" if job.closed_as else "on hold"
        raise Conflict(f"{_name(job)} is {standing}, so nobody can join it or be hired for it until it is reopened.")


def require_approved(ctx: Context, job_id: int) -> None:
    """Before a CV is received. One for a job that is on hold or closed is kept, and waits in the inbox."""
    if not (job := ctx.get(JobRow, job_id)).current_version_id:
        raise Conflict(f"{_name(job)} is not open yet. It takes applicants once it has been approved.")


def current_version_id(ctx: Context, job_id: int) -> int | None:
    return ctx.session.scalar(select(JobRow.current_version_id).where(JobRow.id == job_id))


def salary_of(ctx: Context, job_id: int) -> Salary | None:
    version = _in_force(ctx, job_id)
    low, high, currency = version.salary_min_amount, version.salary_max_amount, version.salary_currency_code
    return Salary(min=low, max=high, currency=currency) if currency else None


def vacancies_of(ctx: Context, job_id: int) -> int:
    return _in_force(ctx, job_id).vacancies


def terms_of(ctx: Context, version_id: int) -> TermsView:
    return view_terms(ctx, ctx.get(JobVersion, version_id))


def requirements_of(ctx: Context, version_id: int) -> list[WeightedRequirement]:
    return weighted_requirements(ctx, ctx.get(JobVersion, version_id))


def draft_requirements(ctx: Context, job_id: int) -> list[WeightedRequirement] | None:
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    return weighted_requirements(ctx, draft) if draft else None


def questions_of(ctx: Context, version_id: int) -> list[Question]:
    return questions(ctx, ctx.get(JobVersion, version_id))


def _in_force(ctx: Context, job_id: int) -> JobVersion:
    """Of a job that has applicants, and so a version."""
    return ctx.get(JobVersion, current_version_id(ctx, job_id) or 0)


def question_meant(asked: list[Question], words: str | None, job: JobName) -> Question:
    """By its wording, or by words that only it has. "Salary" also finds the one that is about pay."""
    if not asked:
        raise Conflict(f"{job} asks no questions.")
    wanted = set(re.findall(r"\w+", (words or "").casefold()))
    fitting = (
        [each for each in asked if each.wording == words]
        or [each for each in asked if wanted <= set(re.findall(r"\w+", each.wording.casefold()))]
        or [each for each in asked if each.is_about_pay and wanted == {"salary"}]
    )
    if len(fitting) != 1:
        raise Invalid("question", "To which question?", {each.wording: each.wording for each in fitting or asked})
    return fitting[0]


def _mentions(word: str) -> ColumnElement[bool]:
    about = func.concat_ws(" ", JobRow.title, JobRow.location, JobRow.department, JobRow.brand, JobRow.owner)
    return func.strpos(func.app.normalise(about), func.app.normalise(word)) > 0


def _sent_back(ctx: Context, job_id: int, version: JobVersion | None) -> SubmissionView | None:
    since = submissions(
        ctx, StepRow.job_id == job_id, StepRow.submission_id > (version.submission_id if version else 0)
    )
    return next((view_submission(steps) for steps in reversed(since.values()) if was_sent_back(steps)), None)


def _summaries(ctx: Context, rows: list[JobRow], waiting: dict[int, Turn]) -> list[JobSummary]:
    counted = select(ActiveApplication.job_id, func.count()).group_by(ActiveApplication.job_id)
    active = dict(ctx.session.execute(counted.where(ActiveApplication.job_id.in_(row.id for row in rows))).all())
    return [
        JobSummary.model_validate(
            vars(row)
            | {"job": _name(row), "status": row.status_key, "active_applications": active.get(row.id, 0)}
            | {"is_my_turn": row.id in waiting and ctx.actor.user_id in waiting[row.id].takers()}
        )
        for row in rows
    ]


def _name(row: JobRow) -> JobName:
    return JobName(pk=row.id, id=row.public_id, code=row.reference_code, title=row.title)
