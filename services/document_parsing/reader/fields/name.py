"""The candidate's name: the most prominent words that can be nothing else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.config.skills import bundled_vocabulary
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.document import Line
from services.document_parsing.reader.fields.contacts import EMAIL
from services.document_parsing.reader.fields.places import is_place
from services.document_parsing.reader.fields.sections import Section, body_style
from services.document_parsing.reader.lexicon import words

_LABEL = re.compile(
    r"\W*(?:(?:full )?name|nom(?: complet)?|nombre(?: completo)?|姓名)\s?[:\t]\s*", re.IGNORECASE
)
_PREFIX = re.compile(
    r"^(?:(?:curriculum vitae|r[eé]sum[eé]|cv|lebenslauf)\b(?: of| de| von)?\W*|(?:dr|prof|mrs?|ms|dipl\.-\w+)\b\.? )+",
    re.IGNORECASE,
)
_SUFFIX = re.compile(
    r"(?:['’]s)? (?:cv|r[eé]sum[eé]|curriculum vitae|ph\.?d\.?|mba|cpa|cfa|pmp|msc)$", re.IGNORECASE
)
_SEPARATOR = re.compile(r"[\t|•·,(<:]|\s[-–—/]\s")
_PARTICLES = lexicon.Terms(
    "van von der den de del della di da do dos das du la le bin bint binti al el ben ter ten y zu"
)
_MIN_SCORE = 2


class _Candidate(NamedTuple):
    text: str
    size: float
    position: int
    """Lines from the top of the CV."""
    labelled: bool = False


def find_name(sections: list[Section], emails: list[str], *, is_cv: bool, has_contacts: bool) -> str | None:
    """In what may be no CV, a name needs an e-mail address that spells it, or contact details right below."""
    lines = [line for section in sections for line in section.lines]
    body = body_style(lines).size
    opening = {
        line.start
        for section in sections
        if section.kind in ("top", "contact")
        for line in section.lines[:12]
    }
    largest = max((run.style.size for line in lines for run in line.runs if len(run.text) > 1), default=body)
    is_business = any(
        lexicon.DOCUMENT_NAMES.occur_in(line.text) and not _PREFIX.match(line.text) for line in lines[:15]
    )
    scores = {}
    for candidate in _candidates(lines[:300]):
        spelled = _spelled_words(candidate.text, emails)
        is_largest = candidate.size >= 0.95 * largest > body
        is_opening = lines[candidate.position].start in opening
        if not _could_be_name(
            candidate.text, vouched=spelled > 1 or candidate.labelled, alone=is_largest or spelled > 0
        ):
            continue
        if not is_cv and not spelled and (is_business or not has_contacts or candidate.position > 0):
            continue
        scores[candidate] = (
            1.5 * min(spelled, 2)
            + 2 * is_largest
            + (candidate.size > 1.25 * body)
            + is_opening * (1 + 4 * candidate.labelled + 1.5 * (candidate.position < 3))
            + 0.5 * (len(candidate.text.split()) > 1)
            - 0.01 * candidate.position
        )
    best = max(scores, key=scores.__getitem__, default=None)
    return _in_usual_case(best.text) if best and scores[best] >= _MIN_SCORE else None


def _candidates(lines: list[Line]) -> Iterator[_Candidate]:
    for position, line in enumerate(lines):
        if len(line.text) > 200:
            continue
        size = max(run.style.size for run in line.runs)
        label = _LABEL.match(line.text)
        text = _PREFIX.sub("", line.text[label.end() if label else 0 :].lstrip("• "))
        cells = [_SUFFIX.sub("", cell.strip()) for cell in _SEPARATOR.split(text)]
        if (
            len(cells) > 1
            and text.startswith(f"{cells[0]}, ")
            and " " not in cells[0]
            and not is_place(cells[1])
        ):
            yield _Candidate(f"{cells[1]} {cells[0]}", size, position, bool(label))
        for below in lines[position + 1 : position + 3]:
            rest = below.text.partition("\t")[0]
            if below.style.size == size and (len(f"{cells[0]} {rest}".split()) == 2 or size > 17):
                yield _Candidate(f"{cells[0]} {rest}", size, position)
        large = "".join(run.text for run in line.runs if run.style.size > 0.75 * size).strip()
        for index, cell in enumerate([*cells, large]):
            is_large = cell in large or large in cell
            yield _Candidate(cell, size if is_large else 0, position, bool(label) and index == 0)


def _could_be_name(text: str, *, vouched: bool, alone: bool) -> bool:
    parts = text.split()
    if not 1 < len(text) <= 60 or len(parts) > 6 or re.search(r"[\d_!-&(-,/:-@\[-`{-~•–—]|\w\w\.\w", text):
        return False
    if not text[0].isalpha() or (len(parts) == 1 and not alone and text.lower() != text.upper()):
        return False
    if lexicon.DOCUMENT_NAMES.occur_in(text) or lexicon.heading_kind(text) or EMAIL.search(text):
        return False
    if lexicon.RANKS.occur_in(parts[0]) or lexicon.SUBJECTS.make_up(text) or bundled_vocabulary().get(text):
        return False
    is_title = any(lexicon.TITLES.occur_in(part) and part not in lexicon.SURNAMES for part in parts)
    if vouched:
        return not (is_title and lexicon.SUBJECTS.occur_in(parts[0]))
    is_capitalised = all(part != part.lower() or part == part.upper() or part in _PARTICLES for part in parts)
    is_thing = any(
        len(part) > 3 and (lexicon.ORGANISATIONS.occur_in(part) or part in lexicon.SUBJECTS) for part in parts
    )
    return (is_capitalised or (alone and text.islower())) and not (is_title or is_thing or is_place(text))


def _spelled_words(text: str, emails: list[str]) -> int:
    mailboxes = "".join(word for email in emails for word in words(email.partition("@")[0]))
    return sum(len(word) > 2 and word in mailboxes for word in words(text))


def _in_usual_case(name: str) -> str:
    return name.title() if name.isupper() or name.islower() else name
