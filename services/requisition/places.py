"""Where someone is based, as a requirement: towns, regions or countries, and never anything finer."""

import re
from functools import cache
from importlib.resources import files

from services.config.dto import alternatives, bundled_vocabulary

BASED_IN = re.compile(
    r"\b(?:(?:based|located|resident|resides?|lives?|living) (?:in or (?:near|around)|in|near|around|within)\b"
    r"|location ?:) ?",
    re.I,
)
_POSTCODE = re.compile(r"\b(?:post|postal|zip)[ -]?codes?\b|\b[A-Z]{1,2}\d[A-Z\d]?\b|\d{3}", re.I)
_AND_ITS_REGION = re.compile(r"((?:[A-Z][\w.'-]* ?)+), ((?:[A-Z]\w* ?)+?)(?=$|[,;.]| [a-z(])")
_SHORT_NAMES = {"United Kingdom", "England", "Scotland", "Wales", "Northern Ireland", "USA", "UAE"}


def checked_places(term: str) -> str:
    if _POSTCODE.search(term):
        raise ValueError("A postcode stands in for origin and wealth, so it cannot be required. Name a town or region")
    if re.search(r"\d|\b(?:miles?|km|distance)\b", term):
        raise ValueError("Distances are not measured. Name the places that would do, as in “based in Leeds or York”")
    names = (re.sub(r"^(?:in |near )?(?:the )?| area$", "", name.partition(",")[0]) for name in alternatives(term))
    return " or ".join(dict.fromkeys(name.title() if name.islower() else name for name in names if name))


def without_regions(phrase: str) -> str:
    """The comma of "based in Austin, TX" does not start another requirement."""

    def town(found: re.Match[str]) -> str:
        return found[1] if _is_region(found[2]) and not _is_region(found[1]) else found[0]

    cue = BASED_IN.search(phrase)
    return phrase[: cue.end()] + _AND_ITS_REGION.sub(town, phrase[cue.end() :]) if cue else phrase


def _is_region(name: str) -> bool:
    return name in _countries() or bool(re.fullmatch(r"[A-Z]{2}", name) and not bundled_vocabulary().get(name))


@cache
def _countries() -> set[str]:
    rows = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text(encoding="utf-8").splitlines()
    return _SHORT_NAMES | {row.partition("\t")[2] for row in rows if not row.startswith("#")}
