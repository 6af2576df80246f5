"""Small strict grammars for numbers, days, times, zones, durations and money. None means "ask"."""

import re
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from zoneinfo import available_timezones

from services.kernel.months import span_of_months

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBER_WORDS = {word: number for number, word in enumerate(_UNITS.split(), 1)} | {
    "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
    "hundred": 100,
}  # fmt: skip
NUMBER = rf"(?:\d{{1,5}}|{'|'.join(NUMBER_WORDS)})\b"

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
MONTH = f"(?:{'|'.join([*_MONTHS, 'sept', *(name[:3] for name in _MONTHS)])})"
WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)}|mon|tues?|weds?|thu(?:rs?)?|fri)"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:,? 20\d\d)?"
_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 604800, "f": 1209600, "mo": 2592000}
DURATION = (
    rf"\b(?:half an hour|(?:\d{{1,4}}(?:\.\d)? ?|(?:{NUMBER}|an?)[ -])"
    r"(?:min(?:ute)?s?|h(?:(?:ou)?rs?)?|days?|w(?:ee)?ks?|fortnight|months?))\b"
)
_PLACES = ("first", "second", "third", "fourth")
COUNTED_DAY = (
    rf"(?:the )?(?:{'|'.join(_PLACES)}|last) {WEEKDAY} (?:of|in) {MONTH}"
    rf"|(?:(?:a|one|two|three|[123]) weeks?|a fortnight) (?:on|from) (?:{WEEKDAY}|today|tomorrow)"
    rf"|(?:the )?{WEEKDAY} after next"
)
"""Such as "the first Monday of May" or "a week on Friday"."""
DAY = (
    rf"\b(?:{COUNTED_DAY}|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/(?:20)?\d\d)?|\d\d?\.\d\d?\.20\d\d"
    rf"|{_NTH} (?:of )?{MONTH}{_YEAR}"
    rf"|{MONTH} {_NTH}{_YEAR}|(?:today|tomorrow|yesterday)s?|tonight|this (?:morning|afternoon)|tmrw?|overnight"
    rf"|(?:(?:this|next|last) )?{WEEKDAY}|(?:this|next|last) (?:week|month|quarter|year)|{DURATION} ago"
    rf"|(?:last|past) (?:{DURATION}|week|month)|(?:(?<=\bin )|(?<=\bsince )|(?<=\buntil )){MONTH})\b(?:'s)?"
)

_CLOCK = r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?"
TIME = r"\b(?:(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]m)? ?(?:-|to) ?)?(?:\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d)|noon|midday)\b"

# Abbreviations with several meanings, such as IST and CST, are left out so that they are asked about.
_ZONES = {
    "utc": "UTC", "gmt": "UTC", "uk": "Europe/London", "bst": "Europe/London", "cet": "Europe/Paris",
    "cest": "Europe/Paris", "eastern": "America/New_York", "est": "America/New_York", "edt": "America/New_York",
    "nyc": "America/New_York", "boston": "America/New_York", "pacific": "America/Los_Angeles",
    "pst": "America/Los_Angeles", "pdt": "America/Los_Angeles", "san francisco": "America/Los_Angeles",
    "seattle": "America/Los_Angeles", "india": "Asia/Kolkata", "delhi": "Asia/Kolkata", "mumbai": "Asia/Kolkata",
    "bangalore": "Asia/Kolkata", "pakistan": "Asia/Karachi", "pkt": "Asia/Karachi", "lahore": "Asia/Karachi",
    "islamabad": "Asia/Karachi", "sgt": "Asia/Singapore", "beijing": "Asia/Shanghai", "munich": "Europe/Berlin",
    "et": "America/New_York", "pt": "America/Los_Angeles", "jst": "Asia/Tokyo", "aest": "Australia/Sydney",
    "german": "Europe/Berlin", "germany": "Europe/Berlin", "british": "Europe/London",
}  # fmt: skip

_SYMBOLS = {
    "£": "GBP", "€": "EUR", "₹": "INR", "us$": "USD", "c$": "CAD", "ca$": "CAD", "s$": "SGD", "a$": "AUD",
    "pounds": "GBP", "quid": "GBP", "euro": "EUR", "euros": "EUR",
}  # fmt: skip
_CODES = "gbp eur usd cad aud nzd sgd hkd pkr inr aed sar chf sek nok dkk pln czk jpy cny zar brl mxn ngn kes"
_BEFORE = rf"(?:(?:\b(?:us|ca?|s|a))?\$|[£€₹]|\b(?:{_CODES.replace(' ', '|')}) ?)"
_AFTER = rf"(?: ?(?:[£€$]|(?:{_CODES.replace(' ', '|')}|pounds|quid|euros?|dollars)\b))"
_FIGURE = r"(?:\d{1,3}(?:[,.]\d{3})+|\d{1,9}(?:\.\d\d?)?)(?!\d)"
_SCALE = r"(?: ?(?:k|m|million|lakhs?)\b)"
_SCALES = {"k": 1000, "m": 1_000_000, "million": 1_000_000, "lakh": 100_000, "lakhs": 100_000}
_TO = r" ?(?:-|to) ?"
MONEY = (
    rf"{_BEFORE}{_FIGURE}{_SCALE}?(?:{_TO}{_BEFORE}?{_FIGURE}{_SCALE}?)?{_AFTER}?"
    rf"|\b(?:{_FIGURE}{_SCALE}?{_TO})?(?:{_FIGURE}(?:{_SCALE}{_AFTER}?|{_AFTER})|\d{{2,3}},\d{{3}}\b)"
)


@dataclass(frozen=True)
class Money:
    amounts: list[Decimal]
    """One, or the two ends of a range."""
    currency: str | None
    """None if it was not given, or was a bare $."""


def number(words: str) -> int:
    return NUMBER_WORDS.get(words.lower()) or int(words)


def duration(words: str) -> timedelta:
    words = words.lower().replace("half an ", "0.5 ")
    found = re.fullmatch(r"([\d.]+|\w+(?=[ -]))[ -]?(mo|\w)\w*", words)
    assert found, "Pass only what DURATION matched."
    amount = float(found[1]) if found[1][0].isdigit() else NUMBER_WORDS.get(found[1], 1)
    return timedelta(seconds=amount * _SECONDS[found[2]])


def days(words: str, today: date, order: str, *, is_past: bool) -> tuple[date, date] | None:
    """The first and last day of what DAY matched. `is_past` settles which Friday or 3 March is meant."""
    words = re.sub(r"['’]s$|(?:(?<=today)|(?<=tomorrow)|(?<=yesterday))s$", "", words.lower())
    try:
        if period := _period(words, today, is_past):
            return period
        day = _relative_day(words, today, is_past) or _calendar_day(words, today, order, is_past)
    except (ValueError, OverflowError):
        return None
    return day, day


def times(words: str) -> list[time] | None:
    """One time, or the two ends of a range: "2-3pm" starts in the afternoon, and "11-1pm" in the morning."""
    if words.lower() in ("noon", "midday"):
        return [time(12)]
    clocks = re.findall(_CLOCK, words.lower())
    found: list[time] = []
    for hours, minutes, half in reversed(clocks):
        hour, shared = int(hours), half or clocks[-1][2]
        if hour > (12 if half else 23) or int(minutes or 0) > 59:
            return None
        if shared and hour <= 12:
            hour = hour % 12 + (12 if shared == "pm" else 0)
            hour -= 12 if not half and hour >= 12 and time(hour, int(minutes or 0)) > found[0] else 0
        found.insert(0, time(hour, int(minutes or 0)))
    return found if found == sorted(set(found)) else None


def zone(place: str) -> str | None:
    return _zones().get(place.lower().replace("_", " "))


def money(words: str) -> Money:
    words = words.lower()
    figures = re.findall(rf"({_FIGURE})({_SCALE})?", words)
    amounts: list[Decimal] = []
    for figure, scale in figures:
        is_grouped = re.fullmatch(r"\d{1,3}(?:[,.]\d{3})+", figure) and not (scale and "." in figure)
        amount = Decimal(re.sub("[,.]", "", figure) if is_grouped or figure.count(".") > 1 else figure.replace(",", ""))
        shared = scale or (figures[-1][1] if amount < 1000 else "")
        amounts.append(amount * _SCALES.get(shared.strip(), 1))
    names = re.findall(r"[a-z]*\$|[£€₹]|[a-z]{3,}", words)
    currencies = (_SYMBOLS.get(name) or (name.upper() if name in _CODES.split() else None) for name in names)
    return Money(amounts, next(filter(None, currencies), None))


def _period(words: str, today: date, is_past: bool) -> tuple[date, date] | None:
    if found := re.fullmatch(r"(this|next|last) (week|month|quarter|year)", words):
        step = {"last": -1, "this": 0, "next": 1}[found[1]]
        if found[2] == "week":
            monday = today + timedelta(days=7 * step - today.weekday())
            return monday, monday + timedelta(days=6)
        length = {"month": 1, "quarter": 3, "year": 12}[found[2]]
        return span_of_months((today.year * 12 + today.month - 1) // length * length + step * length, length)
    if found := re.fullmatch(rf"(?:last|past) ({DURATION}|week|month)", words):
        return today - duration(found[1] if found[1] not in ("week", "month") else f"a {found[1]}"), today
    if re.fullmatch(MONTH, words):
        ahead = (_month(words) - today.month) % 12
        return span_of_months(today.year * 12 + today.month - 1 + ahead - (12 if is_past and ahead else 0), 1)
    return (today - timedelta(days=1), today) if words == "overnight" else None


def _relative_day(words: str, today: date, is_past: bool) -> date | None:
    if words.endswith(" ago"):
        return today - duration(words.removesuffix(" ago"))
    if found := re.fullmatch(r"(?:the )?(\w+) after next", words):
        return today + timedelta(days=(_weekday(found[1]) - today.weekday()) % 7 or 7, weeks=1)
    if found := re.fullmatch(r"(.+ (?:weeks?|fortnight)) (?:on|from) (\w+)", words):
        # Said on a Friday, "a week on Friday" is seven days off.
        counted_from = today - timedelta(days=bool(re.fullmatch(WEEKDAY, found[2])))
        return (_relative_day(found[2], counted_from, is_past=False) or today) + duration(found[1])
    if found := re.fullmatch(rf"(?:the )?(\w+) ({WEEKDAY}) (?:of|in) ({MONTH})", words):
        first, last = _period(found[3], today, is_past) or (today, today)
        month = (first + timedelta(days) for days in range(last.day))
        such = [day for day in month if day.weekday() == _weekday(found[2])]
        return such[_PLACES.index(found[1]) if found[1] in _PLACES else -1]
    if found := re.fullmatch(rf"(?:(this|next|last) )?({WEEKDAY})", words):
        weekday = _weekday(found[2])
        if found[1] in ("this", "next"):
            return today + timedelta(days=weekday - today.weekday() + (7 if found[1] == "next" else 0))
        if found[1] == "last" or is_past:
            return today - timedelta(days=(today.weekday() - weekday) % 7 or (7 if found[1] else 0))
        return today + timedelta(days=(weekday - today.weekday()) % 7 or 7)
    if any(map(str.isdigit, words)):
        return None
    return today + timedelta(days={"yesterday": -1, "tomorrow": 1, "tmr": 1, "tmrw": 1}.get(words, 0))


def _calendar_day(words: str, today: date, order: str, is_past: bool) -> date:
    if "-" in words:
        return date.fromisoformat(words)
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    if name := re.search(rf"\b{MONTH}\b", words):
        numbers.insert(1, _month(name[0]))
    elif order == "mdy":
        numbers[:2] = numbers[1], numbers[0]
    day, month, *year = numbers
    if year:
        return date(2000 + year[0] % 100, month, day)
    is_ahead, is_behind = (month, day) > (today.month, today.day), (month, day) < (today.month, today.day)
    return date(today.year - (is_past and is_ahead) + (not is_past and is_behind), month, day)


def _weekday(name: str) -> int:
    return [weekday[:3] for weekday in _WEEKDAYS].index(name[:3])


def _month(name: str) -> int:
    return [month[:3] for month in _MONTHS].index(name[:3]) + 1


@cache
def _zones() -> dict[str, str]:
    regions = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
    names = [name for name in sorted(available_timezones()) if name.startswith(regions)]
    spellings = {key: name for name in names for key in (name, name.rsplit("/", 1)[1])}
    return {key.lower().replace("_", " "): name for key, name in spellings.items()} | _ZONES
