"""A due time in plain words, typed into a form or sent by a program."""

import re
from contextlib import suppress
from datetime import datetime, time
from zoneinfo import ZoneInfo

from assistant.words.times import read_when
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
    words = re.sub(r"(?i)^\s*(?:until|till?)\b", "", words)
    when = read_when(words, now, actor.date_order) if len(words) <= _LONGEST else None
    if when and when.question:
        raise Invalid(field, when.question)
    if when and (when.first_day or when.at or when.until or when.part_of_day):
        unread = "".join(" " if any(a <= at < b for a, b in when.spans) else letter for at, letter in enumerate(words))
        if set(re.findall(r"\w+", unread.lower())) <= _JOINING:
            return f"{when.moment(now, default=time.min).astimezone(now.tzinfo):%Y-%m-%dT%H:%M}"
    raise Invalid(field, "I can't read that as a time. Try “Friday at 3pm”, “in 2 hours” or 2030-01-31T14:00.")


IN_WORDS.update({("task.create", "due"): read_due, ("task.snooze", "until"): read_due})
