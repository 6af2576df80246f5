"""Working hours, which come round every week, and time off, which happens once."""

import re
from datetime import time
from itertools import pairwise

from assistant.request import Doubt
from assistant.slots.moments import as_moment, plain_words, take_when
from assistant.slots.sheet import Sheet
from assistant.words.quantities import MONTH, WEEKDAY
from assistant.words.times import PARTS_OF_DAY, When
from services.interview.dto import WEEKDAYS

_DAY = rf"(?:{WEEKDAY}|sat|sun)s?"
_DAYS = rf"\b(?:({_DAY})(?: ?(?:-|to|through|thru|until) ?({_DAY}))?|(weekdays?)|(weekends?)|(every ?day|daily))\b"
_WEEKLY = (
    r"\b(?:(?<!not )(?<!n't be )(?<!off )(?<!of )work(?:s|ing)?|hours|every|each|weekdays?|weekends|never|usually"
    r"|always|only|starts?|finish(?:es)?|from now on|\w{3,6}days(?<!holidays)|mornings|afternoons|time ?zone)\b"
)
_ONCE = (
    r"\b(?:today|tomorrow|tmrw?|tonight|next|this|\d\d?(?:st|nd|rd|th)"
    rf"|\d+[/-]\d+[/-]\d+|\d+/\d+|\d\d? {MONTH}|{MONTH} \d\d?)\b"
)
_AWAY = (
    r"\b(?:not|\w+n't|cant|dont|cannot|no|never|off|away|out|block\w*|unavailable|busy|leave|holidays?|vacation|pto|ooo"
    r"|sick|except|travell?ing|keep)\b"
)
_FREE_AGAIN = (
    r"\b(?:(?:cancel|remove|delete|clear|drop|scrap)\b.*\b(?:off|leave|holiday|vacation|pto|absence|block)|unblock"
    r"|no longer (?:away|off|out|on)|(?:free|available|back)\b.*\b(?:again|after all)|is (?:off|cancelled)\W*$)\b"
)
_CLAUSE = r"[,;]? (?:but|except)\b|[,;](?=[^,;]*\b(?:off|not|no)\b)"


def read_availability(sheet: Sheet) -> None:
    text = plain_words(sheet.message).lower().replace("’", "'")
    has_dates = re.search(_ONCE, text)
    is_a_range_of_hours = not re.search(_AWAY, text) and re.search(
        r"\d ?(?:[ap]m)? ?(?:-|to|and) ?\d|\b(?:after|before) \d", text
    )
    if not has_dates and not re.search(_FREE_AGAIN, text) and (re.search(_WEEKLY, text) or is_a_range_of_hours):
        # "Friday 2 to 5" may mean this Friday only, so changing every week is shown first.
        sheet.is_exact &= bool(re.search(_WEEKLY, text)) or len(re.findall(rf"\b(?:{_DAY})\b", text)) != 1
        edges = [0, *(found.start() for found in re.finditer(_CLAUSE, text)), len(text)]
        for start, end in pairwise(edges):
            _read_hours(sheet, " " * start + text[start:end])
    else:
        _read_time_off(sheet, text)
    while sheet.message.take(r"\b(?:not|no|never|except|\w+n't|ooo|pto)\b"):
        pass


def _read_time_off(sheet: Sheet, text: str) -> None:
    when = take_when(sheet, "away_from")
    start, end = PARTS_OF_DAY.get(when.part_of_day or "", (None, None))
    start, end = when.at or start, when.until or end
    if start and not end and when.at and not when.is_open_ended:
        sheet.is_exact = False  # "Away at 2" gives no end, so it is taken to last the day.
    if when.skips_days:
        question = "Time off is one stretch, so give each day in a message of its own. Which first?"
        sheet.doubts.append(Doubt(field="away_from", question=question))
        return
    if when.first_day != when.last_day and (start or end) and not (when.at and not when.until):
        question = "Time off is one stretch. Give one day's hours, or the first and last whole day."
        sheet.doubts.append(Doubt(field="away_from", question=question))
    sheet.put("away_from", as_moment(when.first_day, start))
    sheet.put("away_until", as_moment(when.last_day, end))
    sheet.put("time_zone", when.zone)
    if re.search(_FREE_AGAIN, text) or (when.first_day and not re.search(_AWAY, text)):
        sheet.put("free_again", True)
    elif not when.spans and not sheet.doubts and not sheet.given and re.search(_AWAY, text):
        sheet.doubts.append(Doubt(field="away_from", question="On which days?"))


def _read_hours(sheet: Sheet, clause: str) -> None:
    days: list[str] = []
    for found in re.finditer(_DAYS, clause):
        days += _weekdays(found)
        sheet.message.read(*found.span())
        clause = clause[: found.start()] + " " * len(found[0]) + clause[found.end() :]
    when, is_off = take_when(sheet, "from_time", clause), re.search(_AWAY, clause)
    sheet.put("time_zone", when.zone)
    start, end = _hours_left(sheet, when) if is_off else _hours_given(when, clause)
    if is_off and not start and not end:
        sheet.put("days_off", days)
        return
    if (days and sheet.has("weekdays")) or ((start or end) and (sheet.has("from_time") or sheet.has("until_time"))):
        sheet.doubts.append(Doubt(field="weekdays", question="Give one set of hours at a time. Which days first?"))
    sheet.put("weekdays", days)
    sheet.put("from_time", as_moment(None, start))
    sheet.put("until_time", as_moment(None, end))
    is_whole_week = not is_off and (len(days) > 2 or re.search(r"\bonly\b(?!.*\b(?:until|till|morning|after))", clause))
    if days and not is_whole_week:
        sheet.put("keep_other_days", True)


def _hours_given(when: When, clause: str) -> tuple[time | None, time | None]:
    if when.at and not when.until and re.search(r"\b(?:finish|stop|end|done)", clause):
        return None, when.at
    usual = PARTS_OF_DAY.get(when.part_of_day or "", (None, None))
    return when.at or usual[0], when.until or usual[1]


def _hours_left(sheet: Sheet, off: When) -> tuple[time | None, time | None]:
    """With none before 10, the day starts at 10."""
    start, end = _hours_given(off, "")
    if start and end:
        question = "Working hours are one stretch a day. Say when they start and end, or block that time in Outlook."
        sheet.doubts.append(Doubt(field="from_time", question=question))
    return end, start


def _weekdays(found: re.Match[str]) -> list[str]:
    if not found[1]:
        return list(WEEKDAYS[:5] if found[3] else WEEKDAYS[5:] if found[4] else ())
    first, last = ([day[:3] for day in WEEKDAYS].index(name[:3]) for name in (found[1], found[2] or found[1]))
    return [WEEKDAYS[(first + step) % 7] for step in range((last - first) % 7 + 1)]
