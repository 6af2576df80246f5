"""Setting up, listing and stopping the reports that arrive by themselves."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from sqlalchemy import Select, column, select, table

from services.analytics.dto import (
    TITLES,
    Filters,
    RestoreSchedules,
    ScheduleChange,
    ScheduleReport,
    Schedules,
    ScheduleView,
    Weekday,
)
from services.analytics.library import REPORTS
from services.analytics.models import Schedule
from services.analytics.scope import colleague, scope_of
from services.analytics.timing import in_words, next_due
from services.config.service import unit_id
from services.identity.service import caller_by_id, user_id_of
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Nothing, Undone
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound, Unauthenticated
from services.kernel.permissions import Permission

MAX_SCHEDULES = 25
_USER = table("app_user", column("id"), column("name"), column("time_zone"), schema="app")
_DEPARTMENT = table("department", column("id"), column("label"), schema="ref")
_USUAL_PERIOD = {"day": "yesterday", "weekday": "this month", "week": "last week", "month": "last month"}
# These follow applicants through a process that takes weeks, so last week's would show almost nothing.
_OF_A_COHORT = ("funnel", "sources")


@command(Permission.READ_REPORTS)
def schedule_report(ctx: Context, args: ScheduleReport) -> ScheduleChange:
    """Have a report sent regularly, as a notification or a mail, or stop one that is."""
    if args.stop or args.schedule:
        return _stop(ctx, args)
    if args.report is None:
        raise Invalid("report", "Which report?", {name: TITLES[name] for name in REPORTS})
    filters, user_id = _filters(ctx, args), user_id_of(ctx, args.user) if args.user else ctx.actor.user_id
    assert user_id
    zone = _zone_if_allowed(ctx, user_id, filters)
    every, day = _rhythm(args)
    filters = _as_stored(ctx, filters)
    ctx.serialise(f"scheduled reports of {user_id}")
    theirs = ctx.all(select(Schedule).where(Schedule.user_id == user_id, Schedule.next_at.is_not(None)))
    same = [each.id for each in theirs if (each.report, each.filters, each.every) == (args.report, filters, every)]
    replaced = _halt(ctx, ctx.all(_reachable(ctx).where(Schedule.id.in_(same))))
    if len(theirs) - len(replaced) >= MAX_SCHEDULES:
        raise Conflict(f"One person can have at most {MAX_SCHEDULES} scheduled reports. Stop one first.")
    new = Schedule(user_id=user_id, created_by_user_id=ctx.actor.user_id, report=args.report, filters=filters)
    new.every, new.day, new.at, new.sent_by = every, day, args.at, args.by
    new.next_at = next_due(every, day, args.at, zone, datetime.now(UTC))
    ctx.undo_with(RestoreSchedules(live=replaced, stopped=[ctx.add(new).id]))
    return ScheduleChange(schedules=_views(ctx, [new]), is_stopped=False)


@query(Permission.READ_REPORTS)
def list_schedules(ctx: Context, args: Nothing) -> Schedules:
    """List the scheduled reports that you get, and those that you set up for others."""
    return Schedules(schedules=_views(ctx, ctx.all(_reachable(ctx))))


@command(Permission.READ_REPORTS)
def restore_schedules(ctx: Context, args: RestoreSchedules) -> Undone:
    _halt(ctx, [ctx.get(Schedule, id) for id in args.stopped])
    for id in args.live:
        row = ctx.lock(Schedule, id)
        zone = ctx.session.scalars(select(_USER.c.time_zone).where(_USER.c.id == row.user_id)).one()
        row.next_at = next_due(row.every, row.day, row.at, zone, datetime.now(UTC))
    return Undone(summary="The scheduled reports are as they were.")


def period_of(schedule: Schedule) -> str:
    usual = _USUAL_PERIOD.get(schedule.every, "last quarter")
    usual = "the last 90 days" if schedule.report in _OF_A_COHORT and schedule.every != "quarter" else usual
    return str(schedule.filters.get("period") or ("" if {"since", "until"} & schedule.filters.keys() else usual))


def filters_of(ctx: Context, schedule: Schedule) -> dict[str, str]:
    """With its department under the name that it has today."""
    filters = dict(schedule.filters)
    if id := filters.pop("department_id", None):
        filters["department"] = ctx.session.scalar(select(_DEPARTMENT.c.label).filter_by(id=int(id)))
    return filters


def _as_stored(ctx: Context, filters: dict[str, str]) -> dict[str, str]:
    """A department may be renamed, and another be given its name."""
    stored = dict(filters)
    if name := stored.pop("department", None):
        stored["department_id"] = str(unit_id(ctx, "department", name, may_create=False))
    return stored


def _filters(ctx: Context, args: ScheduleReport) -> dict[str, str]:
    """Names are settled now. The period keeps its words, to be read on each day of sending."""
    settled = scope_of(ctx, args).covers.filters
    given = args.model_dump(mode="json", include={"period", "since", "until"}, exclude_none=True)
    return {name: value for name, value in settled.items() if name not in ("since", "until")} | given


def _zone_if_allowed(ctx: Context, user_id: int, filters: dict[str, str]) -> str:
    if user_id == ctx.actor.user_id:
        return ctx.actor.time_zone
    try:
        recipient = caller_by_id(ctx.caller.runtime, user_id)
        scope_of(replace(ctx, caller=recipient), Filters.model_validate(filters))
    except (Forbidden, NotFound, Unauthenticated):
        raise Conflict("That colleague's role does not let them see this report, so I can't send it.") from None
    return recipient.actor.time_zone


def _rhythm(args: ScheduleReport) -> tuple[str, int]:
    every = args.every or ("month" if args.day_of_month else "week")
    if (args.on and every != "week") or (args.day_of_month and every not in ("month", "quarter")):
        options = {"week": "Every week"} if args.on else {"month": "Every month", "quarter": "Every quarter"}
        raise Invalid("every", f"That day does not go with “every {every}”. How often should it come?", options)
    return every, get_args(Weekday).index(args.on) + 1 if args.on else args.day_of_month or 1


def _stop(ctx: Context, args: ScheduleReport) -> ScheduleChange:
    wanted: dict[str, object] = {"public_id": args.schedule, "report": args.report, "every": args.every}
    wanted |= {"user_id": args.user and user_id_of(ctx, args.user)}
    wanted |= {"every": "week", "day": get_args(Weekday).index(args.on) + 1} if args.on else {}
    owner = args.owner and colleague(ctx, "owner", args.owner).email
    named = {name: value.casefold() for name in ("job", "department") if (value := getattr(args, name))}
    found = [
        each
        for each in ctx.all(_reachable(ctx).filter_by(**{name: value for name, value in wanted.items() if value}))
        if all(filters_of(ctx, each).get(name, "").casefold() == value for name, value in named.items())
        and owner in (None, each.filters.get("owner"))
    ]
    if not found:
        raise NotFound("You have no such scheduled report.")
    views = _views(ctx, found)
    ctx.undo_with(RestoreSchedules(live=_halt(ctx, found), stopped=[]))
    return ScheduleChange(schedules=views, is_stopped=True)


def _halt(ctx: Context, schedules: list[Schedule]) -> list[int]:
    for each in schedules:
        ctx.lock(Schedule, each.id).next_at = None
    return [each.id for each in schedules]


def _reachable(ctx: Context) -> Select[Schedule]:
    is_theirs = (Schedule.user_id == ctx.actor.user_id) | (Schedule.created_by_user_id == ctx.actor.user_id)
    return select(Schedule).where(is_theirs, Schedule.next_at.is_not(None)).order_by(Schedule.id)


def _views(ctx: Context, schedules: list[Schedule]) -> list[ScheduleView]:
    staff = select(_USER).where(_USER.c.id.in_({each.user_id for each in schedules}))
    recipients = {user.id: user for user in ctx.session.execute(staff)}
    return [
        ScheduleView(
            id=each.public_id,
            report=each.report,
            what=_what(each, filters_of(ctx, each)),
            when=f"{in_words(each.every, each.day, each.at)} ({recipients[each.user_id].time_zone})",
            by=each.sent_by,
            recipient=recipients[each.user_id].name,
            is_own=each.user_id == ctx.actor.user_id,
            next_at=each.next_at,
        )
        for each in schedules
        if each.next_at
    ]


def _what(schedule: Schedule, filters: dict[str, str]) -> str:
    days = (f"{end} {filters[end]}" for end in ("since", "until") if end in filters)
    jobs = (
        filters.get("job"),
        filters.get("department"),
        f"the jobs of {filters['owner']}" if "owner" in filters else None,
    )
    return f"{TITLES[schedule.report]} report ({', '.join(filter(None, (*jobs, period_of(schedule), *days)))})"
