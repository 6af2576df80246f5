"""Tells a cover letter from the CV that may share its file."""

import re
from itertools import pairwise

from services.document_parsing.reader.document import Line
from services.document_parsing.reader.fields import contacts
from services.document_parsing.reader.fields.findings import Claim
from services.document_parsing.reader.fields.name import find_name, is_name, spelled_words
from services.document_parsing.reader.fields.sections import Section
from services.document_parsing.reader.lexicon import heading_kind

_GREETING = re.compile(
    r"(?:dear|to whom it may|sehr geehrte[rs]?|guten tag|liebes? \w+-team|madame, monsieur|à l['’]attention"
    r"|estimad[oa]s?|muy señor(?:es)? mí[oa]s?|a quien corresponda)\b"
    r"|(?:hello|hi|hallo|liebe[rs]?|madame|monsieur|messieurs|ch[eè]re?|bonjour|hola)\b[^,!]{0,40}[,:]$",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?:yours |most )?(?:sincerely|faithfully|truly|respectfully)(?: yours)?|(?:\w+ ){0,2}regards|best(?: wishes)?"
    r"|(?:many )?thanks|thank you|(?:mit )?\w+ grü(?:ß|ss)en?|(?:bien )?cordialement|(?:muy )?atentamente"
    r"|(?:reciban? )?(?:un )?(?:cordial )?saludos?(?: cordial(?:es)?)?)\W*$"
    r"|.*\b(?:salutations|sentiments) (?:\w+ ){0,2}(?:distingué|respectueu|meilleur)",
    re.IGNORECASE,
)
_APPLYING = re.compile(
    r"\b(?:i am writing to|i would like to apply|cover(?:ing)? letter|bewerbe ich mich|anschreiben|ma candidature"
    r"|lettre de motivation|me dirijo a|carta de presentación)\b",
    re.IGNORECASE,
)
_MAX_HEAD_LINES = 20
_LETTERHEAD_LINES = 5


def split_letter(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of the letter, and all the others."""
    texts = [line.text[:200] for line in lines]
    greeting = next((index for index, text in enumerate(texts) if _GREETING.match(text)), None)
    opening = greeting
    if opening is None:
        opening = next((index for index, text in enumerate(texts[:_MAX_HEAD_LINES]) if _APPLYING.search(text)), None)
    if opening is None:
        return [], lines
    history = [index for index, text in enumerate(texts) if heading_kind(text) in ("employment", "education")]
    closing = next((index for index in range(opening, len(lines)) if _CLOSING.match(texts[index])), None)
    resumes = next((index for index in history if index > opening), len(lines))
    if closing is None or closing > resumes:  # "Hello," may as well open a CV.
        return (lines, []) if greeting is not None and not history else ([], lines)
    follows_cv = bool(history) and history[0] < opening
    start = _head(lines, opening) if follows_cv else 0
    end = _after_signature(lines, closing, resumes)
    return lines[start:end], lines[:start] + lines[end:]


def writer_of(letter: list[Line]) -> tuple[Claim | None, list[Claim], list[Claim]]:
    """Name, addresses and number. A letter also holds the employer's, so only what goes with the name counts."""
    whole = [Section("top", lines=letter)]
    emails = contacts.emails(whole, [])
    name = _signature(letter) or find_name(whole, [email.value for email in emails], is_cv=False, has_contacts=False)
    if name is None:
        return None, [], []
    named = [index for index, line in enumerate(letter) if name.value.casefold() in line.text.casefold()]
    beside = [Section("top", lines=letter[index : index + _LETTERHEAD_LINES]) for index in named]
    phones = [phone._replace(confidence=0.75) for phone in contacts.phones(beside, [])[:1]] if beside else []
    return name, [email for email in emails if spelled_words(name.value, [email.value])], phones


def _signature(letter: list[Line]) -> Claim | None:
    """The name below the closing words."""
    below = (line for above, line in pairwise(letter) if _CLOSING.match(above.text[:200]))
    return next((Claim(line.text, 0.9, (line.start, line.end)) for line in below if is_name(line.text)), None)


def _head(lines: list[Line], greeting: int) -> int:
    """A letter after a CV starts on a new page, or where the CV's first line comes again."""
    above = range(greeting, max(greeting - _MAX_HEAD_LINES, 0), -1)
    first = lines[0].text.casefold()
    return next(
        (index for index in above if lines[index].opens_page or lines[index].text.casefold() == first), greeting
    )


def _after_signature(lines: list[Line], closing: int, resumes: int) -> int:
    below = range(closing + 1, min(closing + 8, resumes + 1, len(lines)))
    return next((index for index in below if lines[index].opens_page), min(closing + 2, resumes))
