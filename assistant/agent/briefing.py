"""What the tool-using model is told. An outsider's words never are: it gets a handle to them instead."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, get_args
from zoneinfo import ZoneInfo

from anyascii import anyascii
from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python
from rapidfuzz import fuzz, process

from intents.blocks import Choice
from intents.registry import INTENTS
from intents.reply import Reply
from services.ai_orchestration.dto import Message, Said
from services.kernel.access import Actor
from services.kernel.dto import CODE, CandidateName, Named, Untrusted

HANDLE = re.compile(r"\[\[text-\d+\]\]")

_TURNS_RECALLED = 10
_MOST_ITEMS = 25
_WORD = re.compile(r"[^\W\d_]+")
_REFUSALS = {
    403: "The person's role does not allow this.",
    404: "No such record exists, or the person may not see it.",
    409: "The record's state does not allow this.",
    422: "An argument is missing, wrong or ambiguous.",
}


@dataclass(frozen=True)
class Withheld:
    text: str
    about: CandidateName | None


class Briefing:
    """For one turn."""

    def __init__(self, actor: Actor, text: str, history: list[Said], focus: list[Named]) -> None:
        self.texts: dict[str, Withheld] = {}
        """What each handle stands for."""
        self.records = {record.code: record for record in focus}
        self._actor, self._text, self._history, self._focus = actor, text, history[-_TURNS_RECALLED:], focus
        typed = (said.text for said in [*self._history, Said("user", text)] if said.by == "user")
        self._typed = list(dict.fromkeys(_WORD.findall(" ".join(typed))))

    def opening(self) -> list[Message]:
        now = datetime.now(ZoneInfo(self._actor.time_zone))
        context = {
            "person": {"name": self._actor.name, "email": self._actor.email, "date_order": self._actor.date_order},
            "now": f"{now:%A %Y-%m-%d %H:%M} {self._actor.time_zone}",
            "records_in_focus": self._view(self._focus),
        }
        earlier = [said if said.by == "user" else _outline(said) for said in self._history]
        while earlier and earlier[0].by != "user":
            earlier.pop(0)
        return [*earlier, Said("user", f"Context: {to_json(context).decode()}\n\nMessage: {self._text}")]

    def report(self, reply: Reply) -> dict[str, Any]:
        """A refusal or a preview may quote anyone anywhere in its words, so only its outline is passed on."""
        self.records |= {record.code: record for record in reply.records}
        if reply.outcome == "answered":
            return {"outcome": "answered", "result": self._view(reply.data)}
        if reply.outcome == "needs_confirmation":
            return {"outcome": "previewed", "note": "Nothing has changed. The person sees the preview and decides."}
        options = [option for block in reply.blocks if isinstance(block, Choice) for option in block.options]
        outline = {
            "outcome": reply.outcome,
            "why": _REFUSALS.get(reply.status),
            "argument": reply.asks_for,
            "could_be": [option.arguments.get(reply.asks_for or "") for option in options],
            "note": "The person is shown the full reason.",
        }
        return {key: value for key, value in outline.items() if value}

    def _view(self, value: Any, about: CandidateName | None = None) -> Any:
        if isinstance(value, CandidateName):
            called = " ".join(self._words_for(value.name))
            return {"code": value.code} | ({"called": called} if called else {})
        if isinstance(value, BaseModel):
            return dict(self._fields(value, getattr(value, "candidate", about)))
        if isinstance(value, list):
            more = len(value) - _MOST_ITEMS
            return [self._view(item, about) for item in value[:_MOST_ITEMS]] + [f"and {more} more"] * (more > 0)
        if isinstance(value, dict):
            return {str(key): self._view(item, about) for key, item in value.items()}
        if isinstance(value, datetime):
            return f"{value.astimezone(ZoneInfo(self._actor.time_zone)):%Y-%m-%d %H:%M}"
        return to_jsonable_python(value)

    def _fields(self, model: BaseModel, about: CandidateName | None) -> Iterator[tuple[str, Any]]:
        for name, field in type(model).model_fields.items():
            value = getattr(model, name)
            if field.exclude or value is None or (name == "id" and hasattr(model, "code")):
                continue
            is_untrusted = _is_marked([field.rebuild_annotation()])
            yield name, self._handle(value, about) if is_untrusted and value else self._view(value, about)

    def _handle(self, value: Any, about: CandidateName | None) -> str:
        handle = f"[[text-{len(self.texts) + 1}]]"
        self.texts[handle] = Withheld(_as_text(to_jsonable_python(value)), about)
        return handle

    def _words_for(self, name: str) -> Iterator[str]:
        """A name comes from a CV, but the person's own words for it can be trusted, and tell who is who."""
        for word in _WORD.findall(name):
            if found := process.extractOne(word, self._typed, processor=_folded, scorer=fuzz.ratio, score_cutoff=80):
                yield found[0]


def _outline(said: Said) -> Said:
    """An earlier reply may quote a CV. The order of its codes is what "the second one" needs."""
    codes = list(dict.fromkeys(CODE.findall(said.text)))[:_MOST_ITEMS]
    source = "".join(f" from {name}" for name in INTENTS if name in said.text)
    named = f" that named, in order: {', '.join(codes)}" if codes else ""
    return Said("assistant", f"(A reply{source}{named}.)")


def _is_marked(annotations: Iterable[Any]) -> bool:
    return any(isinstance(each, Untrusted) or _is_marked(get_args(each)) for each in annotations)


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(_as_text(item) for key, item in value.items() if item and key != "span")
    return "; ".join(map(_as_text, value)) if isinstance(value, list) else str(value)


def _folded(word: str) -> str:
    return anyascii(word).lower()
