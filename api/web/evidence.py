"""A CV's text, cut into passages where the evidence for a score starts and ends."""

from dataclasses import dataclass
from itertools import pairwise

from services.scoring.dto import CriterionView


@dataclass(frozen=True)
class Passage:
    text: str
    supports: list[int]
    """Indexes of the criteria that quote it."""


def passages(text: str, criteria: list[CriterionView]) -> list[Passage]:
    """A quote from an earlier CV is not marked in this one."""
    spans = {
        index: each.span
        for index, each in enumerate(criteria)
        if each.span and text[slice(*each.span)].strip() == each.quote
    }
    cuts = sorted({0, len(text), *(min(edge, len(text)) for span in spans.values() for edge in span)})
    return [
        Passage(text[start:end], [index for index, (first, last) in spans.items() if first <= start < last])
        for start, end in pairwise(cuts)
    ]
