"""Who is away, who covers, and on which days."""

from datetime import date, timedelta

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.message import Kind
from assistant.words.times import read_when
from services.assignment.dto import ArrangeCover, ShowCover

_ENDING = (
    r"^\W*(?:\w+ ){0,3}?(?:(?:end|stop)\b(?!(?: \w+){0,3} (?:on |after )?{day})|(?:cancel|remove|call off)\b)"
    r"|\b(?:i'?m|am|is) back\b(?! on| in| {day})|^back\b|\boff cover\b"
)
_NEW_END = r"\b(?:ends?|stops?|finish(?:es)?|extend|shorten|last day)\b"
_ABSENT = (
    r"\b(?:cover(?:s|ing)?|stand(?:s|ing)? in|fill(?:s|ing)? in|look(?:s|ing)? after|deputi[sz]es?)(?: for)? ({user})"
    r"|({user}) (?:is |will be |goes )?(?:away|off(?! cover)|out|sick|back|on (?:\w+ )?(?:holiday|leave|vacation))\b"
    r"|(?<!\bgive )(?<!\bhand )({user}) (?:jobs|reqs|roles|work|desk|candidates|vacancies)\b"
)


def read_cover(sheet: Sheet) -> None:
    message = sheet.message
    is_ending = bool(message.find(_ENDING))
    sheet.put("end", is_ending or None)
    if absent := message.find(_ABSENT):
        sheet.put_record("absent", message.within(absent.span(absent.lastindex or 0), Kind.USER)[0])
    if covering := message.unread(Kind.USER, Kind.EMAIL):
        sheet.put_record("user", covering[0])
    elif absent and not is_ending and message.take(r"\bi(?:'ll| will|'m| am| can)? (?:cover|stand|fill|look)"):
        sheet.put("user", sheet.actor.email)
    if not is_ending:
        _read_days(sheet)
    sheet.keep("user", "absent", "first_day", "last_day")


def read_whose(sheet: Sheet) -> None:
    if not sheet.message.unread(Kind.USER) and sheet.message.take(r"\b(?:my|for me|(?:am|do) i)\b"):
        sheet.put("user", sheet.actor.email)


def _read_days(sheet: Sheet) -> None:
    message, now = sheet.message, sheet.now
    is_open_ended = message.find(r"\b(?:from|starting|as of) {day}") and len(message.unread(Kind.DAY)) == 1
    is_return = message.find(r"\bback (?:on )?(?:{day}|the \d)")
    text, length = message.text, None
    if lasting := message.find(r"(?<=\bfor ){duration}"):
        length = quantities.duration(message.read(*lasting.span()))
        text = text[: lasting.start()] + " " * len(lasting[0]) + text[lasting.end() :]
    when = read_when(text, now, sheet.actor.date_order)
    first, last = (when.first_day, when.last_day) if when else (None, None)
    is_one_day = first == last or (first == now.date() and not message.find(r"\b(?:today|now)\b"))
    for span in when.spans if when else ():
        message.read(*span)
    if when and when.question:
        sheet.doubts.append(Doubt(field="last_day", question=when.question))
    elif length:
        _put_days(sheet, first, (first or now.date()) + max(length - timedelta(days=1), timedelta()))
    elif is_return and last:
        _put_days(sheet, first if first != last else None, last - timedelta(days=1))
    elif is_one_day and not is_open_ended and ("first_day" in sheet.given or message.find(_NEW_END)):
        _put_days(sheet, None, last)  # It says when it ends.
    else:
        _put_days(sheet, first, None if is_open_ended else last)


def _put_days(sheet: Sheet, first: date | None, last: date | None) -> None:
    sheet.put("first_day", first and first.isoformat())
    sheet.put("last_day", last and last.isoformat())


READERS: Readers = [(ArrangeCover, read_cover), (ShowCover, read_whose)]
