"""Wall-clock times, zones and spans of time."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from anyascii import anyascii

from services.kernel.errors import Invalid

Span = tuple[datetime, datetime]
"""It includes its start and not its end."""

_COUNTRY_NAMES = dict.fromkeys(("united kingdom", "uk", "england", "scotland", "wales", "northern ireland"), "GB") | {
    "usa": "US",
    "uae": "AE",
}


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


def zone_of_place(place: str | None) -> str | None:
    """For a city that a zone is named after, or a country with one time. Anything less certain gives None."""
    parts = [part.strip() for part in re.split(r"[,()/]", anyascii(place or "").lower()) if part.strip()]
    codes, zones_in = _countries()
    country = next((codes[part] for part in reversed(parts) if part in codes), None)
    # After a town, two letters are a state or a province: London, ON.
    has_state = not country and any(len(part) == 2 for part in parts[1:])
    possible = [country] if country else ["US", "CA"] if has_state else list(zones_in)
    zones = [zone for code in possible for zone in zones_in[code]]
    if named := next((zone for zone in zones if zone.rpartition("/")[2].lower().replace("_", " ") in parts), None):
        return named
    seasons = [datetime(datetime.now(UTC).year, month, 15, tzinfo=UTC) for month in (1, 7)]
    has_one_time = country and len({tuple(wall_of(day, zone) for day in seasons) for zone in zones}) == 1
    return zones[0] if has_one_time else None


@cache
def _countries() -> tuple[dict[str, str], dict[str, list[str]]]:
    zones = defaultdict(list)
    for code, _, zone, *_ in _rows("zone.tab"):
        zones[code].append(zone)
    return {name.lower(): code for code, name in _rows("iso3166.tab")} | _COUNTRY_NAMES, zones


def _rows(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
