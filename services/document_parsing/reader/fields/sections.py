"""Splits a CV at its headings."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.document import Line, Run, Style
from services.document_parsing.reader.lexicon import (
    ORGANISATIONS,
    TITLES,
    heading_kind,
    mentioned_heading,
    words,
)

_LABEL = re.compile(r"\W*\w[^\t:]*(?:\t|:\s*|$)")
_ONLY_A_HEADING_ALONE = {("work",): "employment", ("career",): "employment", ("resume",): "other"}


class Look(NamedTuple):
    style: Style
    capitals: bool
    colon: bool

    def is_weaker_than(self, other: "Look") -> bool:
        if abs(self.style.size - other.style.size) > 0.4:
            return self.style.size < other.style.size
        return (
            self.style.bold < other.style.bold or self.capitals < other.capitals or self.colon > other.colon
        )


@dataclass
class Section:
    kind: str
    """A kind of heading in the lexicon, or "top" for what opens a page or a column under no heading."""
    look: Look | None = None
    lines: list[Line] = field(default_factory=list)


def split_sections(lines: list[Line]) -> list[Section]:
    labels = [_label(line) for line in lines]
    looks = [
        Look(line.style, label.isupper(), ":" in label) for line, label in zip(lines, labels, strict=True)
    ]
    kinds = [_kind(line, label) for line, label in zip(lines, labels, strict=True)]
    main_looks = {
        look for look, kind in zip(looks, kinds, strict=True) if kind in ("employment", "education")
    }
    body = body_style(lines)
    distinct = {
        look for look in main_looks if look.capitals or look.style.size > body.size or look.style.bold
    }
    sections = [Section("top")]
    for index, (line, label, look, kind) in enumerate(zip(lines, labels, looks, kinds, strict=True)):
        if line.opens_column:
            sections.append(Section("top"))
        current = sections[-1]
        if not kind and look in distinct and label == line.text:
            kind = _kind_by_look(lines[index : index + 4], current, body)
        if kind and (look in main_looks or not _is_subheading(line, label, look, kind, current)):
            sections.append(Section(kind, look, _after(line, len(label))))
        else:
            current.lines.append(line)
    return sections


def body_style(lines: list[Line]) -> Style:
    lengths: dict[Style, int] = {}
    for run in (run for line in lines for run in line.runs):
        lengths[run.style] = lengths.get(run.style, 0) + len(run.text)
    return max(lengths, key=lengths.__getitem__, default=Style())


def _label(line: Line) -> str:
    """A heading may share its line with the start of its section, before a colon or a wide gap."""
    match = _LABEL.match(line.text[:200])
    return match[0] if match else ""


def _kind(line: Line, label: str) -> str | None:
    if (
        (line.is_bullet and line.style.size <= 10 and not line.style.bold and not label.isupper())
        or label.islower()
        and line.wrapped
    ):
        return None
    return heading_kind(label.strip(" \t:")) or _ONLY_A_HEADING_ALONE.get(
        words(label) if label == line.text else ()
    )


def _kind_by_look(lines: list[Line], current: Section, body: Style) -> str | None:
    """Unknown words that are set like the known headings, unless they could open a job or a degree."""
    text = lines[0].text
    if len(words(text)) > 6 or find_period(text) or TITLES.occur_in(text) or ORGANISATIONS.end(text):
        return None
    is_larger = lines[0].style.size > body.size + 1
    if kind := mentioned_heading(text):
        return kind if is_larger or text.isupper() or current.lines else None
    is_shared = any(line.style == lines[0].style for line in current.lines)
    if current.kind == "top" or not current.lines or is_shared:
        return None
    return "other" if is_larger or not any(find_period(line.text) for line in lines) else None


def _is_subheading(line: Line, label: str, look: Look, kind: str, current: Section) -> bool:
    """ "Achievements" or "Tools:" within a job does not end the work history."""
    if label != line.text and kind in ("employment", "education") and look.colon:
        return not find_period(line.text) or current.kind == kind
    if not current.look or not current.lines:
        return False
    if kind in ("employment", "education", "references", "contact") and label == line.text:
        return False
    return look.is_weaker_than(current.look) and not (line.spaced and look.style == current.look.style)


def _after(line: Line, length: int) -> list[Line]:
    runs, skip = [], length
    for text, style in line.runs:
        if text[skip:]:
            runs.append(Run(text[skip:], style))
        skip = max(skip - len(text), 0)
    return [replace(line, runs=runs, start=line.start + length)] if line.text[length:] else []
