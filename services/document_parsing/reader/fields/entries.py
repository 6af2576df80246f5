"""Splits a section into entries, such as jobs or degrees, and their opening lines into phrases."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile

from services.candidate.dto import Span
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import Period, find_period
from services.document_parsing.reader.document import Line, Style
from services.document_parsing.reader.fields.contacts import EMAIL
from services.document_parsing.reader.fields.places import is_place, is_region

_SEPARATOR = re.compile(r"(\t|[|•·∙◦▪●◆♦⋄▽►▸»;()\[\]—]|\s[-–−/]+\s|:\s|,\s|\s(?:at|bei|chez)\s|(?<!\S)@\s?)")
_DURATION = re.compile(
    r"(?:\d+\+? ?(?:years?|yrs?|months?|mos?|jahre?|monate?|ans?|mois|años?|mes(?:es)?)\b\W*)+", re.I
)
_ADDRESS = re.compile(r"https?:|www\.")
_MAX_OPENING_LINES = 3


@dataclass(eq=False)
class Phrase:
    text: str
    style: Style
    after: str
    """The separator before it; empty at the start of a line."""
    row: int = 0
    before_region: bool = False
    """As Reading is in "Reading, UK"."""


@dataclass
class Row:
    """A line and those that it wraps onto."""

    lines: list[Line]
    period: Period | None = None
    phrases: list[Phrase] = field(default_factory=list)
    is_detail: bool = False

    @property
    def style(self) -> Style:
        return self.lines[0].style


@dataclass
class Entry:
    rows: list[Row]

    @property
    def span(self) -> Span:
        return self.rows[0].lines[0].start, self.rows[-1].lines[-1].end

    @property
    def period(self) -> Period | None:
        return next((row.period for row in self.rows if row.period), None)

    @property
    def phrases(self) -> list[Phrase]:
        """Those of the lines above the description."""
        phrases: list[Phrase] = []
        for index, row in enumerate(self.rows[: _MAX_OPENING_LINES + 2]):
            if row.is_detail and len(phrases) > 1:
                break
            for phrase in () if row.is_detail else row.phrases:
                phrase.row = index
                phrases.append(phrase)
        return phrases


def read_rows(lines: list[Line]) -> list[Row]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and not line.is_bullet and _carries_on(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    is_all_bullets = all(group[0].is_bullet for group in groups[:2])
    return [_row(group, is_bullet=group[0].is_bullet and not is_all_bullets) for group in groups]


def split_entries(rows: list[Row], is_anchor: Callable[[Row], bool]) -> list[Entry]:
    """Each entry has one anchor, such as its dates. The first entry shows how many lines come before it."""
    anchors = [index for index, row in enumerate(rows) if is_anchor(row)]
    if not anchors:
        return []
    above = takewhile(lambda row: not row.is_detail, reversed(rows[: anchors[0]]))
    lead = [row.style for row in islice(above, _MAX_OPENING_LINES)][::-1]
    starts = []
    for previous, anchor in pairwise([-1, *anchors]):
        start = anchor
        while start - 1 > previous and _leads_in(rows, start - 1, anchor, lead):
            start -= 1
        starts.append(start)
    # An entry that lacks the anchor still opens in the same bold type as the others.
    opener = rows[starts[0]].style
    for index, row in enumerate(rows):
        is_after_detail = index == 0 or rows[index - 1].is_detail
        if (
            opener.bold
            and row.style == opener
            and is_after_detail
            and not row.is_detail
            and index + 1 not in starts
        ):
            starts.append(index)
    return [Entry(rows[start:end]) for start, end in pairwise([*sorted(set(starts)), len(rows)])]


def _leads_in(rows: list[Row], index: int, anchor: int, lead: list[Style]) -> bool:
    row, below, distance = rows[index], rows[index + 1], anchor - index
    if row.is_detail:
        return False
    if distance <= len(lead):
        is_opened_below = distance > 1 and below.lines[0].spaced and below.style == lead[0]
        return (row.style in lead or row.style.bold or not row.phrases) and not is_opened_below
    # An employer above several roles, in a CV whose other jobs need no such line.
    is_set_apart = row.lines[0].spaced or (row.style.bold and rows[index - 1].is_detail)
    return distance == 1 and is_set_apart and not below.lines[0].spaced


def _carries_on(above: Line, line: Line) -> bool:
    if line.spaced or line.style != above.runs[-1].style or "\t" in line.text:
        return False
    last_word = above.text.rpartition(" ")[2]
    is_unfinished = last_word.endswith((",", "&")) or (
        last_word.islower() and last_word in lexicon.CONNECTIVES
    )
    return (
        line.wrapped
        or is_unfinished
        or (line.text[0].islower() and len(above.text) > 50 and not find_period(line.text))
    )


def _row(lines: list[Line], *, is_bullet: bool) -> Row:
    text = " ".join(line.text for line in lines)
    styles = [
        style
        for line in lines
        for style in [*(r.style for r in line.runs for _ in r.text), line.style][: len(line.text) + 1]
    ]
    period = find_period(text)
    if period and not _stands_apart(period, text, styles):
        period = None
    if period:
        start, end = period.span
        text = text[:start] + "\t" * (end - start) + text[end:]
    phrases = list(_phrases(text[:400], styles))
    is_prose = bool(phrases) and (
        len(text.split()) > 24 or _is_prose(phrases[0].text, text) or _is_label(phrases[0], text)
    )
    is_detail = (is_prose and not (period and period.span[0] < 3)) or (
        is_bullet and not (period and period.is_range)
    )
    is_own_cell = period and f"\t{lines[0].text}\t"[period.span[0]] == "\t"
    kept = [phrase for phrase in phrases if not _is_prose(phrase.text, text) and not _is_noise(phrase.text)]
    return Row(lines, period if is_own_cell or not is_detail else None, kept, is_detail)


def _stands_apart(period: Period, text: str, styles: list[Style]) -> bool:
    """A year within a sentence dates no entry."""
    start, end = period.span
    before, after = text[:start].rstrip(" "), text[end:].lstrip(" ")
    opens = not before[-1:].isalnum() or styles[start] != styles[len(before) - 1]
    has_month = not text[start:end].isdecimal() and before.rpartition(" ")[2] not in lexicon.CONNECTIVES
    return period.is_range or ((opens or has_month) and (not after[:1].isalnum() or not before))


def _phrases(text: str, styles: list[Style]) -> Iterator[Phrase]:
    offset, last = 0, None
    pieces = _SEPARATOR.split(text)
    for separator, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        offset += len(separator)
        cuts = [
            i
            for i in range(1, len(piece))
            if styles[offset + i] != styles[offset + i - 1] and " " in piece[i - 1 : i + 1]
        ]
        for start, end in pairwise([0, *cuts, len(piece)]):
            words = re.sub(r"^[^\w.]+|[\s,:*–-]+$", "", piece[start:end])
            if not words:
                continue
            phrase = Phrase(
                words,
                styles[offset + (start + end) // 2],
                "" if not last else " " if start else separator.strip(" "),
            )
            if last and phrase.after == "," and words in lexicon.LEGAL_FORMS and not is_region(words):
                last.text += f", {words}"
                continue
            if last and phrase.after == "," and is_region(words):
                last.before_region = True
            yield (last := phrase)
        offset += len(piece)


def _is_prose(phrase: str, line: str) -> bool:
    words = phrase.split()
    plain = sum(word.islower() and word not in lexicon.CONNECTIVES for word in words)
    is_sentence = line.endswith((".", "!")) and plain > 0 and not lexicon.ORGANISATIONS.end(line)
    return (
        len(words) > 12
        or plain > 4
        or (is_sentence and (plain > 1 or len(words) < 4) and not lexicon.SCHOOLS.occur_in(phrase))
    )


def _is_label(phrase: Phrase, line: str) -> bool:
    return line.endswith(":") or (phrase.text in lexicon.DETAIL_LABELS and f"{phrase.text}\t" not in line)


def _is_noise(text: str) -> bool:
    if sum(map(str.isalpha, text)) < 2 and not re.fullmatch(r"\d?[A-Z]\d?", text):
        return True
    is_aside = (
        text in lexicon.TERMS_OF_WORK or text in lexicon.FIELD_LABELS or text.lower() in ("at", "bei", "chez")
    )
    return (
        is_aside
        or is_place(text)
        or bool(_DURATION.fullmatch(text) or _ADDRESS.match(text) or EMAIL.search(text))
    )
