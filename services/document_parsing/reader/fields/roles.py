"""Which phrase of a job is its title, and which its employer."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from services.config.dto import bundled_vocabulary
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.fields.entries import Entry, Pattern
from services.document_parsing.reader.fields.phrases import Phrase, plain_words

SELF_EMPLOYED = re.compile(r"(?:freelanc|self.employed|independent|freiberuf|selbstst|indépendant|autónom)\w*", re.I)
_TASK = re.compile(r"\w+(?:ung|tion|ment|ción|sión|ing) (?:von|der|des|eines|einer|und|de|du|d['’]|del|et|y|of|and)\W?")
_CLAUSE = re.compile(r" [a-z]{3,} (?:for|to|with|from|of) (?:the|an?|our) ")
_DEPARTMENT = re.compile(
    r"^(?:department|dept|faculty|abteilung|département|departamento)\b| (?:department|division|team)$", re.I
)
_FIRM = re.compile(r" (?:&|und|and) partner$|\w['’]s$", re.IGNORECASE)
_NO_TITLE, _NO_EMPLOYER = -1.4, -1.9
"""What a phrase must outscore to be taken."""
_MAX_PHRASES = 8
_SHARPNESS = 2.5
_Pair = tuple[Phrase | None, Phrase | None]


class Choice(NamedTuple):
    phrase: Phrase
    confidence: float


class Roles:
    """Weighs each phrase by its own words, and by what stands in its place in the section's other entries."""

    def __init__(self, entries: list[Entry]) -> None:
        self._pattern = Pattern(entries)
        self._as_title, self._as_employer = cache(title_evidence), cache(_employer_evidence)

    def of(self, entry: Entry, *, has_employer_above: bool) -> tuple[Choice | None, Choice | None]:
        phrases = entry.phrases[:_MAX_PHRASES]
        titles: dict[Phrase | None, float] = {None: _NO_TITLE}
        employers: dict[Phrase | None, float] = {None: _NO_EMPLOYER}
        for index, phrase in enumerate(phrases):
            standing = -0.3 * index - 2 * self._pattern.describes(entry, phrase)
            standing -= 2.5 * self._pattern.elsewhere(entry, phrase, _place_evidence)
            title_elsewhere = self._pattern.elsewhere(entry, phrase, self._as_title)
            employer_elsewhere = self._pattern.elsewhere(entry, phrase, self._as_employer)
            titles[phrase] = standing + self._as_title(phrase) + 0.9 * title_elsewhere
            employers[phrase] = standing + self._as_employer(phrase) + 0.6 * employer_elsewhere
        has_own = any(phrase.before_place and not phrase.before_region for phrase in phrases[1:])
        if (
            has_employer_above
            and not has_own
            and not any(map(is_title, phrases[1:]))
            and not _opens_with_employer(phrases, titles)
        ):
            employers[None] = 0.3
        pairs = {
            (title, employer): titles[title] + employers[employer] + _nearness(title, employer)
            for title in titles
            for employer in employers
            if title is not employer or title is None
        }
        best = max(pairs, key=pairs.__getitem__)
        ceiling = self._ceiling(entry, *best)
        return _choice(pairs, best, 0, ceiling), _choice(pairs, best, 1, ceiling)

    def _ceiling(self, entry: Entry, title: Phrase | None, employer: Phrase | None) -> float:
        """The highest confidence that this kind of evidence has earned."""
        if (title and self._as_title(title) > 1) or (employer and self._as_employer(employer) > 1):
            return 0.98
        if title and not employer and lexicon.SUBJECTS.end(title.text):  # As likely a course or a project.
            return 0.45
        return 0.9 if title and self._pattern.elsewhere(entry, title, self._as_title) > 1.2 else 0.75


def is_title(phrase: Phrase) -> bool:
    return title_evidence(phrase) > 1


def title_evidence(phrase: Phrase) -> float:
    text = phrase.text
    is_known = lexicon.TITLES.occur_in(text) and not _FIRM.search(text)
    return (
        2 * is_known
        + 3 * (phrase.after == "as")
        + 0.5 * (lexicon.TITLES.end(text) or lexicon.RANKS.occur_in(text))
        + 0.5 * (not is_known and (lexicon.SUBJECTS.make_up(text) or lexicon.TRADE_ENDINGS.occur_in(text)))
        - 2 * (lexicon.ORGANISATIONS.end(text) and not lexicon.TITLES.end(text) and not _leads_with_title(text))
        - 2 * (phrase.after == "at" or phrase.is_place)
        - 0.5 * phrase.before_region
        - 1.5 * (phrase.after == "(" and not is_known)
        - 1.5 * (not is_known and _sounds_like_a_task(text))
        - 1.5 * (not is_known and phrase.position > 0 and bundled_vocabulary().get(text) is not None)
        - 2.5 * bool(_CLAUSE.search(text))
    )


def _employer_evidence(phrase: Phrase) -> float:
    text = phrase.text
    is_organisation = (lexicon.ORGANISATIONS.occur_in(text) and plain_words(text) < 3) or bool(_FIRM.search(text))
    is_town = phrase.before_region and not is_organisation
    return (
        3 * (phrase.after == "at")
        + 1.2 * (is_organisation or bool(SELF_EMPLOYED.fullmatch(text)))
        + 0.4 * (phrase.before_place and not phrase.before_region)
        + 0.3 * (phrase.after == "" and (phrase.style.bold or phrase.style.italic))
        - 2 * (phrase.is_place or phrase.after == "as")
        - (0.7 + 1.5 * (phrase.position > 0)) * is_town
        - 0.5 * (phrase.after == "(")
        - 0.3 * (phrase.after == "\t")
        - 0.5 * (phrase.after == "," and phrase.position > 1)
        - 1.3 * bool(phrase.position and _DEPARTMENT.search(text))
        - (1.8 if phrase.after == "," else 1.2) * lexicon.SUBJECTS.make_up(text)
        - 1.5 * ((lexicon.TITLES.end(text) and not _FIRM.search(text)) or _leads_with_title(text))
        - 2 * (not is_organisation and (plain_words(text) > 2 or _sounds_like_a_task(text)))
        - 2 * (len(text.split()) > 9)
        - 0.4 * (not is_organisation and plain_words(text) > 0)
        - 2.5 * (len(bundled_vocabulary().skills_in(text)) > 1)
    )


def _place_evidence(phrase: Phrase) -> float:
    return phrase.is_place or (phrase.before_region and not lexicon.ORGANISATIONS.occur_in(phrase.text))


def _leads_with_title(text: str) -> bool:
    """As in "Head of Studio", and as most titles do in French and Spanish."""
    first, *rest = text.split()
    return bool(rest) and lexicon.TITLES.occur_in(first) and (rest[0] in lexicon.CONNECTIVES or rest[0].islower())


def _sounds_like_a_task(text: str) -> bool:
    return bool(_TASK.match(text)) or len(text.split()) > 7 or bool(re.search(r" \d+ [^\W\d]", text))


def _opens_with_employer(phrases: list[Phrase], titles: Mapping[Phrase | None, float]) -> bool:
    return len(phrases) > 1 and titles[phrases[1]] > titles[phrases[0]]


def _nearness(title: Phrase | None, employer: Phrase | None) -> float:
    """The two stand close together, and with nothing else to go by the title comes first."""
    if title is None or employer is None:
        return 0.1 * (employer is not None)
    is_title_first = (title.row, title.position) < (employer.row, employer.position)
    return (0.4 if employer.after == "," else 0.1) * is_title_first - 0.3 * max(abs(title.row - employer.row) - 1, 0)


def _choice(pairs: Mapping[_Pair, float], best: _Pair, role: int, ceiling: float) -> Choice | None:
    """The confidence is the phrase's share of all the ways to read the entry, each weighed by its score."""
    if (phrase := best[role]) is None:
        return None
    weights = {pair: math.exp(_SHARPNESS * (score - pairs[best])) for pair, score in pairs.items()}
    share = sum(weight for pair, weight in weights.items() if pair[role] is phrase) / sum(weights.values())
    return Choice(phrase, ceiling * share)
