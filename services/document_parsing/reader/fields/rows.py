"""Reads the lines of a work history or an education as dates, short phrases and description."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import Period, find_period
from services.document_parsing.reader.document import Line, Style
from services.document_parsing.reader.fields.contacts import EMAIL
from services.document_parsing.reader.fields.places import is_place, is_region

_SEPARATOR = re.compile(
    r"[\t|•·∙◦▪●◆♦⋄▽►▸»;()\[\]—]|\s[-–−/]+\s|[:,]\s|(?<=[a-zé]{5})\.\s|(?<!\S)@\s?"
    r"|\s(?:at|bei|chez)\s|\s(?:from |an der |à l['’]|en la |por la )(?=[A-ZÉ])"
)
_EDGES = re.compile(
    r"^\W*(?:the|from|Work(?:ed|ing) as an?) |^\W*\s|^[^\w.]+"
    r"| in \d{4}\b.*|[\s,:*–-]+$|(?:(?<=[a-zé]{4})|(?<=\b[A-Z]{3}))\.$"
)
_DURATION = re.compile(
    r"(?:\d+\+? ?(?:years?|yrs?|months?|mos?|jahre?|monate?|ans?|mois|años?|mes(?:es)?)\b\W*)+", re.I
)
_HYPHENATED = re.compile(r"[^\W\d]-$")
_DEED = re.compile(r"(?:[A-Z][a-z]+ed|Led|Built|Ran|Wrote|Won|Grew|Made|Taught|Drove|Responsible) [a-z\d]")
_MAX_PHRASED_LENGTH = 400


@dataclass(eq=False)
class Phrase:
    """Words that may be a title, an employer, a school or a degree."""

    text: str
    style: Style
    after: str
    """The separator before it: empty at the start of a line, "at" for whatever announces an employer."""
    row: int
    before_region: bool = False
    """As Reading is in "Reading, UK"."""


@dataclass
class Row:
    """A line and those that it wraps onto."""

    lines: list[Line]
    period: Period | None
    phrases: list[Phrase]
    is_detail: bool
    """It describes an entry, and does not name one."""

    @property
    def style(self) -> Style:
        return self.lines[0].style

    @property
    def spaced(self) -> bool:
        return self.lines[0].spaced


def read_rows(lines: list[Line]) -> list[Row]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _carries_on(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    is_one_list = all(group[0].is_bullet for group in groups[:2])
    return [
        _row(group, number, is_bullet=group[0].is_bullet and not (is_one_list or group[0].style.bold))
        for number, group in enumerate(groups)
    ]


def plain_words(text: str) -> int:
    """How many words are in lower case, as few are in a name."""
    return sum(word.islower() and word not in lexicon.CONNECTIVES for word in text.split())


def _carries_on(above: Line, line: Line) -> bool:
    if line.is_bullet or line.spaced or line.style != above.runs[-1].style or "\t" in line.text:
        return False
    last_word = above.text.rpartition(" ")[2]
    if last_word.endswith((",", "&")) or _HYPHENATED.search(last_word):
        return True
    if (last_word.islower() and last_word in lexicon.CONNECTIVES) or (line.wrapped and last_word[-1] != "."):
        return True
    return line.text[0].islower() and len(above.text) > 50 and not find_period(line.text)


def _row(lines: list[Line], number: int, *, is_bullet: bool) -> Row:
    text, styles = _unwrapped(lines)
    period = find_period(text)
    if period and not _stands_apart(period, text, styles):
        period = None
    start, end = period.span if period else (0, 0)
    is_own_cell = bool(period) and f"\t{text}"[start] == "\t" and text[end : end + 1] in "\t:"
    text = text[:start] + "\t" * (end - start) + text[end:]
    phrases = list(_phrases(text[:_MAX_PHRASED_LENGTH], styles, number))
    is_sentence = text.endswith((".", "!")) and not is_own_cell and not lexicon.LEGAL_FORMS.end(text)
    is_prose = any(_is_prose(first.text, is_sentence) or _is_label(first, text) for first in phrases[:1])
    if period and start < 3:
        is_detail = is_bullet and not period.is_range
    else:
        is_detail = is_prose or len(text.split()) > 24 or (is_bullet and not (period and period.is_range))
    names = [p for p in phrases if not _is_prose(p.text, is_sentence) and not _is_aside(p.text)]
    return Row(lines, period if is_own_cell or not is_detail else None, names, is_detail)


def _unwrapped(lines: list[Line]) -> tuple[str, list[Style]]:
    """The lines as one text, and the style of each of its characters."""
    characters: list[tuple[str, Style]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and not _HYPHENATED.search(above.text[-2:]):
            characters.append((" ", line.style))
        elif above and line.text[0].islower():
            characters.pop()
        characters += [(char, style) for text, style in line.runs for char in text][: len(line.text)]
    return "".join(char for char, _ in characters), [style for _, style in characters]


def _stands_apart(period: Period, text: str, styles: list[Style]) -> bool:
    """A year within a sentence dates no entry."""
    start, end = period.span
    before, after = text[:start].rstrip(" "), text[end:].lstrip(" ")
    opens = not before[-1:].isalnum() or styles[start] != styles[len(before) - 1]
    has_month = not text[start:end].isdecimal() and before.rpartition(" ")[2] not in lexicon.CONNECTIVES
    return period.is_range or ((opens or has_month) and (not after[:1].isalnum() or not before))


def _phrases(text: str, styles: list[Style], row: int) -> Iterator[Phrase]:
    last = None
    for separator, start, end in _pieces(text, styles):
        if not (words := _EDGES.sub("", text[start:end].rstrip())):
            continue
        if last and separator == "," and is_region(words):
            last.before_region = True
        elif last and separator == "," and words in lexicon.LEGAL_FORMS:
            last.text += f", {words}"
            continue
        is_announced = separator in ("@", "at", "bei", "chez") or (last and last.text in lexicon.EMPLOYER_LABELS)
        after = "at" if is_announced else separator if last else ""
        yield (last := Phrase(words, styles[(start + end) // 2], after, row))


def _pieces(text: str, styles: list[Style]) -> Iterator[tuple[str, int, int]]:
    """The text between separators and changes of type, each with the separator before it."""
    start, separator = 0, ""
    for match in _SEPARATOR.finditer(f"{text}\t"):
        for index in range(start + 1, match.start()):
            before, after = styles[index - 1 : index + 1]
            if before != after and " " in text[index - 1 : index + 1]:
                is_small_capitals = before._replace(size=after.size) == after and text[start : match.start()].isupper()
                if not is_small_capitals:
                    yield separator, start, index
                    start, separator = index, " "
        yield separator, start, match.start()
        start, separator = match.end(), match[0].strip(" ")


def _is_prose(phrase: str, is_sentence: bool) -> bool:
    if _DEED.match(phrase) and not lexicon.TITLES.end(phrase):
        return True
    count, plain = len(phrase.split()), plain_words(phrase)
    is_clause = plain > 1 or (plain > 0 and count < 4) or phrase[0].isdigit()
    return count > 12 or plain > 4 or (is_sentence and is_clause and not lexicon.SCHOOLS.end(phrase))


def _is_label(first: Phrase, line: str) -> bool:
    """Such as "Key achievements" or "Tools: ..."."""
    if line.endswith(":") and "\t" not in line:
        return True
    is_alone = line == first.text and not lexicon.TITLES.occur_in(line)
    return first.text in lexicon.DETAIL_LABELS and (is_alone or f"{first.text}:" in line.replace(" :", ":"))


def _is_aside(text: str) -> bool:
    if sum(map(str.isalpha, text)) < 2 and not re.fullmatch(r"\d[A-Z]|[A-Z]\d", text):
        return True
    is_address = is_place(text) or text.startswith(("http", "www.")) or bool(EMAIL.search(text))
    return (
        is_address or text in lexicon.TERMS_OF_WORK or text in lexicon.FIELD_LABELS or bool(_DURATION.fullmatch(text))
    )
