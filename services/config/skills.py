"""The skills vocabulary, and finding a skill's names in text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_JOINERS = "+#&_"
_LIST_PUNCTUATION = ",;/|•·()\n:"
_NEXT_TO = re.compile(r"[ \t]*(?:(?:and|or)\b|\.(?!\w)|$)")
_WHITESPACE = str.maketrans(dict.fromkeys("\n\t\u00a0-\u2010\u2011", " ") | {"İ": "i"})


@dataclass(frozen=True)
class Skill:
    label: str
    aliases: tuple[str, ...]
    """Every name, the label included. One that starts with `=` matches only in that exact case."""


class Vocabulary:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(skills)
        self._by_name = {fold(name.lstrip("=")): skill for skill in self.skills for name in skill.aliases}

    def get(self, name: str) -> Skill | None:
        return self._by_name.get(fold(name))

    def resolve(self, name: str) -> Skill:
        """A skill that the vocabulary lacks is still found under the name given."""
        return self.get(name) or Skill(name, (name,))

    def skills_in(self, text: str) -> list[str]:
        """Labels, in order of first mention."""
        folded = fold(text)
        found = ((min(mentions(skill, text, folded), default=None), skill.label) for skill in self.skills)
        return [label for _, label in sorted((span, label) for span, label in found if span)]


@cache
def bundled_vocabulary() -> Vocabulary:
    lines = files(__package__).joinpath("skills.txt").read_text(encoding="utf-8").splitlines()
    rows = (tuple(map(str.strip, line.split("|"))) for line in lines if line and not line.startswith("#"))
    return Vocabulary(Skill(names[0].lstrip("="), names) for names in rows)


def fold(text: str) -> str:
    """Lower case with one kind of space. Every character keeps its index."""
    return text.translate(_WHITESPACE).lower()


def mentions(skill: Skill, text: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where `text` names the skill. `folded` is `fold(text)`, passed in because callers reuse it."""
    for needle, exact in _needles(skill):
        haystack = text if exact else folded
        start = haystack.find(needle)
        while start >= 0:
            end = start + len(needle)
            if _stands_alone(text, start, end) and (len(needle) > 1 or _is_list_item(text, start, end)):
                yield start, end
            start = haystack.find(needle, end)


@cache
def _needles(skill: Skill) -> list[tuple[str, bool]]:
    return [(name[1:], True) if name.startswith("=") else (fold(name), False) for name in skill.aliases]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Java is not in JavaScript, nor C in C++."""
    neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
    return not any(char in _JOINERS or (char.isalnum() and char < "\u2e80") for char in neighbours)


def _is_list_item(text: str, start: int, end: int) -> bool:
    """A single letter is a skill in "Python, R and SQL" but not in "John R. Smith" or "Series C"."""
    before = text[max(start - 8, 0) : start].rstrip(" \t")
    opens = not before or before[-1] in _LIST_PUNCTUATION or before.endswith((" and", " or", " in", " with"))
    after = text[end : end + 8].lstrip(" \t")
    return opens and (after[:1] in _LIST_PUNCTUATION or bool(_NEXT_TO.match(after)))
