"""Periods as CVs write them, in English, German, French, Spanish, Italian, Portuguese and Dutch."""

import re
from datetime import date
from typing import NamedTuple

_MONTHS = (
    "january jan januar jänner janvier janv enero ene gennaio gen janeiro januari",
    "february feb februar febr février fevrier févr fevr fév fev febrero febbraio fevereiro februari",
    "march mar märz maerz mär mrz mars marzo março maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag maio mei",
    "june jun juni juin junio giugno giu junho",
    "july jul juli juillet juil julio luglio lug julho",
    "august aug août aout agosto ago augustus",
    "september sep sept septembre septiembre setiembre settembre set setembro",
    "october oct oktober okt octobre octubre ottobre ott outubro out",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre decembre déc diciembre dic dicembre dezembro",
)
_SEASONS = {
    "winter hiver invierno q1": (1, 3),
    "spring frühjahr frühling printemps primavera q2": (4, 6),
    "summer summers sommer été verano q3": (7, 9),
    "autumn fall herbst automne otoño q4": (10, 12),
}
_SPANS = {name: (month, month) for month, names in enumerate(_MONTHS, 1) for name in names.split()} | {
    name: months for names, months in _SEASONS.items() for name in names.split()
}
_NAME = rf"(?:{'|'.join(sorted(_SPANS, key=len, reverse=True))})(?![^\W\d])\.?"
_YEAR = r"(?:19[4-9]|20[0-6])\d"
_NUMBER = r"(?:1[0-2]|0?[1-9])"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_DATE = (
    rf"(?:(?:{_DAY} (?:de )?)?{_NAME}(?: {_DAY},)?[ ,/-]{{0,2}}(?:del? )?(?:{_YEAR}|['’‘]?\d\d(?![.,]?\d))"
    rf"|(?:[0-3]?\d[./]){{1,2}}{_YEAR}|{_NUMBER} ?[/-] ?{_YEAR}"
    rf"|{_YEAR} / (?:1[0-2]|0[1-9])(?![\d/])|{_YEAR}(?:[./-](?:1[0-2]|0[1-9])|[./]\d)(?:[./-][0-3]\d)?(?![\d/])"
    rf"|{_YEAR} {_NAME}(?! ?\d)|{_YEAR})(?!\d)"
)
_SHORT_DATE = r"(?:(?:1[0-2]|0[1-9])[./]|[1-9]/)\d\d(?![./]?\d)"
_NOW = (
    r"(?:present(?: day)?|current(?:ly)?|now|today|(?:till |to )?date|ongoing|heute|jetzt|aktuell"
    r"|laufend|dato|gegenwart|présent|aujourd['’]hui|actuel(?:lement)?|ce jour|en cours|maintenant"
    r"|(?:la |el )?(?:actualidad|presente|fecha)|actual(?:mente)?|hoy|oggi|in corso|atual(?:mente)?|heden|至今)"
)
_TO = r"\s?(?:[-‐‑‒–—―−~→|\t]{1,2}|\b(?:to|till?|until|through|bis|à|au|a|al|hasta)\b|jusqu['’](?:à|en))\s?"
_PERIOD = re.compile(
    rf"(?<![\w/.@$€£+])(?:(?P<since>since|seit|depuis|desde|ab)\s|(?:from|von|de|du)\s)?(?:"
    rf"(?P<start>{_DATE}|{_SHORT_DATE}|{_NAME}|{_NUMBER}(?=\.? ?[-–] ?\d\d[./]))"
    rf"(?:{_TO}(?P<end>{_DATE}|{_SHORT_DATE}|(?<=\d{{4}}[-–—])\d\d(?![-./]\d))|(?:{_TO}|\s)(?P<now>{_NOW}))"
    rf"|(?P<lone>{_DATE})(?P<open> ?[-–—](?=\s*(?:$|[\t)|])))?)(?![\w@%])",
    re.IGNORECASE,
)
_NOW_ALONE = re.compile(_NOW, re.IGNORECASE)
_BLANK = rf"(?:(?:{_NAME}|month|mm|\d\d)[ ,/.]{{1,2}})?(?:(?:19|20)(?:xx|yy|\dx)|yyyy|xxxx|(?<=month )year)"
UNREADABLE_DATES = re.compile(rf"\b{_BLANK}(?:{_TO}(?:{_BLANK}|{_NOW}))?\b", re.IGNORECASE)
"""Left blank or blacked out, as in "June 20XX"."""


class Period(NamedTuple):
    start: date
    end: date | None
    """Empty while it lasts."""
    span: tuple[int, int]
    is_range: bool


def find_period(text: str) -> Period | None:
    """The first range in the text, or else its first lone date."""
    if not re.search(r"\d\d", text):
        return None
    periods = filter(None, map(_period, _PERIOD.finditer(text)))
    return max(periods, key=lambda period: period.is_range, default=None)


def join_dates(upper: str, lower: str) -> Period | None:
    """Of a period whose two ends stand one above the other, in either order."""
    upper, lower = upper.strip(" -–—"), lower.strip(" -–—")
    joined = (f"{upper} - {lower}", f"{lower} - {upper}")
    return next((find_period(text) for text in joined if is_period(text) and upper and lower), None)


def is_now(text: str) -> bool:
    return bool(_NOW_ALONE.fullmatch(text))


def is_period(text: str) -> bool:
    period = find_period(text)
    return period is not None and period.span == (0, len(text))


def _period(match: re.Match[str]) -> Period | None:
    ongoing = bool(match["now"] or (match["lone"] and (match["since"] or match["open"])))
    first = match["start"] or match["lone"]
    last = match["end"] or first
    if not re.search(r"\d\d", last):
        return None
    if len(last) == 2 and (year := re.search(_YEAR, first)):
        years = (int(last) - int(year[0])) % 100
        if years > 40 and "01" <= last <= "12":  # 2019-03 is a month, where 2008-11 is three years.
            month = date(int(year[0]), int(last), 1)
            ongoing = bool(match["since"] or re.match(r" ?[-–—]\s*$", match.string[match.end() :]))
            return Period(month, None if ongoing else month, match.span(), ongoing)
        last = str(int(year[0]) + years)
    end = _months(last)[1]
    has_year = len(first) > 2 and any(map(str.isdigit, first))
    start = _months(first if has_year else f"{first} {end.year}")[0]
    if not has_year and start > end:
        start = start.replace(year=end.year - 1)
    if end.year - start.year > 60:
        return None
    if start > end:
        start, end = _months(last)[0], _months(first)[1]
    return Period(start, None if ongoing else end, match.span(), ongoing or not match["lone"])


def _months(text: str) -> tuple[date, date]:
    """The first and last month that a date may mean."""
    named = next((_SPANS[word] for word in re.findall(r"q\d|[^\W\d]+", text.lower()) if word in _SPANS), None)
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    year = numbers.pop(0 if numbers[0] > 99 else -1)
    # Of a day and a month in figures the month is the second, unless it cannot be one.
    months = [number for number in (numbers if text[:4].isdecimal() else numbers[::-1]) if 1 <= number <= 12]
    year += 0 if year > 99 else 1900 if year >= 60 else 2000
    first, last = named or ((months[0], months[0]) if months else (1, 12))
    return date(year, first, 1), date(year, last, 1)
