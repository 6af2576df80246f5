"""Gives each value its place in the text, and holds back the doubtful ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.candidate.dto import DOUBTFUL, FieldName, Finding, Span

_NAMED_OUR_WAY = ("skill", "language")
_BREAK = r"(?:-\n|\s{1,3})?"


class Claim(NamedTuple):
    value: str
    confidence: float
    within: Span | None = None
    """The passage that it was read from."""


class Findings:
    def __init__(self, text: str, legibility: float = 1) -> None:
        self.all: list[Finding] = []
        self._text, self._legibility = text, legibility

    def keep(self, field: FieldName, claim: Claim | None, entry: int | None = None) -> str | None:
        """Records the claim, and gives its value unless it is doubtful."""
        if claim is None:
            return None
        written = re.sub("^https://", "", claim.value) if field == "link" else claim.value
        span = claim.within if field in _NAMED_OUR_WAY else locate(written, self._text, claim.within) or claim.within
        confidence = round(claim.confidence * self._legibility, 2)
        self.all.append(Finding(field=field, value=claim.value, confidence=confidence, span=span, entry=entry))
        return claim.value if self.trusts(claim) else None

    def trusts(self, claim: Claim | None) -> bool:
        return claim is not None and round(claim.confidence * self._legibility, 2) >= DOUBTFUL

    def keep_all(self, field: FieldName, claims: list[Claim]) -> list[str]:
        return [value for claim in claims if (value := self.keep(field, claim))]


def locate(value: str, text: str, within: Span | None = None) -> Span | None:
    start, end = within or (0, len(text))
    first = text.find(value, start, end)
    if first >= 0 and _is_whole(text, first, first + len(value)):  # As is usual, and it spares compiling a pattern.
        return first, first + len(value)
    return next(occurrences(value, text, within), None)


def occurrences(value: str, text: str, within: Span | None = None) -> Iterator[Span]:
    """Where the text has these whole words, whatever their case and wherever its lines break."""
    if any(map(str.isalnum, value)):
        pattern = re.compile(_BREAK.join(re.escape(char) for char in value if not char.isspace()), re.IGNORECASE)
        spans = (match.span() for match in pattern.finditer(text, *(within or (0, len(text)))))
        yield from (span for span in spans if _is_whole(text, *span))


def _is_whole(text: str, start: int, end: int) -> bool:
    """Chinese and Japanese put no space between words."""
    edges = (text[max(start - 1, 0) : start + 1] if start else "", text[end - 1 : end + 1])
    return not any(len(pair) == 2 and pair.isalnum() and max(pair) < "\u2e80" for pair in edges)
