"""Splits a CV at its headings."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.document import Line, Run, Style
from services.document_parsing.reader.fields.addresses import EMAIL
from services.document_parsing.reader.fields.rows import Row, read_rows

_LABEL = re.compile(r"\W*\w[^\t:]*(?:\t|:\s*|$)")
_LETTERHEAD_LINES = 10
_SECOND_LINE = "second line"
_ONLY_IF_PROMINENT: dict[tuple[str, ...], str] = {("work",): "employment", ("career",): "employment"}
_HISTORY = ("employment", "education")


class Look(NamedTuple):
    style: Style
    capitals: bool
    colon: bool

    def stands_out_from(self, body: Style) -> bool:
        return self.capitals or self.style.size > body.size or self.style.bold

    def is_weaker_than(self, other: "Look") -> bool:
        if abs(self.style.size - other.style.size) > 0.4:
            return self.style.size < other.style.size
        return self.style.bold < other.style.bold or self.capitals < other.capitals or self.colon > other.colon


class _Label(NamedTuple):
    """The opening of a line, up to a colon, a wide gap or other type. It may be a heading."""

    line: Line
    text: str
    look: Look
    kind: str | None

    @property
    def is_alone(self) -> bool:
        return self.text == self.line.text


@dataclass
class Section:
    kind: str
    """A kind of heading in the lexicon, or "top" for what opens the CV or a column under no heading."""
    look: Look | None = None
    lines: list[Line] = field(default_factory=list)

    @cached_property
    def rows(self) -> list[Row]:
        """Under no heading, they begin below the name and the contact details."""
        opening = self.lines[:_LETTERHEAD_LINES] if self.kind == "top" else []
        start = max((index for index, line in enumerate(opening, 1) if EMAIL.search(line.text)), default=0)
        return read_rows(self.lines[start:])


def split_sections(lines: list[Line]) -> list[Section]:
    body = body_style(lines)
    labels = _joined([_label(line, body) for line in lines], body)
    heading_looks = {label.look for label in labels if label.kind in _HISTORY and label.look.stands_out_from(body)}
    sections = [Section("top")]
    for index, label in enumerate(labels):
        if label.line.opens_column:
            sections.append(Section("top"))
        if label.kind == _SECOND_LINE:
            sections[-1].lines += _rest_of_line(label)
            continue
        if label.is_alone and label.look in heading_looks:
            kind = label.kind or _kind_by_look(lines[index : index + 4], sections[-1], body)
        else:
            kind = label.kind and (None if _is_subheading(label, sections[-1], body) else label.kind)
        if kind:
            sections.append(Section(kind, label.look, _rest_of_line(label)))
        else:
            sections[-1].lines.append(label.line)
    return sections


def body_style(lines: list[Line]) -> Style:
    lengths: Counter[Style] = Counter()
    for text, style in (run for line in lines for run in line.runs):
        lengths[style] += len(text)
    return max(lengths, key=lengths.__getitem__, default=Style())


def _label(line: Line, body: Style) -> _Label:
    text = line.runs[0].text
    if not (text.isupper() and text.endswith(" ") and not line.text.isupper() and lexicon.heading_kind(text)):
        text = match[0] if (match := _LABEL.match(line.text[:200])) else ""
    look = Look(line.style, text.isupper(), ":" in text)
    kind = lexicon.heading_kind(text.strip(" \t:"))
    if look.stands_out_from(body):
        kind = _ONLY_IF_PROMINENT.get(lexicon.words(text), kind)
    elif line.is_bullet or (text.islower() and line.wrapped):
        kind = None
    return _Label(line, text, look, kind)


def _joined(labels: list[_Label], body: Style) -> list[_Label]:
    """A heading in a narrow margin runs over two lines, each with other text beside it."""
    for index, (first, second) in enumerate(pairwise(labels.copy())):
        if first.look != second.look or second.line.spaced or not first.look.stands_out_from(body) or first.look.colon:
            continue
        is_one = not (first.kind and second.kind and first.is_alone) or first.kind == "aside"
        kind = lexicon.heading_kind(f"{first.text.strip()} {second.text.strip()}")
        if kind and is_one and labels[index] is first and first.text and second.text:
            labels[index : index + 2] = first._replace(kind=kind), second._replace(kind=_SECOND_LINE)
    return labels


def _kind_by_look(lines: list[Line], current: Section, body: Style) -> str | None:
    """Unknown words that are set like the known headings, unless they could open a job or a degree."""
    text, style = lines[0].text, lines[0].style
    towers = len(current.lines) > 1 and all(line.style.size < style.size - 0.4 for line in current.lines)
    may_open_entry = lexicon.TITLES.occur_in(text) or lexicon.ORGANISATIONS.end(text)
    if len(text.split()) > 6 or find_period(text) or (may_open_entry and not towers):
        return None
    is_larger = style.size > body.size + 1
    if kind := lexicon.mentioned_heading(text):
        return kind if is_larger or text.isupper() or current.lines else None
    is_below_contacts = is_larger and lines[0].spaced and any("@" in line.text for line in current.lines)
    if current.kind == "top" and not (
        is_below_contacts and any(line.style.size > style.size for line in current.lines)
    ):
        return None
    if not current.lines or any(line.style == style for line in current.lines):
        return None
    return "other" if is_larger or not any(find_period(line.text) for line in lines) else None


def _is_subheading(label: _Label, current: Section, body: Style) -> bool:
    """A word such as "Achievements" or "Tools:" within a job does not end the work history."""
    if label.kind in _HISTORY and label.look.colon and not label.is_alone:
        return not find_period(label.line.text) or current.kind == label.kind
    if not current.look or not current.lines or (label.kind == "references" and label.is_alone):
        return False
    if label.kind in (*_HISTORY, "contact") and label.is_alone:
        return label.look == Look(body, False, False) and current.look.style != body
    is_set_apart = label.line.spaced and label.look.style == current.look.style
    return label.look.is_weaker_than(current.look) and not is_set_apart


def _rest_of_line(label: _Label) -> list[Line]:
    runs, skip = [], len(label.text)
    for text, style in label.line.runs:
        if text[skip:]:
            runs.append(Run(text[skip:], style))
        skip = max(skip - len(text), 0)
    start = label.line.start + len(label.text)
    return [replace(label.line, runs=runs, start=start)] if start < label.line.end else []
