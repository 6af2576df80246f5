"""Reading requirements as people write them: "Strong Python or Java, 3 years, must have"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from typing import Any

from services.config.dto import alternatives, bundled_vocabulary, protected_trait_in
from services.requisition.answers import split_off_answers
from services.requisition.certificates import read_certificate
from services.requisition.degrees import read_degree
from services.requisition.languages import NOT_NATIVE, is_only_a_level, read_language
from services.requisition.places import BASED_IN, checked_places, without_regions

Fields = dict[str, Any]

_NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
    "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20,
}  # fmt: skip
_YEAR = r"(?:years?|yrs?)\b"
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBERS)})(?=(?:(?: to | or |-)\w+)?(?:\+| plus)?[ -]{_YEAR})", re.I | re.A)
_MONTHS = re.compile(r"\b(\d{1,3})\+? months?\b", re.I)
_CEILING = re.compile(
    rf"(?:\b(?:max\w*\.?(?: of)?|at most|up to|(?:no|not) more than|less than|fewer than|under)|<=?) ?[\d.]+ ?{_YEAR}"
    rf"|\b{_YEAR}(?:['’]? (?:of )?experience)?[ ,(]+(?:max(?:imum)?|at most|or (?:less|fewer))\b",
    re.I,
)
_MARK = re.compile(
    r"\b(?P<optional>(?:nice|good)[- ]to[- ]haves?|optional|preferred|preferably|ideally|desirable|a plus|bonus"
    r"|not (?:required|essential))\b"
    r"|\b(?P<must_have>must[- ]haves?|must know|must|required|mandatory|essential)\b"
    r"|(?:\bweight(?:ed)?[ :=]*|\b)(?P<percent>\d+(?:\.\d+)?) ?%"
    r"|(?:\bweight(?:ed)?[ :=]*|(?<![^\s(,])(?:(?-i:x)(?=(?:\d|10)\b)|×))(?P<weight>\d+(?:\.\d+)?)\b"
    r"|(?:\b(?:at least|min(?:imum)?\.?(?: of)?|over|more than) )?(?<![\w.])(?P<years>\d+(?:\.\d)?)"
    rf"(?: ?(?:[-–]|to) ?\d+| or more| plus)? ?\+?[ -]?{_YEAR}['’]?(?:\+| or more\b| minimum\b)?",
    re.I,
)
_COMMA = re.compile(r"[,;\n](?![^(]*\))")
_AND = re.compile(r" (?:and(?! above| higher)|&|\+|plus|as well as) |/", re.I)
_TITLE = re.compile(r"^(?:title ?:|(?:.*\b(?:work(?:ed|ing)?|experience) )?as\b) ?(?:an? )?(.+)", re.I)
_EXPERIENCE = re.compile(
    r"(?:\b(?:of|in|an?|work|working|relevant|professional|total|overall|commercial|industry|experience|exp)\b ?)*",
    re.I,
)
_OPENING = re.compile(
    r"(?:of|in|with|an?|the|is|be|and|either|both|has|have|some|very|strong|good|solid|excellent|deep|proven|extensive"
    r"|advanced|basic|hands[- ]on|prior|previous|demonstrable|relevant|commercial(?= exp)|professional(?= exp)"
    r"|experienced?|knowledge|understanding|command|background|track record|expert(?:ise)?|skill(?:s|ed)|using"
    r"|proficien(?:t|cy)|familiar(?:ity)?|fluen(?:t|cy)|exposure to|work(?:ing|ed)?(?= knowledge| with| exp)"
    r"|(?:written|spoken)|speaks?|knows?)\b:? +",
    re.I,
)
_CLOSING = re.compile(
    r" (?:experience|knowledge|skills?|expertise|proficiency|fluency|is|are|as|an?|would be|for|with|etc"
    r"|or (?:similar|equivalent)|\(?(?:fluent|advanced|expert)\)?)$",
    re.I,
)
# Padding only beside a known skill: "Python development" is Python, but "land development" is not land.
_DOING = re.compile(r"(?:building|developing|writing|designing|running|managing|programming in|modern) ", re.I)
_TRADE = re.compile(
    r" (?:develop(?:ment|er)|programm(?:ing|er)|engineer(?:ing)?|framework|language|databases?|services|\d[\d.]*\+?)$",
    re.I,
)
_SENTENCE = re.compile(
    r"\b(?:[Aa]ble to|[Aa]bility|[Ww]illing|[Yy]ou|[Ww]e|who|that|should|[Cc]an [a-z]+|such as|e\.g)\b"
    r"|^[Nn]ot? | or$|[,()]"
)


@dataclass
class _Item:
    """One entry of a list. Its marks are its years, priority and weight."""

    words: str
    marks: Fields
    opens_with: set[str]
    """The marks that stand before the words, and so cover the entries that follow."""
    is_joined: bool
    """To the entry before it, by more than a comma."""


def read_phrase(phrase: str) -> list[Fields]:
    """The fields of each requirement that it lists. A weight that was given as a percentage is under `percent`."""
    if len(phrase) > 500:
        raise ValueError("A requirement is at most 500 characters; give one a line")
    listed: list[Fields] = []
    for piece in split_off_answers(" ".join(phrase.replace("\n", ";").split())):
        if not isinstance(piece, str):
            listed.append(piece[0] | _item(piece[1], is_joined=False).marks)
        else:
            listed += _read_list(piece)
    return listed


def refuse_protected(words: str) -> None:
    if trait := protected_trait_in(words):
        if re.match(r"native .*speaker", trait, re.I):
            raise ValueError(NOT_NATIVE)
        raise ValueError(f"“{trait}” is about a protected trait, such as age, sex or origin, so it cannot be required")


def _read_list(phrase: str) -> list[Fields]:
    refuse_protected(phrase)
    phrase = without_regions(phrase)
    phrase = _NUMBER_WORD.sub(lambda found: str(_NUMBERS[found[1].lower()]), phrase)
    phrase = _MONTHS.sub(lambda found: f"{int(found[1]) / 12:.1f} years", phrase)
    if found := _CEILING.search(phrase):
        raise ValueError(
            f"“{found[0]}” is an upper limit, and a score never counts experience against anyone. "
            "Give the least that you need, such as “1 year of experience”"
        )
    items = _with_alternatives_joined(list(_items(re.sub(r"\band ?/ ?or\b", "or", phrase, flags=re.I))))
    return [_fields(item) for item in _with_marks_shared(_with_levels_shared(items))]


def _items(phrase: str) -> Iterator[_Item]:
    for clause in _COMMA.split(phrase):
        parts = [_item(part, is_joined=index > 0) for index, part in enumerate(_split(_AND, clause))]
        yield from parts if _is_a_list(parts, clause) else [_item(clause, is_joined=False)]


def _is_a_list(parts: list[_Item], clause: str) -> bool:
    """True of "Kafka and Zorblatt" and "English/German", but not of "profit and loss", "I/O" or "BSc/MSc"."""
    first = parts[0].words
    if _TITLE.match(first) or (read_degree(first) and "/" in clause):
        return False
    if any(read_language(part.words) for part in parts):
        return not read_language(" ".join(part.words for part in parts))
    if BASED_IN.search(first):
        return any(bundled_vocabulary().get(_unpadded(part.words)) or part.marks for part in parts[1:])
    if " in " in (read_degree(first) or ""):  # The "and" may be part of the subject.
        return any(bundled_vocabulary().get(_unpadded(part.words)) or "years" in part.marks for part in parts[1:])
    names = [_unpadded(name) for part in parts for name in alternatives(part.words)]
    return (
        any(bundled_vocabulary().get(name) or read_degree(name) or read_certificate(name) for name in names)
        or any(BASED_IN.search(part.words) for part in parts)
        or any("years" in part.marks for part in parts[1:])
        or all(re.match(r"[A-Z][a-z]{2}", name) for name in names)
    )


def _item(text: str, *, is_joined: bool) -> _Item:
    item = _Item(_tidy(" ".join(_split(_MARK, text))), {}, set(), is_joined)
    for found in _outside_names(_MARK, text):
        name, value = str(found.lastgroup), found[str(found.lastgroup)]
        if name in ("must_have", "optional"):
            name, value = "must_have", name == "must_have" and item.marks.get("must_have", True)
        elif item.marks.get(name, value) != value:
            raise ValueError(f"“{text.strip()}” gives two numbers for one requirement. Give each its own line")
        item.marks[name] = value
        if not _tidy(_MARK.sub("", text[: found.start()])):
            item.opens_with.add(name)
    return item


def _with_alternatives_joined(items: list[_Item]) -> list[_Item]:
    """The commas of "Python, Java or Go" stand for "or"."""
    joined: list[_Item] = []
    for item in items:
        while joined and re.search(r"(?:^| )or ", item.words, re.I) and _leads_into(joined[-1], item):
            first = joined.pop()
            words = f"{first.words} or {item.words.removeprefix('or ')}"
            item = _Item(words, first.marks | item.marks, first.opens_with, first.is_joined)
        joined.append(item)
    return joined


def _leads_into(first: _Item, rest: _Item) -> bool:
    if rest.words.startswith("or "):
        return True
    if rest.is_joined or rest.opens_with or read_degree(rest.words) or _TITLE.match(rest.words):
        return False
    if BASED_IN.search(rest.words) or bool(read_language(first.words)) != bool(read_language(rest.words)):
        return False
    is_open = first.marks.keys() <= first.opens_with and not _EXPERIENCE.fullmatch(first.words)
    return is_open and (" in " in first.words or not read_degree(first.words))


def _with_levels_shared(items: list[_Item]) -> list[_Item]:
    """In "fluent English and German" and "English and German, C1", the level covers both."""
    for before, item in pairwise(items):
        first, second = read_language(before.words), read_language(item.words)
        if item.is_joined and first and first[1] and second and not second[1]:
            item.words += f" {first[1]}"
    level = ""
    for item in reversed(items):
        if is_only_a_level(item.words) and item is not items[0]:
            level, item.words = item.words, ""
        elif level:
            item.words += f" {level}" if read_language(item.words) else ""
            level = level if item.is_joined else ""
    return items


def _with_marks_shared(items: list[_Item]) -> list[_Item]:
    """In "must have A, B" and "A and B, 3 years", the mark covers both."""
    named: list[_Item] = []
    carried: Fields = {}
    start, is_closed = 0, False
    for item in items:
        if not item.words and named:
            for earlier in named[start:]:
                earlier.marks = item.marks | earlier.marks
            is_closed = is_closed or bool(item.marks)
        elif not item.words:
            carried |= item.marks
        else:
            if is_closed:
                start, is_closed = len(named), False
            if named and (not item.is_joined or _EXPERIENCE.fullmatch(named[-1].words)):
                carried.pop("years", None)
            if item.is_joined and named and "must_have" in item.marks.keys() - item.opens_with:
                named[-1].marks.setdefault("must_have", item.marks["must_have"])
            carried |= {name: item.marks[name] for name in item.opens_with & {"must_have", "years"}}
            item.marks = carried | item.marks
            named.append(item)
    return named or [_Item("", carried, set(), is_joined=False)]


def _fields(item: _Item) -> Fields:
    if "years" in item.marks and _EXPERIENCE.fullmatch(item.words):
        return item.marks | {"kind": "experience"}
    if title := _TITLE.match(item.words):
        titles = (re.sub(r"^(?:as )?an? ", "", name) for name in alternatives(title[1]))
        return item.marks | {"kind": "title", "term": " or ".join(titles)}
    if language := read_language(item.words):
        return item.marks | {"kind": "language", "term": language[0], "threshold": language[1]}
    if based := BASED_IN.search(item.words):
        return item.marks | {"kind": "location", "term": item.words[based.end() :].replace(" and ", " or ") or None}
    if (certificate := read_certificate(item.words)) and not read_degree(certificate):
        return item.marks | {"kind": "certificate", "term": certificate}
    if degree := read_degree(_unpadded(item.words)):
        if "years" in item.marks and re.search(r"\bor\b", item.words):
            raise ValueError("Alternatives must be of one kind. Give the degree and the experience a line each")
        return item.marks | {"kind": "education", "term": degree}
    names = [_skill(name) for name in alternatives(_unpadded(item.words))]
    return item.marks | {"kind": "skill", "term": " or ".join(names) or None}


def _skill(words: str) -> str:
    name = _unpadded(words)
    if re.search(r"\b(?:post|postal|zip)[ -]?codes?\b", name, re.I):
        checked_places(name)
    long, _, short = name.removesuffix(")").partition(" (")
    if (known := bundled_vocabulary().get(long)) and known == bundled_vocabulary().get(short):
        return long
    parts = name.split()
    is_long = len(parts) > 8 or (len(parts) > 4 and sum(map(str.islower, parts)) > 2)
    is_no_name = not any(map(str.isalnum, name)) or _EXPERIENCE.fullmatch(name)
    if not bundled_vocabulary().get(name) and (is_long or is_no_name or _SENTENCE.search(name)):
        raise ValueError(
            f"No CV is likely to say “{words}” word for word. Name the skill in a few words, as in “Python, 3 years”, "
            "or write “worked as Supervisor”, “degree in nursing” or “5 years of experience”, "
            "or put it to applicants: ask “Can you work nights?” must be yes"
        )
    return name


def _unpadded(words: str) -> str:
    """A known name keeps all of its words, as "Advanced life support" and "User experience" do."""
    starts = [0]
    while found := _OPENING.match(words, starts[-1]):
        starts.append(found.end())
    ends = [len(words)]
    while found := _CLOSING.search(words, starts[-1], ends[-1]):
        ends.append(found.start())
    bare = words[starts[-1] : ends[-1]]
    doing = _DOING.match(bare)
    names = [words[start:end] for start, end in product(starts, ends)]
    names.append(_TRADE.sub("", bare[doing.end() if doing else 0 :]))
    return next(filter(bundled_vocabulary().get, names), bare)


def _tidy(words: str) -> str:
    return " ".join(re.sub(r"\([\s,]*\)", " ", words).split()).lstrip(" ,;:-–•*").rstrip(" ,;:-–.!")


def _split(separator: re.Pattern[str], text: str) -> list[str]:
    edges = [0, *(edge for found in _outside_names(separator, text) for edge in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _outside_names(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    names = [range(*found.span()) for found in _misleading_names().finditer(text)]
    return [found for found in pattern.finditer(text) if not any(found.start() in name for name in names)]


@cache
def _misleading_names() -> re.Pattern[str]:
    """Skills that look like a list or a weight, such as CI/CD and Sage X3, and padding that does."""
    names = (name for name in bundled_vocabulary().names() if _AND.search(name) or _MARK.search(name))
    spellings = (re.escape(name).replace(r"\ ", "[ -]").replace("]and[", "](?:and|&)[") for name in names)
    return re.compile(rf"\b(?:{'|'.join(spellings)}|(?:written|spoken) and (?:written|spoken))\b", re.I)
