"""Wall-clock times, zones and spans of time."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from services.kernel.errors import Invalid

Span = tuple[datetime, datetime]
"""It includes its start and not its end."""


def instants_of(wall: datetime, zone: str) -> list[datetime]:
    """None if the clocks skip that time, and two if they repeat it."""
    both = {wall.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(instant for instant in both if wall_of(instant, zone) == wall)


def the_instant(wall: datetime, zone: str, field: str) -> datetime:
    """Asks about a time that a clock change skips or repeats."""
    found = [wall.astimezone(UTC)] if wall.tzinfo else instants_of(wall, zone)
    if len(found) == 1:
        return found[0]
    change = "happens twice" if found else "does not exist"
    near = found or sorted(wall.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1))
    question = f"{wall:%H:%M} {change} in {zone} on {wall:%-d %b %Y}, because the clocks change. Which do you mean?"
    raise Invalid(field, question, as_options(near, zone))


def wall_of(instant: datetime, zone: str) -> datetime:
    return instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def told(instant: datetime, zone: str) -> str:
    return f"{instant.astimezone(ZoneInfo(zone)):%a %-d %b %Y, %H:%M %Z}"


def written(instant: datetime, zone: str) -> str:
    """As an argument. With its offset it is never ambiguous."""
    return instant.astimezone(ZoneInfo(zone)).isoformat(timespec="minutes")


def as_options(instants: Iterable[datetime], zone: str) -> dict[str, str]:
    return {written(instant, zone): told(instant, zone) for instant in instants}


def minutes(count: int) -> timedelta:
    return timedelta(minutes=count)


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    left, cuts, first = [], joined(holes), 0
    for start, end in joined(spans):
        while first < len(cuts) and cuts[first][1] <= start:
            first += 1
        for cut_start, cut_end in cuts[first:]:
            if cut_start >= end:
                break
            left.append((start, cut_start))
            start = cut_end
        left.append((start, end))
    return [(start, end) for start, end in left if start < end]


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
