"""Periods in plain words, and their division into the columns of a chart."""

import re
from calendar import month_name
from datetime import date, timedelta
from typing import Literal, NamedTuple

from services.kernel.months import span_of_months

Unit = Literal["day", "week", "month", "quarter", "year"]

_MONTHS = [name.lower() for name in month_name[1:]]
_MONTH = f"(?:{'|'.join([*_MONTHS, 'sept', *(name[:3] for name in _MONTHS)])})"
_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = ("first", "second", "third", "fourth")
_IN_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_LONGEST_BY: dict[Unit, int] = {"day": 14, "week": 98, "month": 550, "quarter": 1640}
_FIRST_DAY, _LAST_DAY = date(1970, 1, 1), date(2200, 1, 1)

_UNIT = "(?:week|month|quarter|year)"
_YEAR = r"20[0-9]{2}"
_OF_A_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?:this|last) year))?"
_NTH = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_PART = rf"(?:q[1-4]|h[12]|(?:the )?(?:(?:{'|'.join(_ORDINALS)}) quarter|(?:first|second) half))"
_POINT = (
    rf"(?:{_YEAR}-[0-9]{{2}}(?:-[0-9]{{2}})?|today|yesterday|(?:the )?(?:this|current|last|previous) {_UNIT}"
    rf"|(?:last )?(?:(?:the )?{_NTH} (?:of )?{_MONTH}|{_MONTH} {_NTH}\b|{_MONTH}|{_PART}){_OF_A_YEAR}"
    rf"|{_YEAR}(?: {_PART})?)"
)
_ROLLING = rf"(?:the )?(?:(?:last|past|previous) ([0-9]{{1,3}}|{'|'.join(_COUNTS)}) |past )(day|{_UNIT})s?"
_TO_DATE = rf"([ymq])td|({_UNIT})[ -]to[ -]date"
_ALWAYS = r"all[ -]time|ever|overall|to date"
_TO = r"(?: (?:to|and|until|till|through) | ?[-–] ?)"
PERIOD = (
    rf"(?:(?:from|between) )?{_POINT}{_TO}{_POINT}|{_ROLLING}|{_TO_DATE}|{_ALWAYS}"
    rf"|(?:(?:since|from|after|before|until|up to) )?(?:the (?:start|beginning) of )?(?:{_POINT}|(?<=of )the {_UNIT})"
)
"""Everything that `read_period` takes."""


class Period(NamedTuple):
    """Both days are in it. An end that is None is open."""

    since: date | None
    until: date | None


def read_period(words: str, today: date) -> Period | None:
    """A month or a quarter without a year is the latest one that has begun."""
    words = " ".join(words.lower().replace("_", " ").split())
    words = re.sub(r"^(?:(?:so far|in|during|for|over|on) )+| so far$", "", words)
    if not re.fullmatch(PERIOD, words) and words != "all":
        return None
    try:
        period = _read(words, today)
    except ValueError:
        return None
    return period if all(_FIRST_DAY <= day <= _LAST_DAY for day in period if day) else None


def whole(unit: Unit, day: date, shift: int = 0) -> tuple[date, date]:
    """The first and last day of the calendar week, month and so on that a day is in, or of one `shift` later."""
    if unit == "day":
        return day + timedelta(days=shift), day + timedelta(days=shift)
    if unit == "week":
        monday = day + timedelta(days=7 * shift - day.weekday())
        return monday, monday + timedelta(days=6)
    length = _IN_MONTHS[unit]
    return span_of_months((_number(day) // length + shift) * length, length)


def period_before(since: date, until: date, unit: str) -> tuple[date, date]:
    """With no calendar unit named, it is the one that the period starts and stays within, or else as many days."""
    units: tuple[Unit, ...] = ("week", "month", "quarter", "year")
    named = (each for each in units if each == unit)
    filled = (each for each in units if whole(each, since)[0] == since and until <= whole(each, since)[1])
    if fitting := next(named, None) or next(filled, None):
        return whole(fitting, since, -1)
    return since - (until - since) - timedelta(days=1), since - timedelta(days=1)


def divide(since: date, until: date, *, is_monthly: bool = False) -> tuple[Unit, list[tuple[date, date]]]:
    """Into at most about twenty calendar units, of which the first and the last are cut to fit."""
    days = (until - since).days
    fitting = (
        unit for unit, longest in _LONGEST_BY.items() if days < longest and (unit in _IN_MONTHS or not is_monthly)
    )
    unit: Unit = next(fitting, "year")
    parts = []
    while since <= until:
        parts.append((since, min(whole(unit, since)[1], until)))
        since = parts[-1][1] + timedelta(days=1)
    return unit, parts


def _read(words: str, today: date) -> Period:
    if re.fullmatch(f"{_ALWAYS}|all", words):
        return Period(None, None)
    if found := re.fullmatch(_TO_DATE, words):
        return Period(whole(_unit(found[1] or found[2]), today)[0], today)
    if found := re.fullmatch(_ROLLING, words):
        count = _COUNTS.index(found[1]) + 1 if found[1] in _COUNTS else int(found[1] or 1)
        return Period(_before(today, count, _unit(found[2])) + timedelta(days=1), today)
    # 2026-03 is a month, and not from 2026 to something.
    if not re.fullmatch(_POINT, words) and (found := re.fullmatch(rf"(?:\w+ )??({_POINT}){_TO}({_POINT})", words)):
        return _between(found[1], found[2], today)
    found = re.fullmatch(r"(?:(since|from|after|before|until|up to) )?(?:the (?:start|beginning) of )?(.+)", words)
    assert found
    first, last = _point(found[2], today)
    match found[1]:
        case "since" | "from":
            return Period(first, None)
        case "after":
            return Period(last + timedelta(days=1), None)
        case "before":
            return Period(None, first - timedelta(days=1))
        case "until" | "up to":
            return Period(None, last)
    return Period(first, last)


def _between(start: str, end: str, today: date) -> Period:
    """An end without a year takes it from the other: "November to February 2026" starts in 2025."""
    first, last = _point(start, today)[0], _point(end, today)[1]
    if _floats(start):
        first = _point(start, min(last, today))[0]
    elif _floats(end):
        last = _point(end, _before(first, -1, "year") - timedelta(days=1))[1]
    return Period(first, last)


def _floats(words: str) -> bool:
    return not re.search(rf"{_YEAR}|this|current|last|previous|day", words)


def _point(words: str, today: date) -> tuple[date, date]:
    if words in ("today", "yesterday"):
        return whole("day", today, -(words == "yesterday"))
    if found := re.fullmatch(rf"(?:the )?(?:(this|current|last|previous) )?({_UNIT})", words):
        return whole(_unit(found[2]), today, -(found[1] in ("last", "previous")))
    if re.fullmatch(rf"{_YEAR}-[0-9-]+", words):
        return whole("day" if words.count("-") == 2 else "month", date.fromisoformat(f"{words}-01"[:10]))
    if found := re.search(rf"{_YEAR}|(this|last) year", words):
        year = today.year - (found[1] == "last") if found[1] else int(found[0])
        return _in_year(words.replace(found[0], ""), year)
    this_year = _in_year(words, today.year)
    has_come = this_year[1] < today if words.startswith("last ") else this_year[0] <= today
    return this_year if has_come else _in_year(words, today.year - 1)


def _in_year(words: str, year: int) -> tuple[date, date]:
    if found := re.search(rf"\b([qh])([1-4])|({'|'.join(_ORDINALS)}) ([qh])", words):
        length = 3 if "q" in found.groups() else 6
        return span_of_months(
            year * 12 + length * (int(found[2]) - 1 if found[2] else _ORDINALS.index(found[3])), length
        )
    if not (name := re.search(_MONTH, words)):
        return span_of_months(year * 12, 12)
    month = [each[:3] for each in _MONTHS].index(name[0][:3]) + 1
    day = re.search("[0-9]+", words)
    return whole("day", date(year, month, int(day[0]))) if day else whole("month", date(year, month, 1))


def _before(day: date, count: int, unit: Unit) -> date:
    if unit not in _IN_MONTHS:
        return day - timedelta(days=count * (7 if unit == "week" else 1))
    last = span_of_months(_number(day) - count * _IN_MONTHS[unit], 1)[1]
    return last.replace(day=min(day.day, last.day))


def _unit(word: str) -> Unit:
    units: tuple[Unit, ...] = "day", "week", "month", "quarter", "year"
    return next(unit for unit in units if unit.startswith(word))


def _number(day: date) -> int:
    return day.year * 12 + day.month - 1
