"""Days and times in a message, for the readers of arguments."""

import re
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from assistant.request import Doubt
from assistant.slots.sheet import Sheet
from assistant.words.message import HEAD, READ, Kind, Message
from assistant.words.times import When, read_when
from services.kernel.access import Actor

_MAY_BE_A_TIME = (Kind.DAY, Kind.TIME, Kind.ZONE, Kind.DURATION, Kind.MONEY, Kind.PHONE)
_BEFORE_A_CHANGE = (
    r"\bfrom (?P<first>[^,;]{1,30}?)(?= (?:to|until) \S)|\b(?:from|instead of|rather than|not) (?P<last>[^,;]{1,30})$"
)


def plain_words(message: Message) -> str:
    """Its unread text, at the same offsets, with records blanked out: someone called April is no month."""
    letters = list(message.head[:HEAD].replace(READ, " "))
    for each in (each for each in message.mentions if each.end <= len(letters) and message.shape[each.start] != READ):
        is_record = each.kind not in _MAY_BE_A_TIME and (each.options or each.is_pointer)
        letters[each.start : each.end] = (
            "_" * (each.end - each.start) if is_record else message.text[each.start : each.end]
        )
    return "".join(letters)


def when_in(text: str, actor: Actor, *, is_past: bool = False) -> When | None:
    return read_when(text, datetime.now(ZoneInfo(actor.time_zone)), actor.date_order, is_past=is_past)


def take_when(sheet: Sheet, field: str, text: str | None = None, *, is_past: bool = False) -> When:
    """An empty one if there is none, or if it has to be asked about, which is then done for `field`."""
    when = when_in(plain_words(sheet.message) if text is None else text, sheet.actor, is_past=is_past) or When()
    mark_read(sheet.message, when)
    if when.question:
        sheet.doubts.append(Doubt(field=field, question=when.question))
        for leftover in sheet.message.unread(Kind.DAY, Kind.TIME):
            sheet.message.read(leftover.start, leftover.end)
        return When(length=when.length)
    return when


def mark_read(message: Message, when: When) -> None:
    for start, end in when.spans:
        message.read(start, end)
        for each in (each for each in message.mentions if each.start < end and start < each.end):
            message.read(each.start, each.end)


def as_moment(day: date | None, at: time | None) -> str | None:
    if day and at:
        return f"{day}T{at:%H:%M}"
    return f"{at:%H:%M}" if at else day.isoformat() if day else None


def old_times(text: str, actor: Actor) -> list[tuple[int, int]]:
    """Where a change says what it was before: "from Monday to Friday", "to Friday from Monday", "not Monday"."""
    spans = []
    for found in re.finditer(_BEFORE_A_CHANGE, text, re.I):
        before = when_in(text[: found.start()], actor)
        follows_the_new = before is not None and max(end for _, end in before.spans) >= found.start() - 2
        old = when_in(f"at {found['first'] or found['last']}", actor)
        if old and min(old.spans)[0] <= len("at the ") and (found["first"] or follows_the_new):
            spans.append(found.span())
    return spans
