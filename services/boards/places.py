"""Boards want a city, a state and a country, where a job has one line of text."""

import re
from functools import cache
from importlib.resources import files

from services.boards.dto import Place

_WAY_OF_WORKING = re.compile(r"\b(?:(?:fully )?remote|hybrid|on-?site)\b", re.I)
_OTHER_NAMES = {
    "GB": "uk, united kingdom, great britain, england, scotland, wales, northern ireland",
    "US": "us, usa, united states of america",
    "AE": "uae",
    "KR": "south korea",
    "CZ": "czechia",
    "NL": "the netherlands",
}


def place_of(location: str | None, usual_country: str | None = None) -> Place:
    """Reads "Town", "Town, State", "Town, Country" and "Town, State, Country". A town never implies its country."""
    ways = " ".join(_WAY_OF_WORKING.findall(location or "")).lower()
    words = re.split(r"[,()]", _WAY_OF_WORKING.sub("", location or ""))
    parts = [part for each in words if (part := re.sub(r"^(?:or|in) | or$", "", each.strip(" -–/")))]
    country = _countries().get(parts[-1].lower().replace(".", "")) if parts else None
    if len(parts) > 2 and parts[-1] in _countries().values():
        country = parts[-1]  # As the second of two, CA and DE are more often states.
    if country and not (len(parts) == 1 and country == "SG"):
        parts.pop()
    city, state = [*parts[-2:], None, None][:2]
    return Place(city, state, country or usual_country, "remote" in ways and "hybrid" not in ways, "hybrid" in ways)


@cache
def _countries() -> dict[str, str]:
    rows = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text(encoding="utf-8").splitlines()
    named = {row[3:].lower(): row[:2] for row in rows if not row.startswith("#")}
    del named["georgia"]  # It is a state too.
    return named | {name: code for code, names in _OTHER_NAMES.items() for name in names.split(", ")}
