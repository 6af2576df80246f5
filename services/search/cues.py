"""The filters that a sentence asks for in so many words: "in Berlin", "5+ years", "German speaking"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from services.config.dto import Vocabulary
from services.kernel.periods import PERIOD
from services.requisition.service import read_language
from services.search.syntax import QUOTES
from services.search.wordlists import DEGREES, DENIAL, GLUE, NUMBERS, OUR_RECORDS, PEOPLE

Filters = dict[str, Any]

_KEPT = 0xF0000
"""Whatever is in quotation marks or brackets stands in the sentence as one private character, from this one on."""
_KEPT_ONE = r"[\U000f0000-\U000f0fff]"
_WORD = rf"(?!(?:{'|'.join(sorted(GLUE | PEOPLE))}|or|not|tagged|speak\w*)\b(?![-']))[^\W\d_][\w&'.-]*(?<!\.)"
_NAME = rf"(?:{_KEPT_ONE}|{_WORD}(?: (?:(?:or|&) )?{_WORD}){{0,3}})"
_N = rf"(\d\d?|{'|'.join(NUMBERS)})"
_YEARS = r"[ -]?(?:years?|yrs?|yoe)\b(?! old| ago| of age)'?"
_YEAR_RANGES: list[tuple[str, Callable[..., tuple[int | None, int | None]]]] = [
    (rf"(?:between )?{_N} ?(?:-|–|to|and) ?{_N}{_YEARS}", lambda low, high: (min(low, high), max(low, high))),
    (rf"(?:up to|at most|max(?:imum)?(?: of)?|no more than) {_N}{_YEARS}", lambda most: (None, most)),
    (rf"(?:under|below|less than|fewer than|<) ?{_N}{_YEARS}", lambda bound: (None, max(bound - 1, 0))),
    (rf"{_N}{_YEARS}(?: of experience)? (?:or (?:less|fewer)|max|at most)", lambda most: (None, most)),
    (
        rf"(?:(?:at least|over|more than|min(?:imum)?(?: of)?|>=?) ?)?{_N}(?: ?\+| plus| or more)?{_YEARS}"
        r"(?: ?\+| or more| minimum)?",
        lambda least: (least, None),
    ),
]
_NAMED_BY = {
    "tags": rf"(?:tagged(?: as| with)?|with the tag|tag:) ?({_NAME})",
    "pool": rf"(?:in|from) (?:the |our |my )?((?:{_KEPT_ONE}|[\w-]+)(?: [\w-]+){{0,3}}?) (?:talent )?pool\b",
    "employer": rf"(?:work(?:s|ed|ing)? (?:at|for(?= (?-i:[A-Z])))|employed (?:at|by)|employer:) ?({_NAME})",
    "title": rf"(?:(?:job )?title(?: is| of|:)|with the title|titled|currently an?|working as an?) ?({_NAME})",
}
_SOME_WORDS = r"\w+(?:(?:,|,? and|,? or) \w+){0,4}"
_SPOKEN = (
    rf"(?:speaks?|speaking|fluent(?: in)?|language:) ?(?:fluent |good |some )?({_SOME_WORDS})",
    rf"({_SOME_WORDS})[ -](?:speak(?:ing|ers?)|fluency)\b",
)
_STATUS = r"(rejected|withdrawn|transferred|hired|active)"
_WHOM = r"(?:people|candidates|applicants|ones)"
_WHEN = (
    rf"(?:(?P<applied>applied|applicants)|(?P<status>rejected|withdrawn|withdrew|hired)(?: {_WHOM})?)"
    rf"(?P<job> (?:to|for) JOB-\d+)?(?: (?:in|from|during|within|over))? (?!ever|overall)(?P<period>{PERIOD})\b"
)
_GIVES_A_NAME = r"\b(?:called|named|(?:sur|last |first |family )?name)\b"
_MOST_LOOKED_UP = 5
_LIVES = r"(?:(?:based|located|living|lives?|resident) (?:in|near|around)|near|location:)"
_SUBJECT_FOLLOWS = r"(?:exp\w*|background|degree|skill\w*|\w+ed|strong|fluent|good|proficient|major|career|§)\s*$"


@dataclass(frozen=True)
class Known:
    vocabulary: Vocabulary
    stages: Callable[[], list[str]]
    is_place: Callable[[str], bool]


class Sentence:
    def __init__(self, typed: str) -> None:
        self.typed = " ".join(re.sub(_KEPT_ONE, " ", typed.translate(QUOTES)).split())
        self._kept: list[str] = []
        text = re.sub(r'"[^"]*"?', self._keep, self.typed)
        while (flatter := re.sub(r"\([^()]*\)", self._keep, text)) != text:
            text = flatter
        text, self.gives_a_name = (
            re.sub(_GIVES_A_NAME, "§", text, flags=re.I),
            bool(re.search(_GIVES_A_NAME, text, re.I)),
        )
        self.text = re.sub(DENIAL, "NOT", re.sub(OUR_RECORDS, "§", text, flags=re.I), flags=re.I)

    def find(self, source: str) -> list[re.Match[str]]:
        """Leaves out what is denied: "not in Berlin" is no filter for Berlin."""
        found = re.finditer(rf"(?<![\w-])(?:{source})", self.text, re.I)
        return [each for each in found if not self._is_denied(each.start())]

    def take(self, source: str) -> re.Match[str] | None:
        """Only what is said once. Two places or two spans of years belong to two sides of an OR."""
        found = self.find(source)
        return self.remove(found[0]) if len(found) == 1 else None

    def remove(self, found: re.Match[str], end: int | None = None) -> re.Match[str]:
        """Positions hold, so several matches can be removed in turn."""
        start, end = found.start(), end or found.end()
        self.text = self.text[:start] + "§" * (end - start) + self.text[end:]
        return found

    def words(self) -> list[str]:
        found = re.findall(rf"-?{_KEPT_ONE}|[^\s,;:!?§\U000f0000-\U000f0fff]+", self.text)
        words = ({"|": "OR"}.get(word, word).rstrip(".") for word in found)
        return [word for word in words if re.search(rf"[\w()]|{_KEPT_ONE}", word)]

    def restored(self, words: list[str]) -> str:
        text = " ".join(words)
        while re.search(_KEPT_ONE, text):
            text = re.sub(_KEPT_ONE, lambda found: self._kept[ord(found[0]) - _KEPT], text)
        return text

    def _keep(self, found: re.Match[str]) -> str:
        self._kept.append(found[0])
        return chr(_KEPT + len(self._kept) - 1)

    def _is_denied(self, position: int) -> bool:
        before = (word for word in reversed(self.text[:position].lower().split()) if word not in GLUE | {"speak"})
        return next(before, "") == "not"


def read_filters(sentence: Sentence, known: Known) -> Filters:
    """Takes them out of the sentence."""
    sentence.text = re.sub(r"(?i)\b(?:turned down|passed on)\b", "rejected", sentence.text)
    filters = _when(sentence) | _years(sentence) | _applications(sentence, known)
    for name, source in _NAMED_BY.items():
        if found := sentence.take(source):
            value = sentence.restored([found[1]]).strip('"()')
            filters[name] = [value] if name == "tags" else value
    if level := next(
        (level for level, source in DEGREES.items() if sentence.take(rf"(?<!scrum )(?:{source})\b")), None
    ):
        filters["education"] = level
    filters |= {"languages": list(_languages(sentence))} | _place(sentence, known)
    return {name: value for name, value in filters.items() if value not in (None, "", [])}


def _when(sentence: Sentence) -> Filters:
    """Read first, since "applied in the last 2 years" is no amount of experience."""
    if not (found := sentence.take(_WHEN)):
        return {}
    status = (found["status"] or "").lower().replace("withdrew", "withdrawn")
    job = (found["job"] or "").rpartition(" ")[2].upper()
    return {"period": found["period"], "status": status, "job": job}


def _years(sentence: Sentence) -> Filters:
    if len(sentence.find(rf"{_N}\+?{_YEARS}")) > 1:
        return {}
    for source, bounds in _YEAR_RANGES:
        if found := sentence.take(source):
            least, most = bounds(*(NUMBERS.get(each.lower()) or int(each) for each in found.groups()))
            return {"min_years": least, "max_years": most}
    return {}


def _applications(sentence: Sentence, known: Known) -> Filters:
    filters = {}
    if job := sentence.take(r"(?:applied (?:to|for) )?JOB-(\d+)\b"):
        filters["job"] = f"JOB-{job[1]}"
    if status := sentence.take(
        rf"{_STATUS}(?= {_WHOM})|(?:were|was|are|is|been|we|only|still|previously) {_STATUS}\b(?! [a-z]+ory)"
    ):
        filters["status"] = (status[1] or status[2]).lower()
    if re.search(r"\b(?:in|at|stage)\b", sentence.text, re.I):
        for label in known.stages():
            stage = re.escape(label)
            if sentence.take(
                rf"(?:the )?{stage} stage\b|(?:in|at) {stage}(?=\s*$|\s*[,.?§]| (?:with|who|and|in|for|on|only)\b)"
            ):
                filters["stage"] = label
    return filters


def _languages(sentence: Sentence) -> Iterator[str]:
    for source in _SPOKEN:
        for found in sentence.find(source):
            is_cue_last = source.startswith("(" + _SOME_WORDS)
            words = list(re.finditer(r"\w+", found[1]))[:: -1 if is_cue_last else 1]
            taken = []
            for word in words:
                if word[0].lower() not in ("and", "or") and not _language(word[0]):
                    break
                taken.append(word)
            names = [each for each in taken if _language(each[0])]
            if not names:
                continue
            start, end = min(each.start() for each in names), max(each.end() for each in names)
            left, right = (
                (found.start(1) + start, found.end()) if is_cue_last else (found.start(), found.start(1) + end)
            )
            sentence.text = sentence.text[:left] + "§" * (right - left) + sentence.text[right:]
            for choice in re.split(r",? and |, (?!or )", found[1][start:end], flags=re.I):
                yield " or ".join(filter(None, map(_language, re.findall(r"\w+", choice))))


def _language(word: str) -> str | None:
    found = None if word.lower() == "native" else read_language(word)
    return found[0] if found else None


def _place(sentence: Sentence, known: Known) -> Filters:
    """After a plain "in", it must be where someone lives, or be written as a name and be no skill or subject."""
    places = []
    cued = sentence.find(rf"(?:({_LIVES})|in|from|around) ?(?<![a-z])(?:the )?((?-i:US)\b|{_NAME})")
    for found in cued[:_MOST_LOOKED_UP]:
        words = found[2].split()
        names = [" ".join(words[:length]) for length in range(len(words), 0, -1) if words[length - 1].lower() != "or"]
        names = [name for name in names if not known.vocabulary.get(name.partition(" or ")[0])]
        if re.match(_KEPT_ONE, found[2]) and not found[1]:
            continue
        is_subject = re.search(_SUBJECT_FOLLOWS, sentence.text[: found.start()], re.I) or found[0].lower().startswith(
            "from"
        )
        capitalised = next((name for name in names if name.replace(" or ", " ").istitle()), None)
        name = next((name for name in names if known.is_place(sentence.restored([name]).strip('"'))), None)
        if name := name or (capitalised or found[2] if found[1] else None if is_subject else capitalised):
            places.append((found, name))
    places += [
        (found, found[1]) for found in sentence.find(r"(\w+)-based\b")[:_MOST_LOOKED_UP] if known.is_place(found[1])
    ]
    if len(places) != 1:
        return {}
    [(found, name)] = places
    sentence.remove(found, found.start(2) + len(name) if found.re.groups > 1 else None)
    name = sentence.restored([name]).strip('"()')
    return {"location": " or ".join(_as_a_name(each) for each in name.split(" or "))}


def _as_a_name(words: str) -> str:
    return words if not words.islower() else words.upper() if words in ("uk", "usa", "uae", "nyc") else words.title()
