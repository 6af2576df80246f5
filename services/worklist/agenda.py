"""One answer to "what needs me?"."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import text

from services.candidate.service import candidate_names
from services.kernel.access import ActorKind
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS
from services.kernel.permissions import Permission
from services.privacy.dto import CHASE_FROM_DAYS, RequestView
from services.privacy.service import requests_to_handle
from services.requisition.service import find_job
from services.worklist.dto import Agenda, AgendaItem, Section, ShowAgenda, TaskView, Urgency
from services.worklist.finding import tasks_due
from services.worklist.lines import KINDS, SIGNS, Line, item_of, lines_of
from services.worklist.news import news_for
from services.worklist.suggesting import suggestions_from

_OF_A_KIND, _OF_A_BACKLOG = 8, 4
_AHEAD = timedelta(days=7)
_ORDER = {name: place for names in (KINDS, Urgency) for place, name in enumerate(names)}
_UNHEARD = text("""
    SELECT a.candidate_id, a.applied_at FROM app.job_application a
    JOIN app.v_application_owner owner USING (id)
    WHERE a.job_id = :job AND a.status_key = 'active' AND a.applied_at < :since
      AND a.id NOT IN (SELECT * FROM app.in_touch(:since))
      AND (owner.user_id = :me
           OR owner.user_id IN (SELECT absent_user_id FROM app.v_covered_job
                                WHERE (covering_user_id, job_id) = (:me, :job)))
    ORDER BY a.applied_at LIMIT :most
""")


@query(Permission.USE, by_key=True)
def show_agenda(ctx: Context, args: ShowAgenda) -> Agenda:
    """Show what needs you, the most urgent first, and if you ask, what you have missed."""
    agenda = agenda_of(ctx, args)
    if args.only or args.missed or args.since:
        ctx.plan_afresh()
    if args.only == "unheard" and args.job and agenda.items:
        _name_the_unheard(ctx, agenda)
    if args.missed or args.since:
        agenda.news = news_for(ctx, args.since, args.job)
    return agenda


def agenda_of(ctx: Context, args: ShowAgenda) -> Agenda:
    now = datetime.now(UTC)
    day_ends = ctx.actor.start_of(now.astimezone(ZoneInfo(ctx.actor.time_zone)).date() + timedelta(days=1))
    job = find_job(ctx.under(Permission.READ_JOBS), args.job) if args.job else None
    suggests = args.suggest and not args.only and ctx.actor.kind is not ActorKind.SYSTEM
    lines = lines_of(ctx, job, with_signs=suggests, most=MAX_ROWS if args.only else _OF_A_KIND)
    wanted = [line for line in lines if line.kind in KINDS and args.only in (None, KINDS[line.kind].section)]
    items = [item_of(ctx, line, now, day_ends) for line in wanted if args.only or _has_room(line)]
    totals: Counter[Section] = Counter()
    for kind, number in {line.kind: line.of_its_kind for line in wanted}.items():
        totals[KINDS[kind].section] += number
    if args.only in (None, "tasks"):
        due, totals["tasks"] = tasks_due(ctx, _AHEAD, job, MAX_ROWS if args.only else _OF_A_KIND)
        items += [_task_item(task, now, day_ends) for task in due]
    if args.only in (None, "privacy") and not job:
        requests = requests_to_handle(ctx)
        items += [_request_item(ctx, each) for each in requests[: MAX_ROWS if args.only else _OF_A_KIND]]
        totals["privacy"] = len(requests)
    items.sort(key=_place)
    return Agenda(
        items=items,
        more=totals - Counter(item.section for item in items),
        suggestions=suggestions_from(ctx, [line for line in lines if line.kind in SIGNS], now),
        only=args.only,
    )


def _has_room(line: Line) -> bool:
    return KINDS[line.kind].urgency is not Urgency.BACKLOG or line.place <= _OF_A_BACKLOG


def _task_item(task: TaskView, now: datetime, day_ends: datetime) -> AgendaItem:
    if task.due_at is None:
        urgency = Urgency.BACKLOG
    else:
        urgency = Urgency.URGENT if task.due_at < now else Urgency.TODAY if task.due_at < day_ends else Urgency.COMING
    return AgendaItem(
        kind="task",
        section="tasks",
        urgency=urgency,
        job=task.job,
        candidate=task.candidate,
        number=1,
        at=task.due_at,
        label=None,
        covering_for=None if task.is_mine else task.assignee,
        task=task,
    )


def _request_item(ctx: Context, request: RequestView) -> AgendaItem:
    urgency = Urgency.URGENT if request.days_left <= CHASE_FROM_DAYS else Urgency.BACKLOG
    return AgendaItem(
        kind="privacy_request",
        section="privacy",
        urgency=urgency,
        job=None,
        candidate=request.candidate,
        number=1,
        at=ctx.actor.start_of(request.due_on),
        label=request.kind,
    )


def _place(item: AgendaItem) -> tuple[float, ...]:
    """What is still to come is in order of time."""
    at = item.at.timestamp() if item.at else float("inf")
    if item.urgency is Urgency.COMING:
        return _ORDER[item.urgency], at
    return _ORDER[item.urgency], _ORDER[item.kind], -item.number, at


def _name_the_unheard(ctx: Context, agenda: Agenda) -> None:
    """One job's count becomes the people behind it, the longest waiting first."""
    line, total = agenda.items[0], sum(item.number for item in agenda.items)
    assert line.job
    assert line.limit_days
    since = datetime.now(UTC) - timedelta(days=line.limit_days)
    wanted = {"job": line.job.pk, "since": since, "me": ctx.actor.user_id, "most": MAX_ROWS}
    applied = {row.candidate_id: row.applied_at for row in ctx.session.execute(_UNHEARD, wanted)}
    people = candidate_names(ctx, applied)
    one_of_them = {"number": 1, "covering_for": None}
    agenda.items = [
        line.model_copy(update=one_of_them | {"candidate": people[id], "at": at})
        for id, at in applied.items()
        if id in people
    ]
    agenda.more = {"unheard": total - len(agenda.items)} if total > len(agenda.items) else {}
