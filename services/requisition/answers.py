"""The answer that a job wants to one of its questions: yes, no, some of the choices, or a bound such as ">= 3"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from services.config.dto import alternatives

QUOTED = r"""(?:“[^”]+”|"[^"]+"|(?<!\w)['‘].+?['’](?!\w))"""
_WANTED = r"(?:yes|no)\b(?! more| less| fewer)|(?:[^,;\n]|,(?=\d{3}))+"
_MARKS = r"(?P<marks>(?: ?, ?(?:(?:must|nice to)[- ]have|weight [\d.]+%?|[\d.]+ ?%|x\d\b))*)"
ASKED = re.compile(
    rf"\bask(?:ing)?(?: them| applicants| candidates)?:? (?P<wording>{QUOTED})[ ,:]*(?:and )?(?:(?:the "
    rf"|their )?answer )?"
    rf"(?:(?P<must>must|has to|needs to)|should|ideally|preferably)(?: be| answer| say)? (?P<wanted>{_WANTED}){_MARKS}",
    re.I,
)
_ANSWERED = re.compile(
    rf"\b(?P<must>must )?answers? (?P<wanted>[^“\";\n]{{1,200}}?) to (?P<wording>{QUOTED}){_MARKS}", re.I
)
_BOUND = re.compile(
    r"(?P<before>[^\d£$€]*?) ?[£$€]?(?P<number>\d+(?:,\d{3})*(?:\.\d+)?) ?(?P<thousands>k\b)?(?P<after>.*)", re.I
)
_AT_LEAST = re.compile(r">=|≥|\+|\bat least|\bmin|\bor (?:more|above|over)|\bno (?:less|fewer) than", re.I)
_AT_MOST = re.compile(r"<=|≤|\bat most|\bmax|\bup to|\bor (?:less|fewer|under|below)|\bno more than", re.I)
_STRICT = re.compile(r"[<>]|\b(?:over|under|above|below|(?:more|less|fewer) than)\b", re.I)


def split_off_answers(phrase: str) -> Iterator[str | tuple[dict[str, Any], str]]:
    """The phrase in pieces: plain text, and for each wanted answer its fields and the marks that follow it."""
    found = ASKED.search(phrase) or _ANSWERED.search(phrase)
    if not found:
        yield phrase
        return
    if before := re.sub(r"(?:\W|\band\b)+$", "", phrase[: found.start()]):
        yield from split_off_answers(before)
    fields = {"kind": "answer", "term": found["wording"][1:-1], "threshold": found["wanted"]}
    yield fields | ({"must_have": True} if found["must"] else {}), found["marks"]
    if after := re.sub(r"^(?:[\s,;.]|\band\b)+", "", phrase[found.end() :]):
        yield from split_off_answers(after)


def read_wanted(words: str) -> str:
    words = words.strip(" .'\"“”‘’")
    if words.lower() in ("yes", "no"):
        return words.lower()
    if found := _BOUND.fullmatch(words):
        number = Decimal(found["number"].replace(",", "")) * (1000 if found["thousands"] else 1)
        around = f"{found['before']} {found['after']}"
        for sign, cue in ((">=", _AT_LEAST), ("<=", _AT_MOST)):
            if cue.search(around):
                return f"{sign} {number.normalize():f}"
        if _STRICT.search(around) or not around.strip():
            raise ValueError(f"Say whether {found['number']} itself will do: write “at least” or “at most” before it")
    if not words:
        raise ValueError("Say which answer is wanted, such as yes, or at least 3")
    return " or ".join(choice.strip("'\"“”‘’") for choice in alternatives(words))


def is_bound(wanted: str) -> bool:
    return wanted.startswith((">= ", "<= "))


def wanted_label(wanted: str) -> str:
    if not is_bound(wanted):
        return wanted
    return f"{'at least' if wanted[0] == '>' else 'at most'} {Decimal(wanted[3:]):,f}"
