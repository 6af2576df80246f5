"""How alike two spellings of a person's or an organisation's name are."""

import re
from functools import cache

from anyascii import anyascii
from nicknames import NickNamer
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

_TITLES = re.compile(r"^(?:(?:dr|mr|mrs|ms|miss|mx|prof|ing|dipl) )+|(?: (?:phd|mba|msc|bsc|cpa|cfa|pmp|esq))+$")
_LEGAL_FORMS = re.compile(r"\b(?:the|and|of|ltd|limited|inc|llc|llp|plc|gmbh|ag|sa|bv|co|corp|company|group|pvt|pte)\b")
# Müller is written Muller and Mueller.
_UMLAUT = re.compile(r"(?<=[aou])e")


def name_likeness(one: str, other: str) -> float:
    """From 0 to 1, in any order of the words. One of the two may have a middle name that the other lacks."""
    shorter, longer = sorted((_words(one), _words(other)), key=lambda words: (len(words), words))
    if not shorter:
        return 0
    if "".join(shorter) in {"".join(longer[turn:] + longer[:turn]) for turn in range(len(longer))}:
        return 1
    total, spare = 0.0, len(longer) - len(shorter)
    # The fullest words choose first, so that an initial cannot take another word's match.
    for word in sorted(shorter, key=lambda word: (word not in longer, -len(word))):
        likeness, match = max((_word_likeness(word, each), each) for each in longer)
        total += likeness
        if likeness:
            longer.remove(match)
        elif len(shorter) > 2:
            total -= 0.5  # Two of three is a brother or a sister as often as a changed name.
    return total / max(len(shorter), 2) * (0.95 if spare else 1)


def share_given_name(one: str, other: str) -> bool:
    firsts = _words(one)[:1] + _words(other)[:1]
    return len(firsts) == 2 and _word_likeness(*firsts) >= 0.9


def other_forms(word: str) -> set[str]:
    """Its nicknames, and the names that it is short for."""
    return _nicknames().nicknames_of(word) | _nicknames().canonicals_of(word)


def label_likeness(one: str | None, other: str | None) -> float:
    """For employers, schools, titles and places."""
    first, second = (" ".join(_LEGAL_FORMS.sub("", _plain(each or "")).split()) for each in (one, other))
    return fuzz.token_set_ratio(first, second) / 100


def _words(name: str) -> list[str]:
    return _TITLES.sub("", _plain(name)).split()[:8]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))


def _word_likeness(one: str, other: str) -> float:
    shorter, longer = sorted((_UMLAUT.sub("", one), _UMLAUT.sub("", other)), key=len)
    if shorter == longer:
        return 1
    if other in other_forms(one):
        return 0.9
    if len(longer) >= 4 and OSA.distance(shorter, longer) <= (2 if len(shorter) >= 7 else 1):
        return 0.85
    return 0.75 if len(shorter) != 2 and longer.startswith(shorter) else 0


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
