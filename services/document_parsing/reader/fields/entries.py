"""Splits the rows of a section into entries, such as jobs or degrees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile

from services.candidate.dto import Span
from services.document_parsing.reader.dates import Period
from services.document_parsing.reader.document import Style
from services.document_parsing.reader.fields.rows import Phrase, Row

_MAX_ROWS_BEFORE_ANCHOR = 3
_MAX_OPENING_ROWS = 5


@dataclass
class Entry:
    rows: list[Row]

    @property
    def span(self) -> Span:
        return self.rows[0].lines[0].start, self.rows[-1].lines[-1].end

    @property
    def period(self) -> Period | None:
        return next((row.period for row in self.rows if row.period), None)

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Those of the rows above the description."""
        phrases: list[Phrase] = []
        for row in self.rows[:_MAX_OPENING_ROWS]:
            if not row.is_detail:
                phrases += row.phrases
            elif len(phrases) > 1:
                break
        return phrases


def split_entries(rows: list[Row], is_anchor: Callable[[Row], bool]) -> list[Entry]:
    """Each entry has one anchor, such as its dates. The first entry shows which rows come before it."""
    anchors = [index for index, row in enumerate(rows) if is_anchor(row)]
    if not anchors:
        return []
    if anchors[-1] == len(rows) - 1 and not any(rows[index].phrases for index in anchors):
        # Dates stand alone, below what they date.
        return [Entry(rows[start + 1 : end + 1]) for start, end in pairwise([-1, *anchors])]
    above = takewhile(lambda row: not row.is_detail, reversed(rows[: anchors[0]]))
    lead = [row.style for row in islice(above, _MAX_ROWS_BEFORE_ANCHOR)][::-1]
    starts = set()
    for previous, anchor in pairwise([-1, *anchors]):
        start = anchor
        while start - 1 > previous and _leads_in(rows, start - 1, anchor, lead):
            start -= 1
        starts.add(start)
    starts |= {index for index in _openings(rows, rows[min(starts)].style) if index + 1 not in starts}
    return [Entry(rows[start:end]) for start, end in pairwise([*sorted({0, *starts}), len(rows)])]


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
