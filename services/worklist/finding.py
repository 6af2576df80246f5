"""Which tasks someone may see, and which one they mean."""

import re
from datetime import timedelta

from sqlalchemy import ColumnElement, Interval, Select, bindparam, column, func, select, table

from services.candidate.service import candidate_names, find_candidate
from services.identity.service import user_id_of
from services.kernel.access import Actor, Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS, JobName
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.kernel.statements import among_if_given, built_once
from services.requisition.service import find_job, job_names
from services.worklist.dto import ListTasks, PickTask, Tasks, TaskView
from services.worklist.models import TaskRow

_COVER = table("v_cover", column("absent_user_id"), column("covering_user_id"), schema="app")
_CODE = re.compile(r"(?:task)?[- #]*(\d{1,12})", re.IGNORECASE)
_IS_OPEN = TaskRow.done_at.is_(None) & (TaskRow.status == "open")
_SOONEST = (TaskRow.due_at.asc().nulls_last(), TaskRow.id)
_MOST_OPTIONS = 8
_STILL_IN_MIND = timedelta(hours=1)


@query(Permission.USE)
def list_tasks(ctx: Context, args: ListTasks) -> Tasks:
    """List your tasks and reminders, the soonest first."""
    tasks = _narrowed(ctx, args)
    whose = user_id_of(ctx, args.user) if args.user else ctx.actor.user_id
    if args.user:
        tasks = tasks.where(TaskRow.user_id == whose)
    if args.show == "given":
        tasks = tasks.where(TaskRow.created_by_user_id == ctx.actor.user_id, TaskRow.user_id != ctx.actor.user_id)
    elif not (args.user or _code_in(args)):
        tasks = tasks.where(_is_theirs(ctx.actor))
    if args.show == "done":
        tasks = tasks.where(~_IS_OPEN)
    elif args.show != "given" and not _code_in(args):
        tasks = tasks.where(_IS_OPEN, *[TaskRow.due_at < func.now()] * (args.show == "overdue"))
    if args.due_by:
        tasks = tasks.where(TaskRow.due_at < ctx.actor.start_of(args.due_by + timedelta(days=1)))
    page = tasks.order_by(TaskRow.done_at.desc().nulls_first(), *_SOONEST).offset(args.offset).limit(args.limit)
    return Tasks(
        tasks=views_of(ctx, ctx.all(page)),
        total=ctx.count(tasks),
        offset=args.offset,
        show=args.show,
        about=args.candidate,
        is_partial=whose != ctx.actor.user_id and not ctx.actor.can(Permission.ASSIGN, everywhere=True),
    )


def the_task_meant(ctx: Context, args: PickTask) -> tuple[TaskRow, bool]:
    """An open one, and whether it is a guess. Their own come before those that they gave to others."""
    tasks = _narrowed(ctx, args).order_by(*_SOONEST).limit(MAX_ROWS)
    if code := _code_in(args):
        if (row := ctx.first(tasks)) is None:
            raise NotFound(f"I can't find the task {code}.")
        if row.status != "open":
            raise Conflict(f"{code} is {'already done' if row.done_by else 'no longer needed'}.")
        return row, False
    given = TaskRow.created_by_user_id == ctx.actor.user_id
    rows = ctx.all(tasks.where(_IS_OPEN, _is_theirs(ctx.actor))) or ctx.all(tasks.where(_IS_OPEN, given))
    if len(rows) == 1:
        return rows[0], False
    is_named = bool(args.task or args.candidate or args.job)
    if rows and not is_named:
        latest = max(rows, key=lambda row: row.came_up_at)
        if latest.came_up_at > ctx.session.scalars(select(func.now())).one() - _STILL_IN_MIND:
            return latest, True
    question = "Which task?" if rows else "None of your open tasks fits that. Is it one of these?"
    if not rows and args.task:
        rows = ctx.all(_narrowed(ctx, args.model_copy(update={"task": None})).where(_IS_OPEN, _is_theirs(ctx.actor)))
    if not rows:
        raise Conflict(f"You have no open task{' like that' * is_named}.")
    raise Invalid("task", question, {each.code: _label(each) for each in views_of(ctx, rows[:_MOST_OPTIONS])})


def tasks_due(ctx: Context, within: timedelta, job: JobName | None, most: int) -> tuple[list[TaskView], int]:
    """The soonest, with those that have no due time, and how many there are."""
    rows = ctx.session.execute(
        _due(ctx.actor), {"within": within, "jobs": [job.pk] if job else None, "most": most}
    ).all()
    return views_of(ctx, [row for row, _ in rows]), rows[0][1] if rows else 0


def views_of(ctx: Context, rows: list[TaskRow]) -> list[TaskView]:
    candidate_ids = {row.candidate_id for row in rows if row.candidate_id}
    job_ids = {row.job_id for row in rows if row.job_id}
    people = candidate_names(ctx, candidate_ids) if candidate_ids else {}
    jobs = job_names(ctx, job_ids) if job_ids else {}
    return [
        TaskView.model_validate(
            vars(row)
            | {
                "candidate": people.get(row.candidate_id or 0),
                "job": jobs.get(row.job_id or 0),
                "is_mine": row.user_id == ctx.actor.user_id,
            }
        )
        for row in rows
    ]


@built_once
def _due(actor: Actor) -> Select[TaskRow, int]:
    is_due = TaskRow.due_at.is_(None) | (TaskRow.due_at < func.now() + bindparam("within", type_=Interval))
    due = select(TaskRow, func.count().over()).where(_IS_OPEN, is_due, among_if_given(TaskRow.job_id, "jobs"))
    return due.where(_is_theirs(actor), _may_know(actor)).order_by(*_SOONEST).limit(bindparam("most"))


def _narrowed(ctx: Context, args: PickTask) -> Select[TaskRow]:
    tasks = select(TaskRow).where(_may_know(ctx.actor))
    if not ctx.actor.can(Permission.ASSIGN, everywhere=True):
        tasks = tasks.where(_is_theirs(ctx.actor) | (TaskRow.created_by_user_id == ctx.actor.user_id))
    if args.candidate:
        person = find_candidate(ctx.under(Permission.READ_CANDIDATES), args.candidate)
        names_them = TaskRow.candidate_id.is_(None) & TaskRow.title.icontains(person.name.split()[0], autoescape=True)
        tasks = tasks.where((TaskRow.candidate_id == person.pk) | names_them)
    if args.job:
        is_on_job = TaskRow.job_id == find_job(ctx.under(Permission.READ_JOBS), args.job).pk
        tasks = tasks.where(is_on_job | TaskRow.job_id.is_(None) if args.candidate else is_on_job)
    if code := _code_in(args):
        return tasks.where(TaskRow.code == code)
    if args.task:
        # By their stems, so that "called" finds "call".
        has_stems = func.to_tsvector("english", TaskRow.title).bool_op("@@")(func.plainto_tsquery("english", args.task))
        tasks = tasks.where(has_stems | TaskRow.title.icontains(args.task, autoescape=True))
    return tasks


def _is_theirs(actor: Actor) -> ColumnElement[bool]:
    covered = select(_COVER.c.absent_user_id).where(_COVER.c.covering_user_id == actor.user_id)
    return TaskRow.user_id == func.any(func.array_append(func.array(covered.scalar_subquery()), actor.user_id))


def _may_know(actor: Actor) -> ColumnElement[bool]:
    """A task goes out of sight with the candidate or the job that it is about."""
    sees_candidate = actor.can_on(Permission.READ_CANDIDATES, Subject.CANDIDATE, TaskRow.candidate_id)
    sees_job = actor.can_on(Permission.READ_JOBS, Subject.JOB, TaskRow.job_id)
    return (TaskRow.candidate_id.is_(None) | sees_candidate) & (TaskRow.job_id.is_(None) | sees_job)


def _code_in(args: PickTask) -> str | None:
    found = _CODE.fullmatch(args.task or "")
    return f"TASK-{found[1]}" if found else None


def _label(task: TaskView) -> str:
    return " · ".join(map(str, filter(None, [f"{task.title} ({task.code})", task.candidate])))
