"""The verbs that people give commands with, as patterns. They are learnt from how the examples begin."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import intents.catalogue  # noqa: F401  (declares every intent)
from assistant.words.marking import POLITE
from intents.examples import NO_REQUEST, example_sentences
from intents.registry import INTENTS, Read

_OBJECT = r"(?:the|an?|my|our|this|that|these|those|all|every\w*|me|it|her|him|his|them|up|out|off|back|on)\b"
_OPENING = re.compile(rf"{POLITE}([a-z][a-z-]+)\b( (?:\{{|{_OBJECT}))?")
_NO_VERB = re.compile(
    r"\w+(?<!ne)(?<!fe)ed|\w{3,}ing|\w+[^p]ly|\w*[^su]s|an[dy]\w*|every\w+|wh\w+|how|[cw]ould|should|will|can|are|did|had"
    r"|have|got|met|took|left|found|seen|rang|the|all|no|not|nope|about|after|for|from|in|on|off|up|to|with|sorry|fyi|nb"
    r"|need|want|just|ok|okay|so|herewith|senior|candidate|cv|ai|llm|position|pipeline|it|we|is|that|this"
)
_MOSTLY = 0.4


def _openings() -> tuple[dict[str, set[str]], set[str], set[str]]:
    """Each heading's first words; the verbs that are seldom anything else; and the verbs that change something."""
    by_heading: dict[str, set[str]] = defaultdict(set)
    anywhere, first, with_object, changing = (Counter[str]() for _ in range(4))
    for heading, sentences in example_sentences().items():
        for sentence in sentences if heading not in NO_REQUEST else ():
            anywhere.update(re.findall(r"[a-z-]+", sentence))
            if (found := _OPENING.match(sentence)) and not _NO_VERB.fullmatch(word := found[1]):
                first[word] += 1
                by_heading[word].add(heading)
                with_object[word] += bool(found[2])
                changing[word] += bool(found[2]) and not isinstance(INTENTS.get(heading), Read)
    verbs = {word: headings for word, headings in by_heading.items() if with_object[word]}
    plain = {word for word in verbs if first[word] > 1 and first[word] >= _MOSTLY * anywhere[word]}
    return verbs, plain, {word for word in verbs if changing[word] > min(1, with_object[word] / 2)} - {"go", "get"}


def _one_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(set(words)))})"


ASKED_WITH, _PLAIN, _CHANGES = _openings()
"""For each verb, the intents whose examples begin with it."""
_STEM = _one_of(re.sub(r"[ey]$", "", word) for word in _CHANGES)

COMMAND = (
    r"(?!start {day})"
    rf"(?:{_one_of(_PLAIN)}\b(?!'| (?:is|was|of)\b)"
    rf"|{_one_of(ASKED_WITH.keys() - _PLAIN)}(?= (?:{_OBJECT}|[\ue000-\ue0fe\"\d])|:))"
)
"""A word that is also a noun is a command only before an object: "score them", but not "score too low".
"Start 1 May" is a term of an offer."""
CHANGE_SOMETHING = rf"\b{_one_of(_CHANGES)}(?= (?:{_OBJECT}|[\ue000-\ue0fe]))"
CHANGED = rf"(?:{_STEM}\w?ed|wrote|written|made|gave|given|took|taken|brought|sent|told|withdrew|withdrawn)\b"
CHANGING = rf"{_STEM}\w?ing\b"
CHANGE = rf"(?:{_one_of(_CHANGES)}s?\b|(?:touch|do)\b|{CHANGED}|{CHANGING})"
