"""Splits the rows of a section into entries, such as jobs or degrees."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from services.candidate.dto import Span
from services.document_parsing.reader.dates import Period
from services.document_parsing.reader.document import Style
from services.document_parsing.reader.fields.phrases import Phrase
from services.document_parsing.reader.fields.rows import Row

_MAX_ROWS_BEFORE_ANCHOR = 3
_MAX_OPENING_ROWS = 7
_NAME_SIZE = 1.9
"""Type so many times larger than the dates is the person's name."""
_MAX_ENTRIES_COMPARED = 20


class Slot(NamedTuple):
    row: int
    position: int
    style: Style


@dataclass(eq=False)
class Entry:
    rows: list[Row]

    @property
    def span(self) -> Span:
        return self.rows[0].lines[0].start, self.rows[-1].lines[-1].end

    @property
    def period(self) -> Period | None:
        return next((row.period for row in self.rows if row.period), None)

    @property
    def is_dated(self) -> bool:
        return self.rows[self.anchor].is_dated

    @property
    def is_lasting(self) -> bool:
        """Unlike a prize or a certificate, which has one date."""
        return self.period.is_range if self.period else self.is_dated

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Those of the rows above the description, and any that a label announces."""
        phrases: list[Phrase] = []
        for index, row in enumerate(self.rows[:_MAX_OPENING_ROWS]):
            is_next_item = index > self.anchor and row.lines[0].is_bullet and row.style == self.rows[self.anchor].style
            if is_next_item:
                break
            if not row.is_detail:
                phrases += row.phrases
            elif len(phrases) > 1 and index > self.anchor and (not row.style.bold or ":" not in row.lines[0].text[:-1]):
                break
        labelled = (phrase for row in self.rows for phrase in row.phrases if phrase.is_labelled and not row.is_detail)
        return list(dict.fromkeys([*phrases, *labelled]))

    def span_of(self, phrase: Phrase) -> Span:
        return next(row.span for row in self.rows if phrase in row.phrases)

    @cached_property
    def anchor(self) -> int:
        """The index of the row with its dates, from which the others are counted."""
        return next((index for index, row in enumerate(self.rows) if row.is_dated), 0)

    @cached_property
    def slots(self) -> dict[Phrase, Slot]:
        return {
            phrase: Slot(index - self.anchor, phrase.position, phrase.style)
            for index, row in enumerate(self.rows)
            for phrase in (*row.phrases, *row.places)
            if not row.is_detail and (index < _MAX_OPENING_ROWS or phrase.is_labelled)
        }


class Pattern:
    """A CV sets out all its entries alike, so what stands in the same slot of the others says what a phrase is."""

    def __init__(self, entries: list[Entry]) -> None:
        self._alike: dict[Slot, list[Phrase]] = defaultdict(list)
        self._is_detail: dict[tuple[int, Style], list[bool]] = defaultdict(list)
        for entry in entries[:_MAX_ENTRIES_COMPARED]:
            for phrase, slot in entry.slots.items():
                self._alike[slot].append(phrase)
            for index, row in enumerate(entry.rows[:_MAX_OPENING_ROWS]):
                self._is_detail[index - entry.anchor, row.style].append(row.is_detail)

    def elsewhere(self, entry: Entry, phrase: Phrase, evidence: Callable[[Phrase], float]) -> float:
        """The evidence in that slot of the other entries: its mean, drawn towards nothing if they are few."""
        others = [other for other in self._alike.get(entry.slots[phrase], ()) if other is not phrase]
        return sum(map(evidence, others)) / (len(others) + 0.5)

    def describes(self, entry: Entry, phrase: Phrase) -> float:
        """The share of the other entries whose description has begun by this row, in this type."""
        slot = entry.slots[phrase]
        rows = self._is_detail.get((slot.row, slot.style), [])
        return sum(rows) / max(len(rows) - 1, 1) if slot.row > 0 else 0


def split_entries(rows: list[Row], is_anchor: Callable[[Row], bool]) -> list[Entry]:
    """Each entry has one anchor, such as its dates. The first entry shows which rows come before it."""
    anchors = [index for index, row in enumerate(rows) if is_anchor(row)]
    if not anchors:
        return []
    if anchors[-1] == len(rows) - 1 and not any(rows[index].phrases for index in anchors):
        # Dates stand alone, below what they date.
        return [Entry(rows[start + 1 : end + 1]) for start, end in pairwise([-1, *anchors])]
    largest = _NAME_SIZE * rows[anchors[0]].style.size
    above = takewhile(lambda row: not row.is_detail and row.style.size < largest, reversed(rows[: anchors[0]]))
    lead = [row.style for row in islice(above, _MAX_ROWS_BEFORE_ANCHOR)][::-1]
    starts = set()
    for previous, anchor in pairwise([-1, *anchors]):
        start = anchor
        while start - 1 > previous and _leads_in(rows, start - 1, anchor, lead):
            start -= 1
        starts.add(min(start, _block_start(rows, anchor, previous)))
    starts |= {index for index in _openings(rows, rows[min(starts)].style) if index + 1 not in starts}
    return [Entry(rows[start:end]) for start, end in pairwise([*sorted({0, *starts}), len(rows)])]


def _block_start(rows: list[Row], anchor: int, previous: int) -> int:
    """A block that opens like the section does, such as an employer and a line about it above the first role."""
    for index in range(anchor, max(previous, anchor - _MAX_ROWS_BEFORE_ANCHOR), -1):
        row = rows[index]
        if row.spaced or index == 0:
            is_alike = row.style == rows[0].style and not rows[0].is_dated
            return index if is_alike and row.style.bold and not row.is_detail else anchor
        if row.lines[0].is_bullet:
            break
    return anchor


def _leads_in(rows: list[Row], index: int, anchor: int, lead: list[Style]) -> bool:
    row, below, distance = rows[index], rows[index + 1], anchor - index
    if row.is_detail:
        return False
    if distance <= len(lead):
        is_opened_below = below.spaced and below.style == lead[0]
        return (row.style in lead or row.style.bold or not row.phrases) and not is_opened_below
    # An employer above several roles, in a CV whose other jobs need no such line.
    is_set_apart = row.spaced or (row.style.bold and rows[index - 1].is_detail)
    return distance == 1 and is_set_apart and not below.spaced


def _openings(rows: list[Row], opening: Style) -> Iterator[int]:
    """An entry that lacks the anchor still opens in the same bold type as the others."""
    for index, row in enumerate(rows):
        if opening.bold and row.style == opening and not row.is_detail and (not index or rows[index - 1].is_detail):
            yield index
