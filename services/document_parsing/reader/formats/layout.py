"""Puts positioned fragments of text into reading order: column by column, then row by row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from services.document_parsing.reader.dates import find_period, is_period
from services.document_parsing.reader.document import Line, Run, tidy
from services.document_parsing.reader.lexicon import heading_kind

_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|página) ?\d|(?<![\d/])\d\d? ?(?:/|of|von|sur|de) ?\d\d?$|^\W*\d\d?\W*$", re.IGNORECASE
)
_CONTACT = re.compile(r"@|(?:\d\W{0,2}){8}")
_ADDRESS = re.compile(r"\S+@\S+\.\w{2,}|[^\s.]+\.\S+/\S+|\+?[\d ()./-]{9,}")
_MIN_GUTTER_POINTS = 5
_MAX_DEPTH = 4
_SEARCH_BUDGET = 20_000
"""Fragments times gutters tried. On a crowded page only the commonest left edges are."""
_MIN_TEXT_WIDTH = 0.85


@dataclass(eq=False)
class Fragment:
    """Text on one baseline with no wide gap in it. Places are in points from the top left."""

    runs: list[Run]
    left: float
    top: float
    right: float
    bottom: float
    hidden: bool = False
    unpainted: bool = False
    """Drawn without ink, as is the text that recognition lays over a scan."""

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @cached_property
    def size(self) -> float:
        return max(run.style.size for run in self.runs)

    @cached_property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @cached_property
    def is_heading(self) -> bool:
        return not self.text.endswith(":") and heading_kind(self.text) is not None

    @cached_property
    def is_dated(self) -> bool:
        return len(self.text) < 45 and find_period(self.text) is not None

    def lies_in(self, box: tuple[float, float, float, float]) -> bool:
        return box[0] <= self.left + 1 < box[2] and box[1] <= self.middle < box[3]

    def is_level_with(self, other: "Fragment") -> bool:
        return abs(self.middle - other.middle) < 0.45 * max(self.size, other.size)


_Split = tuple[list[Fragment], list[Fragment]]


class Page(NamedTuple):
    fragments: list[Fragment]
    width: float
    height: float


@dataclass
class _Column:
    left: float
    right: float
    lines: list[Line]

    @property
    def headings(self) -> int:
        return sum(heading_kind(line.text) is not None for line in self.lines)

    def overlap(self, other: "_Column") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


def reading_order(pages: list[Page]) -> list[Line]:
    bands: list[list[_Column]] = []
    seen: set[str] = set()
    for page in pages:
        found = list(_bands(_restacked(_without_furniture(page, seen)), _MIN_TEXT_WIDTH * page.width))
        if found:
            found[0][0].lines[0].opens_page = True
        if found and bands and len(bands[-1]) > 1:
            for column in found.pop(0):
                max(bands[-1], key=column.overlap).lines += column.lines
        bands += found
    for before, column in chain.from_iterable(map(pairwise, bands)):
        # Columns within one section, such as referees side by side, do not end it.
        column.lines[0].opens_column = column.headings > 0 or before.headings > 1
    return [line for band in bands for column in band for line in column.lines]


def joined(stack: list[Fragment], level_with: Fragment, by: str = " ") -> Fragment:
    runs = tidy([run for fragment in stack for run in (Run(by), *fragment.runs)])
    return replace(level_with, runs=runs, left=min(f.left for f in stack), right=max(f.right for f in stack))


def _without_furniture(page: Page, seen: set[str]) -> list[Fragment]:
    """From top to bottom, less page numbers and the headers and footers that an earlier page had."""
    fragments = sorted(page.fragments, key=lambda fragment: fragment.middle)
    furniture = set()
    for outermost in fragments[:1] + fragments[-1:]:
        margin = min(outermost.middle, page.height - outermost.middle) / page.height
        row = [fragment for fragment in fragments if margin < 0.15 and fragment.is_level_with(outermost)]
        numbers = [fragment for fragment in row if _PAGE_NUMBER.search(fragment.text) and not fragment.is_dated]
        is_footer = numbers and margin < 0.08 and outermost.middle > page.height / 2
        furniture |= {f for f in (row if is_footer else numbers) if not _CONTACT.search(f.text)}
        furniture |= {f for f in row if f"{f.middle:.0f} {f.text}" in seen}
        seen.update(f"{f.middle:.0f} {f.text}" for f in row if len(row) < len(fragments))
    return [fragment for fragment in fragments if fragment not in furniture]


def _restacked(fragments: list[Fragment]) -> list[Fragment]:
    """Joins a period or a heading that a narrow margin broke over two or three lines."""
    result = []
    taken: set[Fragment] = set()
    for index, first in enumerate(fragments):
        if first in taken:
            continue
        stack = [first]
        for other in fragments[index + 1 : index + 12] if len(first.text) < 25 else ():
            is_below = 0.5 < (other.middle - stack[-1].middle) / first.size < 2.2
            if is_below and other.left < first.right and other.right > first.left and other not in taken:
                stack.append(other)
        whole = next(
            (stack[:count] for count in (3, 2) if len(stack) >= count and _belong_together(stack[:count])),
            None,
        )
        taken.update(whole or ())
        result.append(joined(whole, level_with=first) if whole else first)
    return result


def _belong_together(stack: list[Fragment]) -> bool:
    text = " ".join("–" if fragment.text == "|" else fragment.text for fragment in stack)
    if is_period(text):
        return all(fragment.text != "•" for fragment in stack)
    is_uniform = len({fragment.runs[-1].style for fragment in stack}) == 1
    return is_uniform and not all(f.is_heading for f in stack) and heading_kind(text) is not None


def _bands(fragments: list[Fragment], margin: float, depth: int = 0) -> Iterator[list[_Column]]:
    """The stretches, top to bottom, that each have one set of columns. No line is full before `margin`."""
    if not fragments:
        return
    split = max(_splits(fragments) if depth < _MAX_DEPTH else (), key=_merit, default=None)
    if split is None:
        yield [_column(fragments, _lines(fragments, margin))]
        return
    split = _trimmed(*split)
    inside = set(chain(*split))
    first = next(index for index, fragment in enumerate(fragments) if fragment in inside)
    yield from _bands(fragments[:first], margin, depth + 1)
    yield [
        _column(side, [line for column in chain(*_bands(side, reach, depth + 1)) for line in column.lines])
        for side, reach in zip(split, (0, margin), strict=True)
    ]
    yield from _bands([f for f in fragments[first:] if f not in inside], margin, depth + 1)


def _trimmed(left: list[Fragment], right: list[Fragment]) -> _Split:
    """A block with no heading, such as contact details at the top right, comes before the next section."""
    later = (index for index, f in enumerate(left) if index and f.is_heading and f.top > right[-1].bottom)
    return (left, right) if any(f.is_heading for f in right) else (left[: next(later, None)], right)


def _column(fragments: list[Fragment], lines: list[Line]) -> _Column:
    return _Column(min(f.left for f in fragments), max(f.right for f in fragments), lines)


def _splits(fragments: list[Fragment]) -> Iterator[_Split]:
    """Both sides of every gutter that parts two columns."""
    edges = Counter(int(fragment.left) for fragment in fragments)
    for edge in sorted(dict(edges.most_common(_SEARCH_BUDGET // len(fragments)))):
        left: list[Fragment] = []
        right: list[Fragment] = []
        for fragment in (*fragments, None):
            if fragment and fragment.left >= edge:
                right.append(fragment)
            elif fragment and fragment.right <= edge - _MIN_GUTTER_POINTS:
                left.append(fragment)
            else:
                if len(left) > 1 and len(right) > 1 and _are_columns(left, right):
                    yield left, right
                left, right = [], []


def _are_columns(left: list[Fragment], right: list[Fragment]) -> bool:
    """Dates, places and headings in a margin belong to the rows beside them; a sidebar does not."""
    if min(left[-1].bottom, right[-1].bottom) < max(left[0].top, right[0].top):
        return False
    narrow, wide = sorted((left, right), key=_length)
    worded = [fragment for fragment in narrow if len(fragment.text) > 1]
    content = [fragment for fragment in worded if not fragment.is_heading and not fragment.is_dated]
    if len(content) < 0.4 * len(worded) or not content or _is_date_margin(worded, wide):
        return False
    if all(any(fragment.is_heading for fragment in side) for side in (narrow, wide)):
        return True
    if sum(fragment.is_dated for fragment in worded) > 0.15 * len(worded) or len(content) < 3:
        return False
    is_block = all(below.top - above.bottom < 4 * above.size for above, below in pairwise(worded))
    has_contacts = any("@" in fragment.text for fragment in content) and any(fragment.is_heading for fragment in wide)
    if has_contacts and (is_block or _level_count(worded, wide) < len(worded)):
        return True
    # The cells of a row stand level; the lines of two columns do so only by chance.
    return _level_count(worded, wide) < 0.6 * len(worded) and _level_count(wide, worded) < 0.8 * len(wide)


def _is_date_margin(side: list[Fragment], other: list[Fragment]) -> bool:
    """It holds most of the dates, each beside a line. It may have subheadings of its own."""
    dated = [fragment for fragment in side if fragment.is_dated]
    is_beside = all(any(map(fragment.is_level_with, other)) for fragment in dated)
    return len(dated) > max(0.25 * len(side), 2, 3 * sum(fragment.is_dated for fragment in other)) and is_beside


def _merit(split: _Split) -> int:
    """The best gutter is long, cuts few rows, and gives the sidebar none of the main column's dates."""
    narrow, wide = sorted(split, key=_length)
    faults = _level_count(narrow, wide) + 2 * sum(f.is_dated for f in narrow) + 3 * _strays(*split)
    return len(narrow) + len(wide) - faults


def _strays(left: list[Fragment], right: list[Fragment]) -> int:
    """What lies before the right column's headings and stands level with the left column, such as its dates."""
    edge = min((fragment.left for fragment in right if fragment.is_heading), default=0)
    before, rest = [f for f in right if f.right < edge], [f for f in right if f.right >= edge]
    return max(_level_count(before, left) - _level_count(before, rest), 0) if before else 0


def _length(side: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in side)


def _level_count(side: list[Fragment], other: list[Fragment]) -> int:
    levels = {round(fragment.middle) + shift for fragment in other for shift in (-1, 0, 1)}
    return sum(round(fragment.middle) in levels for fragment in side)


def _lines(fragments: list[Fragment], margin: float) -> list[Line]:
    rows: list[list[Fragment]] = []
    for fragment in fragments:
        if rows and fragment.is_level_with(rows[-1][0]):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    rows = [sorted(row, key=lambda fragment: fragment.left) for row in rows]
    pairs = list(pairwise(rows))
    gaps = [row[0].top - above[0].bottom for above, row in pairs]
    usual_gap, edge = median(gaps or [0]), max(margin, *(fragment.right for fragment in fragments))
    lines = [Line(_runs(rows[0]))]
    for (above, row), gap in zip(pairs, gaps, strict=True):
        spaced = gap > usual_gap + 0.35 * row[0].size
        lines.append(Line(_runs(row), spaced=spaced, wrapped=not spaced and _wraps(above[-1], row, edge)))
    return lines


def _runs(row: list[Fragment]) -> list[Run]:
    runs = list(row[0].runs)
    for last, fragment in pairwise(row):
        gap = (fragment.left - last.right) / fragment.size
        runs += [Run("\t" if gap > 0.8 and len(last.text) > 1 else " " * (abs(gap) > 0.1)), *fragment.runs]
    return tidy([run for run in runs if run.text])


def _wraps(above: Fragment, row: list[Fragment], edge: float) -> bool:
    """The row's first word would not have fitted on the line above."""
    first = row[-1]
    word = (first.right - first.left) * (len(first.text.split()[0]) + 1) / len(first.text)
    is_aligned = -2 < first.left - above.left < 2 * first.size
    is_alike = above.runs[-1].style == first.runs[0].style and not above.is_dated and not first.is_dated
    stands_alone = (
        first.text.startswith("•")
        or "\t" in first.text[2:]
        or any(_ADDRESS.fullmatch(each.text) for each in (above, first))
    )
    return len(row) == 1 and is_aligned and is_alike and not stands_alone and above.right + word > edge
