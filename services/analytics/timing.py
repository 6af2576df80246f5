"""When a scheduled report is next due. Its time is the one on the recipient's wall, whatever the clocks have done."""

from calendar import day_name, monthrange
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

_SATURDAY = 6
_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def next_due(every: str, day: int, at: time, zone: str, after: datetime) -> datetime:
    today = after.astimezone(ZoneInfo(zone)).date()
    days = (each for ahead in count() if _falls_on(every, day, each := today + timedelta(days=ahead)))
    instants = (datetime.combine(each, at, ZoneInfo(zone)).astimezone(UTC) for each in days)
    return next(instant for instant in instants if instant > after)


def in_words(every: str, day: int, at: time) -> str:
    if every in ("month", "quarter"):
        nth = "last day" if day == 31 else f"{day}{_SUFFIXES.get(day, 'th')}"
        return (
            f"on the {nth} of {'every month' if every == 'month' else 'January, April, July and October'} at {at:%H:%M}"
        )
    return f"every {day_name[day - 1] if every == 'week' else every} at {at:%H:%M}"


def _falls_on(every: str, day: int, when: date) -> bool:
    if every in ("month", "quarter"):
        return when.day == min(day, monthrange(when.year, when.month)[1]) and (every == "month" or when.month % 3 == 1)
    return when.isoweekday() == day if every == "week" else every == "day" or when.isoweekday() < _SATURDAY
