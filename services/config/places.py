"""The time zone of a place as people write it."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from anyascii import anyascii

_COUNTRY_NAMES = dict.fromkeys(("united kingdom", "uk", "england", "scotland", "wales", "northern ireland"), "GB") | {
    "usa": "US",
    "uae": "AE",
}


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
    clocks = {tuple(day.astimezone(ZoneInfo(zone)).utcoffset() for day in seasons) for zone in zones if country}
    return zones[0] if len(clocks) == 1 else None


@cache
def _countries() -> tuple[dict[str, str], dict[str, list[str]]]:
    zones = defaultdict(list)
    for code, _, zone, *_ in _rows("zone.tab"):
        zones[code].append(zone)
    return {name.lower(): code for code, name in _rows("iso3166.tab")} | _COUNTRY_NAMES, zones


def _rows(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
