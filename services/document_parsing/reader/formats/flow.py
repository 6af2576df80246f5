"""What the formats without fixed pages share: paragraphs, tables, margins, and whether text can be seen."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

from lxml.etree import _Element as Element

from services.document_parsing.reader.document import (
    HIDDEN_TEXT,
    MIN_VISIBLE_POINTS,
    Document,
    Line,
    Run,
    Style,
    tidy,
)
from services.document_parsing.reader.lexicon import heading_kind

WHITE = "ffffff"
Cell = list[Line]
Role = Literal["inline", "block", "item", "box", "table", "columns", "row", "cell", "nothing"]

_HEX_COLOUR = re.compile("[0-9a-f]{6}", re.IGNORECASE)
_LEAST_CONTRAST = 20
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835}


class Look(NamedTuple):
    style: Style = Style()
    background: str | None = WHITE
    """None where only laying out the page could tell, as over a picture."""
    concealed: bool = False

    @property
    def is_unseen(self) -> bool:
        return self.concealed or self.style.size < MIN_VISIBLE_POINTS or blend(self.style.colour, self.background)


class Flow:
    """Gathers text into lines."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.listed = False
        self._runs: list[Run] = []
        self._after_blank = False

    def write(self, text: str, style: Style) -> None:
        first, *others = text.split("\n")
        self._runs.append(Run(first, style))
        for other in others:
            self.end_line()
            self._runs.append(Run(other, style))

    def end_line(self, *, even_if_blank: bool = True) -> None:
        if runs := tidy(self._runs):
            self.lines.append(Line(runs, listed=self.listed, spaced=self._after_blank))
            self.listed = False
        if runs or even_if_blank:
            self._after_blank = not runs
        self._runs = []

    def add(self, lines: Iterable[Line]) -> None:
        self.end_line(even_if_blank=False)
        self.lines += lines


class TreeReader(ABC):
    """Reads markup in which text lies between the tags, and each element inherits its parent's look."""

    hid_text = False

    @abstractmethod
    def role(self, element: Element) -> Role: ...

    @abstractmethod
    def look(self, element: Element, inherited: Look) -> Look: ...

    @abstractmethod
    def stands_for(self, element: Element) -> str:
        """The tab, space or line break that comes before its content."""

    def words(self, text: str, parent: Element) -> str:
        return re.sub(r"[ \t\r\n]+", " ", text)

    def lines(self, element: Element, inherited: Look) -> list[Line]:
        flow, boxes = Flow(), list[Line]()
        self._content(element, self.look(element, inherited), flow, boxes)
        flow.add(boxes)
        return flow.lines

    def _content(self, element: Element, look: Look, flow: Flow, boxes: list[Line]) -> None:
        self._write(self.stands_for(element) + self.words(element.text or "", element), look, flow)
        for child in element:
            if isinstance(child.tag, str):
                self._child(child, look, flow, boxes)
            self._write(self.words(child.tail or "", element), look, flow)

    def _child(self, element: Element, inherited: Look, flow: Flow, boxes: list[Line]) -> None:
        """A text box waits in `boxes` for the end of the paragraph that it is anchored in."""
        role, look = self.role(element), self.look(element, inherited)
        if role == "inline":
            self._content(element, look, flow, boxes)
        elif role == "box":
            boxes += self.lines(element, inherited)
        elif role == "table":
            flow.add(table_lines(self._rows(element, look)))
        elif role == "columns":
            flow.add(table_lines([[self.lines(cell, look) for cell in element if self.role(cell) != "nothing"]]))
        elif role != "nothing":
            flow.end_line(even_if_blank=False)
            flow.listed |= role == "item"
            self._content(element, look, flow, boxes)
            flow.end_line(even_if_blank=len(element) == 0)
            flow.listed &= role != "item"
            flow.add(boxes)
            boxes.clear()

    def _rows(self, group: Element, look: Look) -> Iterator[list[Cell]]:
        for child in group.iterchildren("{*}*"):
            role, own = self.role(child), self.look(child, look)
            if role == "row":
                yield [self.lines(cell, own) for cell in child.iterchildren("{*}*") if self.role(cell) != "nothing"]
            elif any(self.role(inner) == "row" for inner in child.iterchildren("{*}*")):
                yield from self._rows(child, own)
            elif role != "nothing" and (caption := self.lines(child, look)):
                yield [caption]

    def _write(self, text: str, look: Look, flow: Flow) -> None:
        if look.is_unseen and text.strip():
            self.hid_text |= any(map(str.isalnum, text))
        elif text:
            flow.write(text, look.style)


def table_lines(table: Iterable[list[Cell]]) -> Iterator[Line]:
    """A table that sets sections side by side is read by column, and any other by row."""
    rows = list(table)
    columns = [list(chain(*cells)) for cells in zip_longest(*rows, fillvalue=[])]
    if sum(any(heading_kind(line.text) for line in column) for column in columns) > 1:
        for column in filter(None, columns[1:]):
            column[0].opens_column = True
        yield from chain(*columns)
        return
    for cells in rows:
        lines = list(chain(*cells))
        if len(lines) > 1 and all(len(cell) < 2 for cell in cells):
            yield Line(tidy([run for line in lines for run in (Run("\t"), *line.runs)]))
        else:
            yield from lines


def assemble(headers: Cell, body: Cell, footers: Cell, links: list[str], *, hid_text: bool) -> Document:
    """The headers and footers of first, odd and even pages often say the same."""
    headers, footers = (list({line.text: line for line in lines}.values()) for lines in (headers, footers))
    for line in (*body[:1], *footers[:1]):
        line.opens_column = True
    return Document(headers + body + footers, links, [HIDDEN_TEXT] if hid_text else [])


def is_colour(value: str | None) -> bool:
    return bool(value and _HEX_COLOUR.fullmatch(value))


def blend(one: str | None, other: str | None) -> bool:
    """Both colours are known, and cannot be told apart."""
    if not (one and other and is_colour(one) and is_colour(other)):
        return False
    return all(abs(a - b) < _LEAST_CONTRAST for a, b in zip(bytes.fromhex(one), bytes.fromhex(other), strict=True))


def points(length: str, em: float = 0) -> float | None:
    """Of a length as CSS and OpenDocument write it."""
    found = re.fullmatch(r"(-?\d*\.?\d+)([a-z%]*)", length.strip().lower())
    units = _POINTS | {"": 0.75, "em": em, "%": em / 100, "rem": 12}
    return float(found[1]) * units[found[2]] if found and found[2] in units else None


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
