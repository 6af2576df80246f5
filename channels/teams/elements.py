"""Adaptive Card elements that keep text literal. TextBlock and FactSet read it as Markdown, so they are never used."""

import re
from typing import Any

from services.kernel.orm import Json

_JOINER = "\u2060"
# Even a TextRun expands {{DATE(…)}} and {{TIME(…)}}.
_FUNCTION = re.compile(r"\{(?=\{)")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = str.maketrans("[]<>*_`~\\\n", "［］‹›∗＿ˋ∼＼ ")
_ADDRESS = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=&)(?=#?\w+;)", re.IGNORECASE)


def run(text: str, **style: Any) -> Json:
    return {"type": "TextRun", "text": _literal(text), **style}


def paragraph(*runs: Json, **layout: Any) -> Json:
    return {"type": "RichTextBlock", "inlines": list(runs), **layout}


def column(width: str | int, *items: Json, **layout: Any) -> Json:
    return {"type": "Column", "width": width, "items": list(items), **layout}


def columns(*each: Json, **layout: Any) -> Json:
    return {"type": "ColumnSet", "columns": list(each), **layout}


def inert(text: str) -> str:
    """For titles and notices, which cannot hold a TextRun: nothing is left that a client could take for markup."""
    return _ADDRESS.sub(_JOINER, _literal(text).translate(_LOOKALIKES))


def _literal(text: str) -> str:
    return _FUNCTION.sub("{" + _JOINER, _DIRECTION_OVERRIDES.sub("", text))
