"""Dates as spreadsheets spell them. Whether day or month comes first is taken from the sheet, or asked."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser

from services.moving_in.dto import DateOrder

_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d{1,2}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{4}|\d\d)(?![\d:])")
_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_SECONDS_SINCE_1970 = re.compile(r"(1\d{9})(?:\d{3})?")
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
_NOT_DAYS = (datetime.fromisoformat("1904-01-01"), datetime.fromisoformat("1908-03-03"))
_HOUR = 3600
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"BST": 1, "CET": 1, "CEST": 2}


def orders_shown(values: Iterable[str]) -> tuple[dict[DateOrder, str], str | None]:
    """A value that proves each order, and one that could be either."""
    proofs: dict[DateOrder, str] = {}
    doubtful = None
    for value in values:
        if found := _YEAR_LAST.match(value):
            one, two = int(found[1]), int(found[2])
            if min(one, two) <= 12 < max(one, two) <= 31:
                proofs.setdefault("day_first" if one > 12 else "month_first", value)
            elif one != two and 0 < min(one, two) <= max(one, two) <= 12:
                doubtful = doubtful or value
    return proofs, doubtful


def read_date(value: str, order: DateOrder, zone: ZoneInfo) -> datetime | None:
    """A day with no time is taken as its noon, which is the same day for most of the world."""
    try:
        moment = _parse(value, order)
        if moment is None or not 1970 <= moment.year < 2200:
            return None
        if moment.tzinfo is None:
            moment = moment.replace(hour=12 if moment.time() == time() else moment.hour, tzinfo=zone)
        return moment.astimezone(UTC)
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        return None


def _parse(value: str, order: DateOrder) -> datetime | None:
    if len(value) > 60:
        return None
    if _SERIAL.fullmatch(value):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(value.replace(",", ".")) * 24 * _HOUR))
    if found := _SECONDS_SINCE_1970.fullmatch(value):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if found := _YEAR_LAST.match(value):
        day, month = (found[1], found[2]) if order == "day_first" else (found[2], found[1])
        year = int(found[3]) + (0 if len(found[3]) == 4 else 2000 if int(found[3]) < 70 else 1900)
        value = f"{year}-{month:0>2}-{day:0>2}{value[found.end() :]}"
    elif not re.search(r"^\d{4}|[^\W\d]{3}", value) or (value.isdigit() and len(value) != 8):
        return None
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        return _in_words(re.sub("[年月]", "-", value).replace("日", " "))


def _in_words(value: str) -> datetime | None:
    """The parser fills in what is missing, so a date is whole only if two fillings agree. It also swaps to fit."""
    zones = {name: hours * _HOUR for name, hours in _ZONES.items()}
    with warnings.catch_warnings(action="error"):
        one, two = (parser.parse(value, default=default, tzinfos=zones) for default in _NOT_DAYS)
    written = re.match(r"\d{4}[-/.](\d\d?)[-/.]", value)
    return one if one == two and (not written or int(written[1]) == one.month) else None
