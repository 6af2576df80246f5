from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from intents.blocks import Action, Row, action
from intents.registry import Drawn, Read, Write
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table, warning
from services.worklist.dto import TaskChange, Tasks, TaskView
from services.worklist.service import complete_task, create_task, list_tasks, reassign_task, restore_task, snooze_task

_MET = {"booked": "has an interview booked", "replied": "replies by mail"}
_KINDS = {None: "open task", "overdue": "overdue task", "done": "finished task", "given": "task"}


def weekday_and_time(instant: datetime, viewer: Viewer) -> str:
    return f"{instant.astimezone(ZoneInfo(viewer.actor.time_zone)):%a} {viewer.time(instant)}"


def task_row(task: TaskView, viewer: Viewer) -> Row:
    about = " · ".join(map(str, filter(None, [task.candidate, task.job])))
    details = [task.code, _standing(task, viewer), about, "" if task.is_mine else f"for {task.assignee}", _source(task)]
    done = action("Done", "task.complete", task=task.code) if task.status == "open" else None
    return Row(cells=[task.title], detail=" · ".join(filter(None, details)), action=done)


def _standing(task: TaskView, viewer: Viewer) -> str:
    if task.done_at and task.done_by:
        return f"done by {task.done_by}, {viewer.time(task.done_at)}"
    if task.status == "not_needed":
        return f"no longer needed, as they have {task.unless}"
    if task.due_at is None:
        return ""
    return f"{'overdue since' if _is_overdue(task) else 'due'} {weekday_and_time(task.due_at, viewer)}"


def _source(task: TaskView) -> str:
    if task.origin != "manual":
        return "set by a rule" if task.origin == "rule" else "from a suggestion"
    return "" if task.created_by == task.assignee else f"from {task.created_by}"


def _is_overdue(task: TaskView) -> bool:
    return task.due_at is not None and task.due_at < datetime.now(UTC)


def _tasks(found: Tasks, viewer: Viewer) -> Drawn:
    tasks, kind = found.tasks, _KINDS[found.show]
    if found.total == 1 and tasks and tasks[0].status != "open":
        kind = _KINDS["done"]
    number = counted(found.total, kind) if found.total else f"No {kind}s"
    yield lead(
        f"{number}{' given to colleagues' * (found.show == 'given')}.{shown_of(len(tasks), found.total, found.offset)}"
    )
    yield table(["Task"], (task_row(task, viewer) for task in tasks))
    yield note("Of a colleague's tasks, you see only those that you gave them or cover.") if found.is_partial else None


def _after_tasks(found: Tasks) -> Iterator[Action]:
    if len(found.tasks) == 1 and (task := found.tasks[0]).status == "open":
        yield action("Snooze a day", "task.snooze", task=task.code)
        yield action("Reassign", "task.reassign", task=task.code)
        yield from () if found.about else _about(task)
    yield action("Add a task", "task.create", candidate=found.about)


def _about(task: TaskView) -> Iterator[Action]:
    if task.candidate:
        yield action("Open their profile", "candidate.show", candidate=task.candidate.code)


def _details(change: TaskChange, viewer: Viewer) -> Drawn:
    task = change.task
    due = weekday_and_time(task.due_at, viewer) if task.due_at and task.status == "open" else None
    yield facts(
        {"Due": due, "For": None if task.is_mine else task.assignee, "Candidate": task.candidate, "Job": task.job}
    )


def _created(change: TaskChange, viewer: Viewer) -> Drawn:
    yield from _details(change, viewer)
    task = change.task
    if task.unless and task.candidate:
        yield note(f"If {task.candidate.name} {_MET[task.unless]} before then, the reminder is dropped.")
    if change.has_unchecked_condition:
        yield warning("I can't check that condition, so the reminder will come either way.")
    if _is_overdue(task):
        yield warning("That time has passed, so it is overdue already.")
    yield None if task.due_at else note("It has no due time, so it stays on the agenda and sends no reminder.")


def _named(change: TaskChange) -> str:
    return f"“{change.task.title}” ({change.task.code})"


def _owner(change: TaskChange) -> str:
    return "you" if change.task.is_mine else change.task.assignee


def _then_list(change: TaskChange) -> list[Action]:
    return [action("My tasks", "task.list")]


Write(
    "task.create",
    create_task,
    undo=restore_task,
    title="Set a task or a reminder",
    example="remind me to check references on Friday",
    ask=lambda new: f"Set {_owner(new)} the task “{new.task.title}”?",
    done=lambda new: f"Task set for {_owner(new)}: {_named(new)}.",
    show=_created,
    next_steps=_then_list,
)
Read("task.list", list_tasks, title="Show tasks", example="my tasks", show=_tasks, next_steps=_after_tasks)
Write(
    "task.complete",
    complete_task,
    undo=restore_task,
    title="Complete a task",
    example="mark the references task done",
    ask=lambda change: f"Mark {_named(change)} as done?",
    done=lambda change: f"Done: {_named(change)}.",
    show=_details,
    next_steps=_then_list,
    preview_when=lambda change: change.is_guess,
)
Write(
    "task.snooze",
    snooze_task,
    undo=restore_task,
    title="Snooze a task",
    example="snooze that until Monday",
    ask=lambda change: f"Snooze {_named(change)}?",
    done=lambda change: f"Snoozed {_named(change)}.",
    show=_details,
    next_steps=_then_list,
    preview_when=lambda change: change.is_guess,
)
Write(
    "task.reassign",
    reassign_task,
    undo=restore_task,
    title="Reassign a task",
    example="give the references task to Jonas",
    ask=lambda change: f"Hand {_named(change)} to {_owner(change)}?",
    done=lambda change: f"{_named(change)} is now with {_owner(change)}.",
    show=_details,
    next_steps=_then_list,
    preview_when=lambda change: change.is_guess,
)
