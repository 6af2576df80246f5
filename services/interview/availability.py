"""Setting working hours and time off."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import ColumnElement, func, select

from services.identity.service import user_id_of
from services.interview.booking import hold_diaries
from services.interview.clocks import Span, joined, overlaps, the_instant, wall_of, without
from services.interview.diaries import USUAL_DAY, diaries_of, each_day, hours_of, spans_of, time_off_of
from services.interview.dto import (
    WEEKDAYS,
    Absence,
    Availability,
    Diary,
    Hours,
    InterviewView,
    RestoreAvailability,
    SetAvailability,
    moment,
)
from services.interview.models import InterviewRow, TimeOff, WorkingHours
from services.interview.planning import checked_zone
from services.interview.reading import sits_in, views_of, visible_interviews
from services.interview.timing import midnight
from services.kernel.command import command
from services.kernel.context import AnyRow, Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Forbidden, Invalid
from services.kernel.permissions import Permission
from services.kernel.row_versions import version_of

_LONGEST_ABSENCE = timedelta(days=731)


@command(Permission.GIVE_FEEDBACK)
def set_availability(ctx: Context, args: SetAvailability) -> Availability:
    """Set the hours in which you or a colleague can be booked for interviews, or add or remove time off."""
    user_id = user_id_of(ctx, args.user) if args.user else ctx.actor.user_id
    assert user_id
    rules, absences = _held(ctx, user_id)
    before = diaries_of(ctx, [user_id])[user_id]
    ctx.undo_with(RestoreAvailability(user_id=user_id, hours=list(map(hours_of, rules)), time_off=before.time_off))
    zone = checked_zone(ctx, args.time_zone, "time_zone") or before.hours[0].time_zone
    away = _absence(args, zone)
    is_about_time_off = away or args.free_again
    if (
        args.weekdays
        or args.days_off
        or args.from_time
        or args.until_time
        or (args.time_zone and not is_about_time_off)
    ):
        _replace_hours(ctx, user_id, rules, _new_hours(args, before.hours, zone))
    elif not is_about_time_off:
        raise Invalid("weekdays", "What should change? Give working hours, as in “Mon to Thu, 9 to 5”, or time off.")
    if is_about_time_off:
        _replace_time_off(ctx, user_id, absences, _new_time_off(before, away, is_free=args.free_again))
    after = diaries_of(ctx, [user_id])[user_id]
    return Availability(
        diary=after,
        away=Absence(starts_at=away[0], ends_at=away[1]) if away else None,
        is_free_again=args.free_again,
        interviews=_stranded(ctx, before, after),
    )


@command(Permission.GIVE_FEEDBACK)
def restore_availability(ctx: Context, args: RestoreAvailability) -> Undone:
    rules, absences = _held(ctx, args.user_id)
    _replace_hours(ctx, args.user_id, rules, args.hours)
    _replace_time_off(ctx, args.user_id, absences, [(each.starts_at, each.ends_at) for each in args.time_off])
    person = diaries_of(ctx, [args.user_id])[args.user_id].person
    return Undone(summary=f"The hours and time off of {person.name} are as they were.")


def _held(ctx: Context, user_id: int) -> tuple[list[WorkingHours], list[TimeOff]]:
    """All of their rows are read, so that a preview or an undo notices any that is new."""
    if user_id != ctx.actor.user_id and not ctx.actor.can(Permission.SCHEDULE):
        raise Forbidden("Your role lets you set only your own availability. A recruiter can set a colleague's.")
    hold_diaries(ctx, [user_id])
    rules = _unchanged(ctx, WorkingHours, WorkingHours.user_id == user_id)
    return rules, _unchanged(ctx, TimeOff, (TimeOff.user_id == user_id) & (TimeOff.ends_at > func.now()))


def _unchanged(ctx: Context, model: type[AnyRow], which: ColumnElement[bool]) -> list[AnyRow]:
    """`ctx.lock` needs the right to update, and these rows are only ever added and deleted."""
    rows = ctx.session.execute(select(model, version_of(model)).where(which)).all()
    if not all(ctx.versions.loaded(row, version) for row, version in rows):
        raise Changed
    return [row for row, _ in rows]


def _new_hours(args: SetAvailability, now: list[Hours], zone: str) -> list[Hours]:
    by_day = {rule.weekday: (rule.from_time, rule.until_time) for rule in now}
    usual = max(by_day.values(), key=list(by_day.values()).count, default=USUAL_DAY)
    week = dict(by_day) if args.keep_other_days or not args.weekdays else {}
    for day in args.weekdays or by_day:
        start, end = by_day.get(day, usual)
        week[day] = args.from_time or start, args.until_time or end
        if week[day][0] == week[day][1] or (week[day][0] > week[day][1] and not (args.from_time and args.until_time)):
            raise Invalid("until_time", f"That leaves no hours on {day.title()}. Give both the start and the end.")
    days = [day for day in WEEKDAYS if day in week and day not in args.days_off]
    if not days:
        raise Invalid("days_off", "That leaves no working day. For a long absence, give its first and last day.")
    return [rule for day in days for rule in each_day([day], *week[day], zone)]


def _absence(args: SetAvailability, zone: str) -> Span | None:
    if not args.away_from and not args.away_until:
        return None
    now = datetime.now(UTC)
    start = _edge(args.away_from, "away_from", wall_of(now, zone).date(), zone) if args.away_from else now
    first_day = wall_of(start, zone).date()
    end = _edge(args.away_until or first_day.isoformat(), "away_until", first_day, zone)
    if end <= max(start, now):
        cause = "has already passed" if end > start else "ends before it starts"
        raise Invalid("away_until", f"That time off {cause}. Which days do you mean?")
    if end - start > _LONGEST_ABSENCE:
        raise Invalid("away_until", "Time off can last two years at most. When does it end?")
    return start, end


def _edge(text: str, field: str, usual_day: date, zone: str) -> datetime:
    match moment(text):
        case datetime() as wall:
            return the_instant(wall, zone, field)
        case time() as at:
            return the_instant(datetime.combine(usual_day, at), zone, field)
        case day:
            return midnight(day + timedelta(field == "away_until"), zone)


def _new_time_off(diary: Diary, away: Span | None, *, is_free: bool) -> list[Span]:
    now = time_off_of(diary)
    if not is_free:
        return joined([*now, *([away] if away else [])])
    if not now or (away and not overlaps(away, now)):
        raise Conflict(f"{diary.person.name} has no time off {'then' if away else 'to come'}.")
    return without(now, [away]) if away else []


def _replace_hours(ctx: Context, user_id: int, old: Sequence[WorkingHours], new: Sequence[Hours]) -> None:
    _delete(ctx, old)
    for rule in new:
        ctx.add(
            WorkingHours(
                user_id=user_id,
                timezone=rule.time_zone,
                weekday=WEEKDAYS.index(rule.weekday),
                local_start_time=rule.from_time,
                local_end_time=rule.until_time,
            )
        )


def _replace_time_off(ctx: Context, user_id: int, old: Sequence[TimeOff], new: Sequence[Span]) -> None:
    _delete(ctx, old)
    for start, end in new:
        ctx.add(TimeOff(user_id=user_id, starts_at=start, ends_at=end))


def _delete(ctx: Context, rows: Sequence[WorkingHours | TimeOff]) -> None:
    for row in rows:
        ctx.session.delete(row)
    ctx.session.flush()


def _stranded(ctx: Context, before: Diary, after: Diary) -> list[InterviewView]:
    theirs = visible_interviews(ctx.under(Permission.READ_INTERVIEWS)).where(
        InterviewRow.is_upcoming(), sits_in(after.person.pk)
    )

    def fits(interview: InterviewView, diary: Diary) -> tuple[bool, bool]:
        span = interview.starts_at, interview.ends_at
        return not without([span], spans_of(diary.hours, span)), not overlaps(span, time_off_of(diary))

    return [
        each
        for each in views_of(ctx, theirs.order_by(InterviewRow.starts_at))
        if any(did and not does for did, does in zip(fits(each, before), fits(each, after), strict=True))
    ]
