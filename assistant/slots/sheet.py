"""What the readers of arguments work on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from assistant.focus import Focus
from assistant.request import ChainChange, Doubt
from assistant.words import quantities
from assistant.words.lexicon import Lexicon
from assistant.words.message import READ, Kind, Mention, Message
from assistant.words.names import MOST_OPTIONS
from intents.registry import Intent, Read
from services.kernel.access import Actor
from services.kernel.dto import Input

AFTER_A_VALUE = (
    "not|now|instead|rather than|please|pls|thanks|asap|from(?! home)|since|because|until|as (?:of|per)"
    "|starting|effective"
)
VALUE = rf"((?:(?!\s+(?:and|but|{AFTER_A_VALUE})\b|\s-\s|\.(?:\s|$))[^,;:!?\n{READ}\ue000-\ue0fe])+)"
"""A short free value, up to the end of its phrase."""

PEOPLE = r"{candidate}(?:(?:\s*(?:,|&|\+|\band\b|\bplus\b))*\s*{candidate})*"
ANYONE = r"(?:{user}|{email}|\b(?:me|myself|i)\b)"
"""A colleague, or the speaker."""

_NOUNS = {Kind.CANDIDATE: "candidate", Kind.JOB: "job", Kind.ITEM: "inbox item", Kind.USER: "colleague"}


@dataclass
class Sheet:
    """Each reader takes what it understands out of the message, and writes it down here."""

    intent: Intent[Any]
    message: Message
    actor: Actor
    focus: Focus
    lexicon: Lexicon
    given: dict[str, Any]
    """The arguments of the request that this message amends, if it amends one."""
    arguments: dict[str, Any] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    is_exact: bool = True
    reweighed: dict[str, float] = field(default_factory=dict)
    successors: dict[str, str] = field(default_factory=dict)
    chain_change: ChainChange | None = None

    @property
    def now(self) -> datetime:
        return datetime.now(ZoneInfo(self.actor.time_zone))

    def has(self, name: str) -> bool:
        return name in self.arguments or any(doubt.field == name for doubt in self.doubts)

    def put(self, name: str, value: Any) -> None:
        if value not in (None, "", []):
            self.arguments[name] = value

    def put_phrase(self, name: str, source: str) -> None:
        """The text, as typed, of the pattern's last group. A person named in the match is left to be read."""
        if not self.has(name) and (found := self.message.find(source)):
            people = self.message.within(found.span(), Kind.CANDIDATE)
            bounds = [found.start(), *(edge for each in people for edge in (each.start, each.end)), found.end()]
            for start, end in zip(bounds[::2], bounds[1::2], strict=True):
                self.message.read(start, end)
            self.put(name, self.message.typed(found.span(found.lastindex or 0)).strip(" \"'“”."))

    def put_record(self, name: str, mention: Mention) -> None:
        """In a list if the argument is one. A mention that is not clearly one record is asked about."""
        self.message.read(mention.start, mention.end)
        self.is_exact &= not mention.is_guess
        is_list = isinstance(self.arguments.get(name), list)
        if is_list and (mention.is_group or mention.value):
            self.arguments[name] += [code for code in mention.options if code not in self.arguments[name]]
        elif mention.value:
            self.arguments[name] = mention.value
        else:
            options = dict(list((mention.options or mention.nearest).items())[:MOST_OPTIONS])
            self.doubts.append(Doubt(field=name, question=self._question(mention), options=options))

    def keep(self, *names: str) -> None:
        """What their own reader did not find stays as it was, so that the generic one cannot guess at it."""
        for name in names:
            self.arguments.setdefault(name, self.given.get(name, []))

    def days(self, name: str, mention: Mention) -> tuple[date, date] | None:
        words, today = self.message.read(mention.start, mention.end), self.now.date()
        span = quantities.days(mention.value or "", today, self.actor.date_order, is_past=isinstance(self.intent, Read))
        if span is None:
            self.doubts.append(Doubt(field=name, question=f"“{words}” is not a date that I can read. Which day?"))
        return span

    def _question(self, mention: Mention) -> str:
        noun, words = _NOUNS[mention.kind], re.sub(r"['’]s$", "", self.message.typed(mention))
        if len(mention.options) > MOST_OPTIONS:
            return f"Many match “{words}”. Pick one of these, or give the full name or the code."
        if mention.options:
            return f"Which {noun} do you mean by “{words}”?"
        if mention.is_pointer:
            return f"I don't know which {noun} “{words}” is. Give a name or a code."
        missing = f"“{words}”" if mention.kind is Kind.JOB else f"anyone called “{words}”"
        return f"I can't find {missing}. Which {noun} do you mean?"


Readers = list[tuple[type[Input], Callable[[Sheet], None]]]


def titled(words: str) -> str:
    """Capitals for a name or a place that was typed without any."""
    if not words.islower():
        return words
    return " ".join(word if word in ("of", "and", "de", "van", "von") else word.title() for word in words.split())
