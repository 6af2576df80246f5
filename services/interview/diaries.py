"""When colleagues work, and when they are away."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import column, func, select, table

from services.interview.clocks import Span, joined, wall_of
from services.interview.dto import WEEKDAYS, Absence, Diary, Hours, Weekday
from services.interview.models import TimeOff, WorkingHours
from services.interview.reading import people
from services.kernel.context import Context

USUAL_DAY = time(9), time(17)
_COVER = table("cover", column("absent_user_id"), column("starts_at"), column("ends_at"), schema="app")


def diaries_of(ctx: Context, user_ids: Collection[int]) -> dict[int, Diary]:
    """In the order given. Someone who has set no hours works nine to five on weekdays, in their own zone."""
    staff = people(ctx, user_ids)
    rules = ctx.all(select(WorkingHours).where(WorkingHours.user_id.in_(user_ids)).order_by(WorkingHours.weekday))
    coming = select(TimeOff).where(TimeOff.user_id.in_(user_ids), TimeOff.ends_at > func.now())
    absences = ctx.all(coming.order_by(TimeOff.starts_at))
    lasts = _COVER.c.ends_at > func.greatest(_COVER.c.starts_at, func.now())
    covers = ctx.session.execute(select(_COVER).where(_COVER.c.absent_user_id.in_(user_ids), lasts)).all()
    return {
        id: Diary(
            person=staff[id],
            hours=[hours_of(rule) for rule in rules if rule.user_id == id]
            or each_day(WEEKDAYS[:5], *USUAL_DAY, staff[id].time_zone),
            time_off=[Absence(starts_at=row.starts_at, ends_at=row.ends_at) for row in absences if row.user_id == id],
            covered=[Absence(starts_at=start, ends_at=end) for absent, start, end in covers if absent == id],
        )
        for id in user_ids
    }


def hours_of(rule: WorkingHours) -> Hours:
    [hours] = each_day([WEEKDAYS[rule.weekday]], rule.local_start_time, rule.local_end_time, rule.timezone)
    return hours


def each_day(days: Iterable[Weekday], from_time: time, until_time: time, zone: str) -> list[Hours]:
    return [Hours(weekday=day, from_time=from_time, until_time=until_time, time_zone=zone) for day in days]


def spans_of(hours: Iterable[Hours], period: Span) -> list[Span]:
    """The instants that these rules come to, on the days of the period."""
    spans = []
    for rule in hours:
        first, last = (wall_of(edge, rule.time_zone).date() for edge in period)
        first -= timedelta(days=1)  # A night shift reaches into the next day.
        day = first + timedelta(days=(WEEKDAYS.index(rule.weekday) - first.weekday()) % 7)
        while day <= last:
            zone, end_day = ZoneInfo(rule.time_zone), day + timedelta(days=rule.until_time <= rule.from_time)
            start, end = datetime.combine(day, rule.from_time, zone), datetime.combine(end_day, rule.until_time, zone)
            spans.append((start.astimezone(UTC), end.astimezone(UTC)))
            day += timedelta(weeks=1)
    return joined(spans)


def time_off_of(diary: Diary) -> list[Span]:
    return [(absence.starts_at, absence.ends_at) for absence in diary.time_off]


def time_away_of(diary: Diary) -> list[Span]:
    return joined([*time_off_of(diary), *((absence.starts_at, absence.ends_at) for absence in diary.covered)])
