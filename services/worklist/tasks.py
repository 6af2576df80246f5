"""Setting, completing, handing on and putting off a task, and telling people when one is due."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import column, func, literal, select, table

from services.candidate.service import find_candidate
from services.identity.service import caller_by_id, user_id_of
from services.kernel.access import Actor, Subject
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import CandidateName, JobName, Undone
from services.kernel.errors import Conflict, Invalid, Unauthenticated
from services.kernel.permissions import Permission
from services.kernel.queue import task as background
from services.notifications.dto import Kind, Notice
from services.notifications.service import notify, withdraw
from services.requisition.service import find_job
from services.worklist.conditions import condition_in, has_condition
from services.worklist.dto import CreateTask, PickTask, ReassignTask, RestoreTask, SnoozeTask, TaskChange
from services.worklist.finding import the_task_meant, views_of
from services.worklist.models import Task, TaskRow

_RUN = table("run", column("id"), column("public_id"), column("user_id"), column("capability_key"), schema="ai")
_HOURS_OF_A_DAY = (time(9), time(17), time(23, 59))
_KINDS: tuple[Kind, ...] = ("task_assigned", "task_due")
_MOST_AT_ONCE = 500


@command(Permission.USE)
def create_task(ctx: Context, args: CreateTask) -> TaskChange:
    """Set a task or a reminder, for yourself or a colleague. Its words are only kept, never carried out."""
    person = find_candidate(ctx.under(Permission.READ_CANDIDATES), args.candidate) if args.candidate else None
    job = find_job(ctx.under(Permission.READ_JOBS), args.job) if args.job else None
    assignee = _assignee(ctx, args.user, person, job)
    condition = condition_in(args.title, person.name) if person else None
    if condition and not args.due:
        raise Invalid("due", f"When should I check whether they have {condition}?")
    task = ctx.add(
        Task(
            title=args.title,
            user_id=assignee.user_id,
            candidate_id=person and person.pk,
            job_id=job and job.pk,
            due_at=args.due and _instant(ctx.actor, args.due),
            unless=condition,
            created_by_user_id=ctx.actor.user_id,
            ai_run_id=_suggesting_run(ctx, args),
        )
    )
    tell_of(ctx, task, "task_assigned", f"{ctx.actor.name} gave you a task")
    ctx.undo_with(RestoreTask(id=task.id, is_deleted=True))
    return _change(ctx, task, has_unchecked_condition=has_condition(args.title) and not task.unless)


@command(Permission.USE)
def complete_task(ctx: Context, args: PickTask) -> TaskChange:
    """Mark a task as done."""
    task, is_guess = _load(ctx, args)
    task.done_at, task.done_by_user_id = datetime.now(UTC), ctx.actor.user_id
    return _change(ctx, task, is_guess=is_guess)


@command(Permission.USE)
def snooze_task(ctx: Context, args: SnoozeTask) -> TaskChange:
    """Put a task off until another time. With none given, it is the morning after it was due, or tomorrow's."""
    task, is_guess = _load(ctx, args)
    now = datetime.now(UTC)
    due = max(now, task.due_at or now).astimezone(ZoneInfo(ctx.actor.time_zone))
    next_day = datetime.combine(due.date() + timedelta(days=1), time.min)
    until = _instant(ctx.actor, args.until or (due + timedelta(hours=args.hours) if args.hours else next_day))
    if until <= now:
        raise Invalid("until", "That time has passed. When should it come up again?")
    task.due_at, task.came_up_at, task.told_at = until, now, None
    return _change(ctx, task, is_guess=is_guess)


@command(Permission.USE)
def reassign_task(ctx: Context, args: ReassignTask) -> TaskChange:
    """Hand an open task to a colleague, or take it yourself. Its words and its due time stay."""
    task, is_guess = _load(ctx, args)
    before = _change(ctx, task).task
    assignee = _assignee(ctx, args.user, before.candidate, before.job)
    if assignee.user_id == task.user_id:
        raise Conflict(f"{task.code} is already with {assignee.name}.")
    assert assignee.user_id
    task.user_id, task.came_up_at, task.told_at = assignee.user_id, datetime.now(UTC), None
    tell_of(ctx, task, "task_assigned", f"{ctx.actor.name} gave you a task")
    return _change(ctx, task, is_guess=is_guess)


@command(Permission.USE)
def restore_task(ctx: Context, args: RestoreTask) -> Undone:
    task = ctx.lock(Task, args.id)
    if args.is_deleted:
        task.deleted_at = datetime.now(UTC)
        _withdraw_notices(ctx, task)
        return Undone(summary=f"{task.code} is gone.")
    task.due_at, task.told_at, task.done_at, task.done_by_user_id = args.due_at, args.told_at, None, None
    if args.user_id and args.user_id != task.user_id:
        _withdraw_notices(ctx, task)
        task.user_id = args.user_id
        return Undone(summary=f"{task.code} is back with {_change(ctx, task).task.assignee}.")
    return Undone(summary=f"{task.code} is open, and due as it was.")


@background("maintenance", cron="* * * * *")
def tell_of_due_tasks(caller: Caller) -> None:
    """Once for each due time. A reminder whose condition has been met ends without a word."""
    with caller.transaction("task.sweep") as ctx:
        due = select(Task).filter_by(told_at=None, done_at=None, deleted_at=None).where(Task.due_at <= func.now())
        for task in ctx.all(due.order_by(Task.due_at).limit(_MOST_AT_ONCE).with_for_update(skip_locked=True)):
            if task.unless and ctx.get(TaskRow, task.id).status != "open":
                task.done_at = datetime.now(UTC)
            else:
                task.told_at = task.came_up_at = datetime.now(UTC)
                tell_of(ctx, task, "task_due", "A task is due")


def tell_of(ctx: Context, task: Task, kind: Kind, news: str) -> None:
    """Its words may name a candidate, so the notice holds only its code."""
    notice = Notice(kind, f"{news} ({task.code}).", "task.list", {"task": task.code}, task.job_id, about=task.code)
    notify(ctx, [task.user_id], notice)


def _assignee(ctx: Context, email: str | None, person: CandidateName | None, job: JobName | None) -> Actor:
    if email is None or email.lower() == ctx.actor.email:
        return ctx.actor
    try:
        assignee = caller_by_id(ctx.caller.runtime, user_id_of(ctx, email)).actor
    except Unauthenticated:
        raise Conflict(f"{email} has no access to TalentFlow, so cannot be given a task.") from None
    about = ((person, Permission.READ_CANDIDATES, Subject.CANDIDATE), (job, Permission.READ_JOBS, Subject.JOB))
    for record, permission, subject in about:
        if record and not ctx.session.scalar(select(assignee.can_on(permission, subject, literal(record.pk)))):
            raise Conflict(f"{assignee.name} may not see {record}, so cannot be given a task about that {subject}.")
    return assignee


def _instant(actor: Actor, due: datetime) -> datetime:
    """A day alone is its morning or, once that has passed, its afternoon or its end."""
    if due.tzinfo:
        return due
    hours = _HOURS_OF_A_DAY if due.time() == time.min else (due.time(),)
    instants = [datetime.combine(due.date(), hour, ZoneInfo(actor.time_zone)) for hour in hours]
    return next((each for each in instants if each > datetime.now(UTC)), instants[0])


def _suggesting_run(ctx: Context, args: CreateTask) -> int | None:
    if args.suggestion is None:
        return None
    theirs = select(_RUN.c.id).filter_by(
        public_id=args.suggestion, user_id=ctx.actor.user_id, capability_key="next_step"
    )
    if (run_id := ctx.session.scalar(theirs)) is None:
        raise Invalid("suggestion", "That is no suggestion that was made to you.")
    return int(run_id)


def _load(ctx: Context, args: PickTask) -> tuple[Task, bool]:
    row, is_guess = the_task_meant(ctx, args)
    task = ctx.lock(Task, row.id)
    if task.done_at:
        raise Conflict(f"{task.code} is already done.")
    ctx.undo_with(RestoreTask(id=task.id, user_id=task.user_id, due_at=task.due_at, told_at=task.told_at))
    _withdraw_notices(ctx, task)
    return task, is_guess


def _withdraw_notices(ctx: Context, task: Task) -> None:
    for kind in _KINDS:
        withdraw(ctx, kind, task.job_id, task.code)


def _change(ctx: Context, task: Task, **flags: bool) -> TaskChange:
    ctx.session.flush()
    return TaskChange(task=views_of(ctx, [ctx.get(TaskRow, task.id)])[0], **flags)
