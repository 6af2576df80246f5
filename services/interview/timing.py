"""Settling on a time: the one asked for if it will do, and otherwise a question with times that would."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from services.interview.clocks import Span, as_options, minutes, told, wall_of
from services.interview.dto import Outside, Plan, Window
from services.interview.slots import Timetable
from services.kernel.context import Context
from services.kernel.errors import Invalid

USUAL_DAYS, MOST_DAYS = 14, 60
_OFFERED = 5
_JUST_NOW = timedelta(minutes=5)
_NEARBY = timedelta(days=7)


@dataclass(frozen=True)
class Wish:
    """A request for a time, with its people and zone worked out."""

    plan: Plan
    zone: str
    window: Window
    start: datetime | None = None
    moving: list[int] = field(default_factory=list)
    """The interviews that it would replace."""
    booked_at: datetime | None = None

    @property
    def days(self) -> tuple[date, date]:
        today = wall_of(datetime.now(UTC), self.zone).date()
        first = max(self.window.first_day or today, today)
        last = self.window.last_day or first + timedelta(USUAL_DAYS - 1)
        if last < first:
            cause = "has passed" if last < today else "is before the first day"
            raise Invalid("last_day", f"{last:%-d %b %Y} {cause}. Which days should I look at?")
        if (last - first).days >= MOST_DAYS:
            raise Invalid("last_day", f"I can look at {MOST_DAYS} days at a time. Which days should I look at?")
        return first, last

    @property
    def period(self) -> Span:
        """What has to be known of people's calendars."""
        if self.start:
            around = max(self.start, datetime.now(UTC))
            return around - timedelta(days=1), around + _NEARBY
        first, last = self.days
        return midnight(first, self.zone), midnight(last + timedelta(1), self.zone)

    def timetable(self, ctx: Context, outside: Outside) -> Timetable:
        return Timetable(ctx, self.plan, self.period, outside.busy, self.moving)

    def open_starts(self, timetable: Timetable) -> list[datetime]:
        """A candidate who lives too far from the panel for any usual hour is asked for an unusual one."""
        for candidate_hours in (True, False):
            if starts := list(filter(self._is_in_window, timetable.open_starts(candidate_hours=candidate_hours))):
                return starts
        return []

    def _is_in_window(self, start: datetime) -> bool:
        wall, window = wall_of(start, self.zone), self.window
        limit = datetime.combine(wall.date(), window.not_after) if window.not_after else None
        is_too_late = limit and wall + minutes(self.plan.minutes) > limit
        return start != self.booked_at and wall.time() >= (window.not_before or time()) and not is_too_late


def settle(ctx: Context, wish: Wish, outside: Outside, *, what: str, anyway: bool) -> tuple[datetime, list[str]]:
    """Returns the start, with what its preview should warn of. `what` names the interview in a question."""
    timetable, start = wish.timetable(ctx, outside), wish.start
    if start is None:
        options = as_options(spread(wish.open_starts(timetable), wish.zone, _OFFERED), wish.zone)
        offer = "Everyone is free at these times:" if options else "I found no free time then. Give a day and a time."
        raise Invalid(
            "start", " ".join([f"When should {what} be?", *unread_calendars(timetable, outside), offer]), options
        )
    has_passed = start < datetime.now(UTC) - _JUST_NOW and start != wish.booked_at
    clashes = ["that time has passed"] if has_passed else timetable.clashes(start)
    objections = [] if has_passed else timetable.objections(start)
    if clashes or (objections and not anyway):
        options = as_options(_alternatives(wish, start, timetable), wish.zone)
        offer = "Pick one of these, or give another time" if options else "Give another time"
        raise Invalid(
            "start",
            f"I can't put {what} on {told(start, wish.zone)}: {' and '.join(clashes + objections)}. "
            f"{offer}{'.' if clashes else ', or say “anyway”.'}",
            options,
        )
    cautions = [*(f"{each} then." for each in objections), *timetable.cautions(start)]
    return start, cautions + unread_calendars(timetable, outside)


def unread_calendars(timetable: Timetable, outside: Outside) -> list[str]:
    names = [diary.person.name for id, diary in timetable.diaries.items() if id in outside.unread]
    return [f"I could not read the Outlook calendar of {' and '.join(names)}, who may be busy."] * bool(names)


def spread(starts: list[datetime], zone: str, most: int) -> list[datetime]:
    """The earliest days' times, far enough apart to be real choices."""
    by_day = defaultdict(list)
    for start in starts:
        by_day[wall_of(start, zone).date()].append(start)
    each = max(2, -(-most // max(len(by_day), 1)))
    picked = [day[index * len(day) // each] for day in by_day.values() for index in range(each)]
    return starts if len(starts) <= most else list(dict.fromkeys(picked))[:most]


def midnight(day: date, zone: str) -> datetime:
    return datetime.combine(day, time(), ZoneInfo(zone)).astimezone(UTC)


def _alternatives(wish: Wish, start: datetime, timetable: Timetable) -> list[datetime]:
    """Two, so that "the later one" is clear: the nearest on each side, or else the next two that do not overlap."""
    anytime = Wish(wish.plan, wish.zone, Window(), booked_at=wish.booked_at)
    free = anytime.open_starts(timetable) or timetable.open_starts(working_hours=False)
    day = wall_of(start, wish.zone).date()
    found = [each for each in free if each < start and wall_of(each, wish.zone).date() == day][-1:]
    for each in free:
        if len(found) < 2 and each > start and (not found or each >= found[-1] + minutes(wish.plan.minutes)):
            found.append(each)
    return found
