"""A time in plain words, typed into a form or sent by a program."""

import re
from contextlib import suppress
from datetime import datetime, time
from zoneinfo import ZoneInfo

from assistant.slots.moments import as_moment, when_in
from assistant.words.times import When
from intents.forms import IN_WORDS
from services.kernel.access import Actor
from services.kernel.errors import Invalid

_LONGEST = 100
_JOINING = {"on", "at", "by", "in", "due", "before", "this", "the", "of"}


def read_due(field: str, words: str, actor: Actor) -> str:
    """Every word must be understood. A day alone is left as one, for the service to give an hour."""
    with suppress(ValueError):
        return datetime.fromisoformat(words.strip()).isoformat()
    now = datetime.now(ZoneInfo(actor.time_zone))
    when = _understood(field, re.sub(r"(?i)^\s*(?:until|till?)\b", "", words), actor)
    return f"{when.moment(now, default=time.min).astimezone(now.tzinfo):%Y-%m-%dT%H:%M}"


def read_start(field: str, words: str, actor: Actor) -> str:
    """A day alone or a time alone is left as one: each means something to the service."""
    if re.fullmatch(r"[\dTZ:+. -]*", words):
        return words
    when = _understood(field, words, actor)
    if when.first_day != when.last_day or when.is_open_ended or (when.zone and not (when.day and when.at)):
        raise Invalid(field, "Give one day and a time, such as “Friday at 3pm”.")
    if when.day and when.zone:
        return when.moment(datetime.now(ZoneInfo(when.zone))).isoformat(timespec="minutes")
    return as_moment(when.day, when.at) or words


def read_send_at(field: str, words: str, actor: Actor) -> str:
    if re.fullmatch(r"[\dTZ:+. -]*", words):
        return words
    when = _understood(field, words, actor)
    at = when.moment(datetime.now(ZoneInfo(actor.time_zone)))
    return (at if when.zone else at.replace(tzinfo=None)).isoformat(timespec="minutes")


def _understood(field: str, words: str, actor: Actor) -> When:
    when = when_in(words, actor) if len(words) <= _LONGEST else None
    if when and when.question:
        raise Invalid(field, when.question)
    if when and (when.first_day or when.at or when.until or when.part_of_day):
        unread = "".join(" " if any(a <= at < b for a, b in when.spans) else letter for at, letter in enumerate(words))
        if set(re.findall(r"\w+", unread.lower())) <= _JOINING:
            return when
    raise Invalid(field, "I can't read that as a time. Try “Friday at 3pm”, “in 2 hours” or 2030-01-31T14:00.")


IN_WORDS.update(
    {
        ("task.create", "due"): read_due,
        ("task.snooze", "until"): read_due,
        ("interview.schedule", "start"): read_start,
        ("interview.reschedule", "start"): read_start,
        ("message.send", "send_at"): read_send_at,
    }
)
