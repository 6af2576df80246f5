"""Puts back together the lines that were broken only for want of room."""

import re

from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.document import Line, Style

MAX_DATE_LENGTH = 22
_HYPHENATED = re.compile(r"[^\W\d]-$")


def group_lines(lines: list[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _carries_on(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def unwrapped(lines: list[Line]) -> tuple[str, list[Style]]:
    """The lines as one text, and the style of each of its characters."""
    characters: list[tuple[str, Style]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and not _HYPHENATED.search(above.text[-2:]):
            characters.append((" ", line.style))
        elif above and line.text[0].islower():
            characters.pop()
        characters += [(char, style) for text, style in line.runs for char in text][: len(line.text)]
    return "".join(char for char, _ in characters), [style for _, style in characters]


def _carries_on(above: Line, line: Line) -> bool:
    if _completes_dates(above, line):
        return True
    if line.is_bullet or line.spaced or line.style != above.runs[-1].style or "\t" in line.text:
        return False
    last_word = above.text.rpartition(" ")[2]
    if last_word.endswith((",", "&")) or _HYPHENATED.search(last_word):
        return True
    if last_word.islower() and last_word in lexicon.CONNECTIVES:
        return True
    if line.wrapped and last_word[-1] != ".":
        return not (_is_dated(above) and _is_dated(line))
    if above.text.rfind("(") > above.text.rfind(")") and ")" in line.text:
        return True
    period = find_period(line.text)
    return line.text[0].islower() and len(above.text) > 50 and not (period and period.span[0] < 20)


def _completes_dates(above: Line, line: Line) -> bool:
    if line.spaced or "\t" in line.text or len(line.text) > MAX_DATE_LENGTH or _is_dated(line):
        return False
    tail = above.text[-2 * MAX_DATE_LENGTH :]
    period = find_period(f"{tail} {line.text}")
    return period is not None and period.is_range and period.span[0] < len(tail) < period.span[1]


def _is_dated(line: Line) -> bool:
    period = find_period(line.text)
    return period is not None and period.is_range
