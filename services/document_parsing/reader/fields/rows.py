"""Reads the lines of a work history or an education as dates, short phrases and description."""

import re
from dataclasses import dataclass
from itertools import pairwise

from services.candidate.dto import Span
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import UNREADABLE_DATES, Period, find_period, is_now, join_dates
from services.document_parsing.reader.document import Line, Style
from services.document_parsing.reader.fields.phrases import Phrase, plain_words, split_phrases
from services.document_parsing.reader.fields.wrapping import MAX_DATE_LENGTH, group_lines, unwrapped

_DEED = re.compile(r"(?:[A-Z][a-z]+ed|Led|Built|Ran|Wrote|Won|Grew|Made|Taught|Drove|Oversaw|Responsible) [a-z\d]")
_PLAIN_DEED = re.compile(r"(?:[A-Z][a-z]+(?:ed|ing)|Led|Responsible|Reports) (?:to|with|the|an?|by|for|on) ")
_MAX_PHRASED_LENGTH = 400


@dataclass
class Row:
    """A line and those that it wraps onto."""

    lines: list[Line]
    period: Period | None
    dates: str
    """As written, even if they cannot be read."""
    phrases: list[Phrase]
    places: list[Phrase]
    is_detail: bool
    """It describes an entry, and does not name one."""

    @property
    def is_dated(self) -> bool:
        return bool(self.dates)

    @property
    def span(self) -> Span:
        return self.lines[0].start, self.lines[-1].end

    @property
    def style(self) -> Style:
        return self.lines[0].style

    @property
    def spaced(self) -> bool:
        return self.lines[0].spaced


def read_rows(lines: list[Line]) -> list[Row]:
    groups = group_lines(lines)
    is_one_list = all(group[0].is_bullet for group in groups[:2])
    rows = [
        _row(group, number, is_bullet=group[0].is_bullet and not (is_one_list or group[0].style.bold))
        for number, group in enumerate(groups)
    ]
    _join_stacked_dates(rows)
    _undate_leave(rows)
    first = next((row for row in rows if row.is_dated and not row.lines[0].is_bullet), rows[0] if rows else None)
    for above, row in pairwise(rows):
        is_below_heading = above.style.bold and not (above.is_dated or above.is_detail or row.lines[0].is_bullet)
        if first and not is_below_heading and _dates_a_task(row, first):
            row.period, row.dates, row.is_detail = None, "", True
    return rows


def _join_stacked_dates(rows: list[Row]) -> None:
    """A narrow margin holds the start and the end on two lines. Two entries of a line each are set alike."""
    for upper, lower in pairwise(rows):
        first, second = (row.lines[0].text.partition("\t")[0] for row in (upper, lower))
        if lower.spaced or not (upper.is_dated or is_now(first)) or max(len(first), len(second)) > MAX_DATE_LENGTH:
            continue
        is_open = is_now(first) or is_now(second) or first.endswith(("-", "–"))
        is_alike = [phrase.style for phrase in upper.phrases[:1]] == [phrase.style for phrase in lower.phrases[:1]]
        is_described = not lower.lines[0].text.partition("\t")[2][:1].isalnum()
        if (is_open or is_described or not is_alike) and upper.phrases and (period := join_dates(first, second)):
            upper.period, upper.dates, upper.is_detail = period, first, False
            lower.period, lower.dates = None, ""
            lower.is_detail = lower.is_detail or is_described


def _undate_leave(rows: list[Row]) -> None:
    """Leave that was taken during a job describes that job. As an entry, it would take the lines below it away."""
    job: Period | None = None
    for above, row in zip([None, *rows], rows, strict=False):
        told = [above, row] if above and not (row.phrases or above.is_dated) else [row]
        if job and row.period and _is_leave(told) and _is_during(row.period, job):
            for each in told:
                each.period, each.dates, each.is_detail = None, "", True
        elif row.period and not (job and _is_during(row.period, job)):
            job = row.period


def _is_leave(rows: list[Row]) -> bool:
    """Unlike "Accountant (maternity leave cover)"."""
    is_named = any(lexicon.BREAKS.occur_in(line.text) for row in rows for line in row.lines)
    return is_named and not any(lexicon.TITLES.end(phrase.text) for row in rows for phrase in row.phrases[:2])


def _is_during(leave: Period, job: Period) -> bool:
    """For the most part, since a job may end before the leave does."""
    if job.end is None or leave.end is None:
        return job.end is None and job.start <= leave.start
    return job.start <= leave.start and leave.start + (leave.end - leave.start) / 2 <= job.end


def _dates_a_task(row: Row, first: Row) -> bool:
    """As "Cloud migration (2020 - 2021)" does, in a CV that dates its entries in another way."""
    is_set_apart = row.style.bold or "\t" in row.lines[0].text
    if not row.is_dated or is_set_apart or _is_in_passing(first) or not _is_in_passing(row):
        return False
    telling = (lexicon.TITLES, lexicon.SCHOOLS, lexicon.DEGREES)
    return not any(terms.occur_in(phrase.text) for terms in telling for phrase in row.phrases[:2])


def _is_in_passing(row: Row) -> bool:
    return row.lines[0].is_bullet or (row.is_dated and any(f"({row.dates[:4]}" in line.text for line in row.lines))


def _row(lines: list[Line], number: int, *, is_bullet: bool) -> Row:
    text, styles = unwrapped(lines)
    period = find_period(text)
    if period and not _stands_apart(period, text, styles):
        period = None
    unreadable = None if period else UNREADABLE_DATES.search(text)
    start, end = period.span if period else unreadable.span() if unreadable else (0, 0)
    is_own_cell = end > 0 and f"\t{text}"[start] == "\t" and text[end : end + 1] in "\t:"
    is_sentence = text.endswith((".", "!")) and not is_own_cell and not lexicon.LEGAL_FORMS.end(text)
    is_sentence = is_sentence and not (0 < len(text) - 2 <= end and ". " not in text[20:start])
    dates, text = text[start:end], text[:start] + "\t" * (end - start) + text[end:]
    phrases = split_phrases(text[:_MAX_PHRASED_LENGTH], styles, number)
    is_range = bool(unreadable or (period and period.is_range))
    if end and start < 3:
        is_detail = is_bullet and not is_range
    else:
        is_prose = any(_is_prose(first.text, is_sentence) for first in phrases[:1]) or _is_label(text, is_range)
        is_paragraph = (not end or is_sentence) and _is_paragraph(text, styles, is_sentence)
        is_detail = is_prose or is_paragraph or len(text.split()) > 24 or (is_bullet and not is_range)
    is_dated = end > 0 and (is_own_cell or not is_detail)
    names = [phrase for phrase in phrases if not phrase.is_place and not _is_prose(phrase.text, is_sentence)]
    places = [phrase for phrase in phrases if phrase.is_place]
    return Row(lines, period if is_dated else None, dates if is_dated else "", names, places, is_detail)


def _stands_apart(period: Period, text: str, styles: list[Style]) -> bool:
    """A year within a sentence dates no entry."""
    start, end = period.span
    before, after = text[:start].rstrip(" "), text[end:].lstrip(" ")
    opens = not before[-1:].isalnum() or styles[start] != styles[len(before) - 1]
    has_month = not text[start:end].isdecimal() and before.rpartition(" ")[2] not in lexicon.CONNECTIVES
    return period.is_range or ((opens or has_month) and (not after[:1].isalnum() or not before))


def _is_paragraph(text: str, styles: list[Style], is_sentence: bool) -> bool:
    is_plain = len(set(styles)) == 1 and not styles[0].bold and plain_words(text) > (2 if is_sentence else 6)
    return is_plain and not any(map(lexicon.SCHOOLS.occur_in, text.split()[:12]))


def _is_prose(phrase: str, is_sentence: bool) -> bool:
    if _PLAIN_DEED.match(phrase) or (_DEED.match(phrase) and not lexicon.TITLES.end(phrase)):
        return True
    count, plain = len(phrase.split()), plain_words(phrase)
    is_title = count < 5 and lexicon.TITLES.occur_in(phrase.partition(" ")[0]) and " de " in phrase
    is_clause = (not is_title and (plain > 1 or (plain > 0 and count < 4))) or phrase.partition(" ")[0].isdecimal()
    return count > 12 or plain > 4 or (is_sentence and is_clause and not lexicon.SCHOOLS.end(phrase))


def _is_label(line: str, is_range: bool) -> bool:
    """Such as "Key achievements" or "Tools: ...", or the head of a table."""
    cells = re.split(r"[\t/]", line)
    if len(cells) > 2 and 2 * sum(cell in lexicon.FIELD_LABELS for cell in cells) > len(cells):
        return True
    if line.endswith(":") and "\t" not in line:
        return True
    label = re.split(r"[:\t]", line)[0].strip()
    is_alone = label == line.strip() and not lexicon.TITLES.occur_in(line)
    is_known = label in lexicon.DETAIL_LABELS or all(part in lexicon.DETAIL_LABELS for part in label.split("/"))
    return is_known and not (is_range and label in lexicon.EMPLOYER_LABELS) and (is_alone or label != line.strip())
