"""Finding a time, booking it and moving it."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeVar

from services.application.dto import OneApplication
from services.application.service import find_application
from services.interview.booking import book, hold_diaries, locked, move, plan_of
from services.interview.calendar.free_busy import busy_in_outlook, calendar_in_use
from services.interview.choosing import IS_UPCOMING, interviews_named, one_booking
from services.interview.clocks import minutes, the_instant, told, wall_of
from services.interview.dto import (
    Booking,
    CheckedFindSlots,
    CheckedReschedule,
    CheckedSchedule,
    FindSlots,
    Format,
    InterviewView,
    OpenSlot,
    OpenSlots,
    Outside,
    Reschedule,
    Schedule,
    Window,
    moment,
)
from services.interview.models import InterviewRow
from services.interview.planning import plan_for, plan_with, require_able, zone_meant
from services.interview.reading import view_interviews
from services.interview.receipts import booking_of
from services.interview.timing import Wish, settle, spread, unread_calendars
from services.kernel.command import command, query
from services.kernel.context import Caller, Context
from services.kernel.dto import Input
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.requisition.service import find_job

Args = TypeVar("Args", bound=Input)


@query(Permission.SCHEDULE)
def find_slots(ctx: Context, args: CheckedFindSlots) -> OpenSlots:
    """Find times when a panel is free, for one interview or a loop of several."""
    wish = _wish_to_find(ctx, args)
    timetable = wish.timetable(ctx, args.outside)
    starts, plan = wish.open_starts(timetable), wish.plan
    application = plan.application_id and find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))
    return OpenSlots(
        candidate=application.candidate if application else None,
        job=application.job if application else None,
        asked=Format.model_validate(args.model_dump(include=set(Format.model_fields), exclude_defaults=True)),
        candidate_time_zone=plan.candidate_time_zone if application else None,
        minutes=plan.minutes,
        first_day=wish.days[0],
        last_day=wish.days[1],
        time_zone=wish.zone,
        slots=[
            OpenSlot(starts_at=start, ends_at=start + minutes(plan.minutes))
            for start in spread(starts, wish.zone, args.most)
        ],
        open_count=len(starts),
        diaries=list(timetable.diaries.values()),
        warnings=unread_calendars(timetable, args.outside),
    )


@command(Permission.SCHEDULE)
def schedule_interview(ctx: Context, args: CheckedSchedule) -> Booking:
    """Book an interview or a loop of several, and invite the candidate and the panel."""
    wish, application = _wish_to_book(ctx, args), find_application(ctx, args)
    hold_diaries(ctx, wish.plan.user_ids)
    what = f"the interview of {application.candidate}"
    start, warnings = settle(ctx, wish, args.outside, what=what, anyway=args.anyway)
    # The panel and the day may have been left to defaults, which can change before it is confirmed.
    ctx.versions.require_as_previewed("booking", {"plan": wish.plan.model_dump_json(), "start": start.isoformat()})
    return booking_of(ctx, book(ctx, wish.plan, start, wish.zone), warnings=warnings)


@command(Permission.SCHEDULE)
def reschedule_interview(ctx: Context, args: CheckedReschedule) -> Booking:
    """Move an interview or a loop to another time, or change its length. One that was missed is booked again."""
    wish = _wish_to_move(ctx, args)
    [first] = view_interviews(ctx, wish.moving[:1])
    is_missed = first.status == "no_show"
    hold_diaries(ctx, wish.plan.user_ids)
    if not is_missed:
        locked(ctx, wish.moving)
    what = f"the interview of {first.candidate}"
    start, warnings = settle(ctx, wish, args.outside, what=what, anyway=args.anyway)
    if is_missed:
        return booking_of(ctx, book(ctx, wish.plan, start, wish.zone), moved_from=first.starts_at, warnings=warnings)
    if start == first.starts_at and args.minutes in (None, first.minutes):
        raise Conflict(f"The interview of {first.candidate} is already on {told(start, wish.zone)}.")
    move(ctx, wish.moving, start, wish.zone, length=args.minutes)
    return booking_of(ctx, wish.moving, moved_from=first.starts_at, warnings=warnings)


def check_to_find(caller: Caller, args: FindSlots) -> CheckedFindSlots:
    return CheckedFindSlots.model_validate(with_outside(caller, args, _wish_to_find))


def check_to_book(caller: Caller, args: Schedule) -> CheckedSchedule:
    return CheckedSchedule.model_validate(with_outside(caller, args, _wish_to_book))


def check_to_move(caller: Caller, args: Reschedule) -> CheckedReschedule:
    return CheckedReschedule.model_validate(with_outside(caller, args, _wish_to_move))


def with_outside(caller: Caller, args: Args, wish_of: Callable[[Context, Args], Wish]) -> dict[str, object]:
    """The arguments, with what Outlook says of the people and the days that they are about."""
    given: dict[str, object] = args.model_dump(exclude_unset=True)
    if not calendar_in_use(caller.runtime):
        return given
    with caller.transaction("interview.check") as ctx:
        wish = wish_of(ctx.under(Permission.SCHEDULE), args)
    busy = busy_in_outlook(caller, wish.plan.user_ids, *wish.period)
    return given | {"outside": Outside(busy=busy.spans, unread=busy.unknown)}


def _wish_to_find(ctx: Context, args: FindSlots) -> Wish:
    application = args.candidate and find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))
    if args.job and not application:
        find_job(ctx, args.job)
    plan = plan_with(ctx, args, application or None)
    return Wish(plan, zone_meant(ctx, args.time_zone, plan.candidate_time_zone if application else None), args)


def _wish_to_book(ctx: Context, args: Schedule) -> Wish:
    plan = plan_for(ctx, args)
    zone = zone_meant(ctx, args.time_zone, plan.candidate_time_zone)
    match moment(args.start) if args.start else None:
        case datetime() as wall:
            return Wish(plan, zone, args, the_instant(wall, zone, "start"))
        case date() as day:
            return Wish(plan, zone, Window.model_copy(args, update={"first_day": day, "last_day": day}))
        case time() as at:
            now = wall_of(datetime.now(UTC), zone)
            day = args.first_day or now.date() + timedelta(days=at <= now.time())
            return Wish(plan, zone, args, the_instant(datetime.combine(day, at), zone, "start"))
    return Wish(plan, zone, args)


def _wish_to_move(ctx: Context, args: Reschedule) -> Wish:
    found = interviews_named(ctx, args, IS_UPCOMING | (InterviewRow.status == "no_show"), "upcoming interview")
    upcoming = [each for each in found if each.status == "scheduled"]
    missed = [each for each in found if (each.loop or each.id) == (found[-1].loop or found[-1].id)]
    interviews = one_booking(ctx, upcoming or missed)
    first, plan = interviews[0], plan_of(interviews, args.minutes)
    require_able(ctx, plan.user_ids, first.job)
    keeps_its_time = not args.time_zone and (":" not in args.start if args.start else args.shift_minutes)
    zone = first.time_zone if keeps_its_time else zone_meant(ctx, args.time_zone, first.candidate_time_zone)
    return Wish(plan, zone, args, _new_start(args, first, zone), [each.pk for each in interviews], first.starts_at)


def _new_start(args: Reschedule, first: InterviewView, zone: str) -> datetime | None:
    was = wall_of(first.starts_at, zone)
    match moment(args.start) if args.start else None:
        case datetime() as wall:
            return the_instant(wall, zone, "start")
        case date() as day:
            return the_instant(datetime.combine(day, was.time()), zone, "start")
        case time() as at:
            return the_instant(datetime.combine(was.date(), at), zone, "start")
    if args.shift_minutes is None:
        return first.starts_at if args.minutes and not args.first_day else None
    shift = minutes(args.shift_minutes)
    # "A week later" is the same time of day, even across a clock change.
    return first.starts_at + shift if shift % timedelta(days=1) else the_instant(was + shift, zone, "start")
