"""The candidate's name: the most prominent words that can be nothing else."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from services.config.dto import bundled_vocabulary
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.document import Line
from services.document_parsing.reader.fields.findings import Claim
from services.document_parsing.reader.fields.places import is_place
from services.document_parsing.reader.fields.sections import Section, body_style
from services.document_parsing.reader.lexicon import words

_LABEL = re.compile(
    r"\W*(?:(?:full |first )?name(?:\(s\))?(?: / surname\S*)?"
    r"|nom(?: complet)?|nombre(?: completo| y apellidos)?|naam|姓名)\s?[:\t]\s*",
    re.IGNORECASE,
)
_GIVEN_NAME = re.compile(r"^(?:first name|given name|vorname|prénom|nombre) ?[:\t]\s*([^\t\n]+)", re.I | re.M)
_FAMILY_NAME = re.compile(
    r"^(?:last name|surname|(?:nach|familien)?name|nom|apellidos?) ?[:\t]\s*([^\t\n]+)", re.I | re.M
)
_PREFIX = re.compile(
    r"^(?:(?:curriculum vitae|r[eé]sum[eé]|cv|lebenslauf)\b(?: of| de| von)?\W*"
    r"|(?:(?:hi|hello|hey)\W+)?(?:i['’]m|i am|my name is) |(?:dr|prof|mrs?|ms|dipl\.-\w+)\b\.? )+",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?:['’]s)? (?:cv|r[eé]sum[eé]|curriculum vitae|ph\.?d\.?|mba|cpa|cfa|pmp|msc)$", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\t|•·,(<:]|\s[-–—/]\s")
_PARTICLES = lexicon.Terms(
    "van von der den de del della di da do dos das du la le bin bint binti al el ben ter ten y zu"
)
_BUSINESS = lexicon.Terms("invoice rechnung facture factura receipt quotation order statement agreement")
_MIN_SCORE = 2
_MAX_LINES = 300


class _Candidate(NamedTuple):
    text: str
    size: float
    labelled: bool = False


def find_name(
    sections: list[Section], emails: list[str], titles: Collection[str] = (), *, is_cv: bool, has_contacts: bool
) -> Claim | None:
    """In what may be no CV, a name needs an e-mail address that spells it, or to head the contact details."""
    lines = [line for section in sections for line in section.lines][:_MAX_LINES]
    if in_parts := _in_two_fields(lines[:30]):
        return in_parts
    opening = {line.start for s in sections if s.kind in ("top", "contact") for line in s.lines[:12]}
    body = body_style(lines).size
    largest = max((run.style.size for line in lines for run in line.runs if len(run.text) > 1), default=body)
    is_personal = has_contacts and not any(_BUSINESS.occur_in(line.text) for line in lines[:15])
    scores: dict[str, float] = {}
    for position, line in enumerate(lines):
        is_opening = line.start in opening
        if len(line.text) > 200 or not (is_opening or line.style.size > body or spelled_words(line.text, emails)):
            continue
        for text, size, labelled in _candidates(line, lines[position + 1 : position + 3], emails):
            spelled, is_largest = min(spelled_words(text, emails), 2), size >= 0.95 * largest > body
            is_expected = is_cv or spelled or (is_personal and (position < 2 or is_largest))
            alone = is_largest or spelled > 0 or (position == 0 and is_personal and text == line.text == text.title())
            if is_expected and _could_be_name(text, vouched=spelled > 1 or labelled, alone=alone):
                prominence = 2 * is_largest + (size > 1.25 * body) - 0.01 * position
                placing = is_opening * (1 + 4 * labelled + 1.5 * (position < 3))
                wording = (
                    1.5 * spelled
                    + 0.5 * (" " in text)
                    - (text.split()[0] in _PARTICLES and text[0].islower())
                    - 0.4 * (spelled < 2 and lexicon.TITLES.occur_in(text))
                )
                scores[text] = max(scores.get(text, 0), prominence + placing + wording)
    held = set(map(words, titles))
    return _best({text: score for text, score in scores.items() if words(text) not in held})


def _in_two_fields(lines: list[Line]) -> Claim | None:
    given, family = (
        next(((match[1], line) for line in lines if (match := label.match(line.text))), None)
        for label in (_GIVEN_NAME, _FAMILY_NAME)
    )
    if given is None or family is None or given[0] in family[0]:
        return None
    name, (upper, lower) = f"{given[0]} {family[0]}", sorted((given[1], family[1]), key=lambda line: line.start)
    is_valid = _could_be_name(name, vouched=True, alone=False)
    return Claim(in_usual_case(name), 0.95, (upper.start, lower.end)) if is_valid else None


def _best(scores: dict[str, float]) -> Claim | None:
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _MIN_SCORE:
        return None
    rivals = (score for text, score in scores.items() if not set(words(text)) & set(words(best)))
    lead = scores[best] - max(rivals, default=0)
    return Claim(in_usual_case(best), 0.98 if lead > 2 and scores[best] > 4 else 0.9 if lead > 1 else 0.7)


def is_name(text: str, *, alone: bool = False) -> bool:
    return _could_be_name(text, vouched=False, alone=alone)


def spelled_words(text: str, emails: list[str]) -> int:
    """How many of the words are part of an e-mail address."""
    mailboxes = "".join(word for email in emails[:5] for word in words(email.partition("@")[0]))
    return sum(len(word) > 2 and word in mailboxes for word in words(text))


def _candidates(line: Line, below: list[Line], emails: list[str]) -> Iterator[_Candidate]:
    size = max(run.style.size for run in line.runs)
    label = _LABEL.match(line.text)
    text = _PREFIX.sub("", line.text[label.end() if label else 0 :].lstrip("• "))
    first, *others = (_SUFFIX.sub("", cell.strip()) for cell in _SEPARATOR.split(text))
    if others and text.startswith(f"{first}, ") and " " not in first and not is_place(others[0]):
        yield _Candidate(f"{others[0]} {first}", size, bool(label))
    for rest in below:  # A name set over two lines, perhaps with a line of another column between them.
        if rest.style.size == size:
            second = rest.text.partition("\t")[0]
            is_surname = not is_place(second) or spelled_words(second, emails)
            if size > 15 or (len(f"{first} {second}".split()) == 2 and is_surname):
                yield _Candidate(f"{first} {second}", size)
            break
    if len(line.runs) == 2 and all(len(run.text) > 2 and run.text.isalpha() for run in line.runs):
        yield _Candidate(" ".join(run.text for run in line.runs), size)  # Parted only by a change of type.
    large = "".join(run.text for run in line.runs if run.style.size > 0.75 * size).strip()
    for cell in (first, *others, large):
        yield _Candidate(cell, size if cell in large or large in cell else 0, bool(label) and cell == first)


def _could_be_name(text: str, *, vouched: bool, alone: bool) -> bool:
    parts = text.split()
    if not 1 < len(text) <= 60 or len(parts) > 6 or re.search(r"[\d_!-&(-,/:-@\[-`{-~•–—]|\w\w\.\w", text):
        return False
    if not text[0].isalpha() or (len(parts) == 1 and not alone and text.lower() != text.upper()):
        return False
    if lexicon.DOCUMENT_NAMES.occur_in(text) or lexicon.heading_kind(text):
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


def in_usual_case(name: str) -> str:
    """As from "ANN LEE", "ann lee" or "Ann LEE"."""
    if name.isupper() or name.islower():
        return name.title()
    return " ".join(
        part.title() if part.isupper() and len(part) > 2 and "." not in part and part != "III" else part
        for part in name.split()
    )
