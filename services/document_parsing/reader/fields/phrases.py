"""Cuts a line of a work history or an education into the phrases that may name something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import is_now
from services.document_parsing.reader.document import Style
from services.document_parsing.reader.fields.addresses import EMAIL, LINK
from services.document_parsing.reader.fields.places import STREET, is_place, is_region

_SEPARATOR = re.compile(
    r"[\t|•·∙◦▪●◆♦⋄▽►▸»;()\[\]—]|\s[-–−/\\]+\s|[:,]\s|(?<=[a-zß-ÿ]{5})\.\s|(?<!\S)@\s?"
    r"|\s(?:at|bei|chez)\s|\s(?:from |an der |à l['’]|en la |por la |de l['’](?=Univ|École))(?=[A-ZÉ])"
)
_EDGES = re.compile(
    r"^\W*(?:the|from|at|bei|chez|(?:I )?(?:Currently )?[Ww]ork(?:ed|ing) as(?: an?)?|Graduated as"
    r"|(?:der )?Firma|Tätigkeit als|als) |^\W*\s|^\s*[^\0-\x7fÀ\u2e80-\ud7ff] |^[^\w.]+|^\d\d?[.)] "
    r"| in \d{4}\b.*| (?:from|since|in)$|[\s,:*–-]+$|(?:(?<=[a-zß-ÿ]{4})|(?<=\b[A-Z]{3}))\.$"
)
_DURATION = re.compile(
    r"(?:\d+\+? ?(?:years?|yrs?|months?|mos?|weeks?|jahre?|monate?|ans?|mois|semaines?|años?|mes(?:es)?)\b\W*)+", re.I
)
_ANNOUNCES_EMPLOYER = ("@", "at", "bei", "chez")
_WORKED_AS = re.compile(r"([Ww]ork(?:ed|ing) as (?:(?! at ).){3,60}? )(in|with|for)(?= [A-Z](?!.* at ))")
_HAS_CAMPUS = re.compile(r"(?:the )?(?:state )?(?:university|suny)(?: of \w+(?: \w+)?)?", re.IGNORECASE)
_IN_TOWN = re.compile(r" (?:in|à) ([A-Z][\w -]{2,30})$")
_OPENS_WITH_AT = re.compile(r"\W*(?:at|bei|chez) [^a-z]")


@dataclass(eq=False)
class Phrase:
    """Words that may be a title, an employer, a school or a degree."""

    text: str
    style: Style
    after: str
    """The separator before it: empty at the start of a line, "at" or "as" for what announces an employer or a title."""
    row: int
    position: int
    """Among the phrases of its row."""
    is_place: bool = False
    before_region: bool = False
    """As Reading is in "Reading, UK"."""
    before_place: bool = False
    is_labelled: bool = False


def split_phrases(text: str, styles: list[Style], row: int) -> list[Phrase]:
    """`styles` has one for each character."""
    phrases: list[Phrase] = []
    label = ""
    text = _WORKED_AS.sub(lambda worked: worked[1] + "at".ljust(len(worked[2])), text)
    for separator, start, end in _pieces(text, styles):
        if not (words := _EDGES.sub("", text[start:end].rstrip())):
            continue
        last = phrases[-1] if phrases else None
        if last and separator == "," and words in lexicon.LEGAL_FORMS and not (is_region(words) and len(phrases) > 1):
            last.text += f", {words}"
        elif last and words in ("for", "with", "für", "pour", "en"):  # Set apart by its type.
            label = "employer"
        elif words in lexicon.FIELD_LABELS and _is_set_as_label(text, start, end):
            label = words
        elif not _is_aside(words):
            is_employer = separator in _ANNOUNCES_EMPLOYER or _OPENS_WITH_AT.match(text, start)
            announced = (
                "at" if is_employer or label in lexicon.EMPLOYER_LABELS else "as" * (label in lexicon.TITLE_LABELS)
            )
            after, is_labelled, label = announced or (separator if last else ""), bool(label), ""
            if town := _IN_TOWN.search(words):
                is_town = is_place(town[1]) or (after == "at" and not lexicon.SUBJECTS.occur_in(town[1]))
                words = words[: town.start()] if is_town and not lexicon.SCHOOLS.end(words[: town.start()]) else words
            phrases.append(Phrase(words, styles[(start + end) // 2], after, row, len(phrases), _is_address(words)))
            phrases[-1].is_labelled = is_labelled
            if last and phrases[-1].is_place:
                last.before_place, last.before_region = True, separator == "," and is_region(words)
    return phrases


def plain_words(text: str) -> int:
    """How many words are in lower case, as few are in a name."""
    return sum(word.islower() and word not in lexicon.CONNECTIVES for word in text.split())


def _pieces(text: str, styles: list[Style]) -> Iterator[tuple[str, int, int]]:
    """The text between separators and changes of type, each with the separator before it."""
    start, separator = 0, ""
    for match in _SEPARATOR.finditer(f"{text}\t"):
        if match[0] == " at " and _HAS_CAMPUS.fullmatch(text[start : match.start()].strip()):
            continue
        for index in range(start + 1, match.start()):
            before, after = styles[index - 1 : index + 1]
            if before != after and " " in text[index - 1 : index + 1]:
                is_small_capitals = before._replace(size=after.size) == after and text[start : match.start()].isupper()
                if not is_small_capitals:
                    yield separator, start, index
                    start, separator = index, " "
        yield separator, start, match.start()
        start, separator = match.end(), match[0].strip(" ")


def _is_set_as_label(line: str, start: int, end: int) -> bool:
    """Before a colon or a gap, or alone. Otherwise it may be what the entry is called."""
    return line[end:].lstrip(" ")[:1] in (":", "\t") or line[start:end].strip() in (line.strip(), "at", "bei", "chez")


def _is_address(text: str) -> bool:
    return is_place(text) or text in lexicon.WORKPLACES or (any(map(str.isdigit, text)) and bool(STREET.match(text)))


def _is_aside(text: str) -> bool:
    if sum(map(str.isalpha, text)) < 2 and not re.fullmatch(r"\d[A-Z]|[A-Z]\d\d?", text):
        return True
    is_link = text.startswith(("http", "www.")) or bool(EMAIL.search(text)) or ("/" in text and bool(LINK.match(text)))
    return is_link or is_now(text) or text in lexicon.TERMS_OF_WORK or bool(_DURATION.fullmatch(text))
