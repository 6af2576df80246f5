"""The skills vocabulary, and finding a skill's names in text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from graphlib import TopologicalSorter
from importlib.resources import files

_EXACT, _ORDINARY = "=", "?"
_MARKS = _EXACT + _ORDINARY
_TOKEN = re.compile(r"[a-z0-9]+")
_OR = re.compile(" or ", re.IGNORECASE)
_JOINS = "[A-Za-z0-9_+#&]"
_WORD_BEFORE = re.compile(r"([\w+#]+(?:\.\w+)*)([,/|•· ]+)\Z")
_WORD_AFTER = re.compile(r"([,/|•· ]+)([\w+#]+(?:\.\w+)*)")
_PART_OF_MORE = re.compile(r"-(?!based)\w|['’]s|\.\w| (?:19|20)\d\d\b| (?:live|to market|term|semester)\b")
_LEADS_TO_SKILL = re.compile(
    r"in|with|using|and|or|mit|und|en|avec|et|con|y|advanced|expert|senior|junior|lead|modern|embedded|strong"
    r"|microsoft|apache|adobe",
    re.IGNORECASE,
)
_FOLLOWS_SKILL = re.compile(
    r"and|or|und|et|y|\d\d?|(?:develop|engineer|programm|entwickl|framework|service|microservice|backend|app|script"
    r"|model|macro|dashboard|report|skill|spreadsheet|chart|pipeline|job|component|api|hook|expert)\w*"
    r"|boot|native|advanced",
    re.IGNORECASE,
)
_VERB = re.compile(r"\w+(?:ed|ing)|Built|Wrote|Ran|Taught|Use")


@dataclass(frozen=True)
class Skill:
    label: str
    aliases: tuple[str, ...]
    """Every name, the label included. The top of skills.txt explains a leading `=` or `?`."""
    implies: tuple[str, ...] = ()
    """The labels of the skills that anyone with this one has too."""
    is_certificate: bool = False
    """A certificate, licence or professional registration: held, rather than used in a job."""

    @property
    def is_ordinary_word(self) -> bool:
        return _ORDINARY + self.label in self.aliases


class Vocabulary:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(skills)
        self._by_name = {fold(name.lstrip(_MARKS)): skill for skill in self.skills for name in skill.aliases}
        self._by_token: dict[str, set[Skill]] = {}
        for name, skill in self._by_name.items():
            self._by_token.setdefault(max(_TOKEN.findall(name), key=len, default=""), set()).add(skill)
        self._implying = _invert_implications(self.skills)

    def get(self, name: str) -> Skill | None:
        return self._by_name.get(fold(name))

    def names(self) -> Iterable[str]:
        """Every alias, folded."""
        return self._by_name.keys()

    def resolve(self, name: str) -> Skill:
        """A skill that the vocabulary lacks is still found under the name given."""
        return self.get(name) or Skill(name, (name,))

    def implying(self, skill: Skill) -> tuple[Skill, ...]:
        """Every other skill that implies this one, directly or not, in the vocabulary's order."""
        return tuple(self._implying.get(skill.label, ()))

    def skills_in(self, text: str) -> list[str]:
        """Labels, in order of first mention."""
        return [label for _, label in self.first_mentions(text)]

    def first_mentions(self, text: str) -> list[tuple[tuple[int, int], str]]:
        folded = fold(text)
        likely = {skill for token in {"", *_TOKEN.findall(folded)} for skill in self._by_token.get(token, ())}
        found = ((min(mentions(skill, text, folded, self), default=None), skill.label) for skill in likely)
        return sorted((span, label) for span, label in found if span)


@cache
def bundled_vocabulary() -> Vocabulary:
    lines = files(__package__).joinpath("skills.txt").read_text(encoding="utf-8").splitlines()
    return Vocabulary(read_skill(line) for line in lines if line and not line.startswith("#"))


def read_skill(line: str) -> Skill:
    names, _, implied = line.removeprefix("* ").partition(" > ")
    aliases = tuple(names.split(" | "))
    return Skill(aliases[0].lstrip(_MARKS), aliases, tuple(filter(None, implied.split(" | "))), line.startswith("* "))


def alternatives(term: str) -> list[str]:
    """The names in "Python or Java"."""
    return [name for name in _OR.split(term) if name]


def fold(text: str) -> str:
    """Lower case with one kind of space. Every character keeps its index."""
    for space in "\n\t\u00a0-\u2010\u2011":  # Many times quicker than `translate` beyond ASCII.
        text = text.replace(space, " ")
    return text.replace("İ", "i").lower()


def mentions(skill: Skill, text: str, folded: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """Where `text` names the skill. `folded` is `fold(text)`, passed in because callers reuse it."""
    for alias in skill.aliases:
        needle, pattern = _search_for(alias)
        haystack = text if alias.startswith(_EXACT) else folded
        if (first := haystack.find(needle)) >= 0:
            for match in pattern.finditer(haystack, first):
                if not _touches_letter(text, *match.span()) and (
                    not alias.startswith(_ORDINARY) or _stands_as_skill(alias[1:], text, *match.span(), vocabulary)
                ):
                    yield match.span()


def _invert_implications(skills: tuple[Skill, ...]) -> dict[str, list[Skill]]:
    direct = {skill.label: skill.implies for skill in skills if skill.implies}
    if unknown := {label for labels in direct.values() for label in labels} - {skill.label for skill in skills}:
        raise ValueError(f"Implied, but not the label of a skill: {', '.join(sorted(unknown))}")
    implied: dict[str, set[str]] = {}
    for label in TopologicalSorter(direct).static_order():  # raises CycleError, which names the cycle
        implied[label] = {each for target in direct.get(label, ()) for each in (target, *implied[target])}
    implying: dict[str, list[Skill]] = {}
    for skill in skills:
        for label in implied.get(skill.label, ()):
            implying.setdefault(label, []).append(skill)
    return implying


@lru_cache(maxsize=8192)
def _search_for(alias: str) -> tuple[str, re.Pattern[str]]:
    """Java is not in JavaScript, nor C in C++. The name comes first in the pattern because that is quick."""
    needle = alias[1:] if alias.startswith(_EXACT) else fold(alias.removeprefix(_ORDINARY))
    name = re.escape(needle)
    return needle, re.compile(rf"{name}(?<!{_JOINS}{name})(?!{_JOINS})")


def _touches_letter(text: str, start: int, end: int) -> bool:
    """Chinese and Japanese do not count, as they put no space around a Latin word."""
    return any(char.isalpha() and char < "\u2e80" for char in text[start - 1 : start] + text[end : end + 1])


def _stands_as_skill(name: str, text: str, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """True of "services in Go" and "sql, excel", but not of "Go further", "Taylor Swift" or "Series C"."""
    if _PART_OF_MORE.match(text, end) or (start > 1 and text[start - 1] in "-.'’" and text[start - 2].isalnum()):
        return False
    left, right = _WORD_BEFORE.search(text, max(start - 30, 0), start), _WORD_AFTER.match(text, end)
    neighbours = [left[1] if left else "", right[2] if right else ""]
    before = left[1] if left and left[2] == " " else ""
    after = right[2] if right and right[1] == " " else ""
    if text[start:end] not in (name, name.upper()):
        return not before and not after and any(map(vocabulary.get, neighbours))
    if any(map(vocabulary.get, (before, after) if len(name) == 1 else neighbours)):
        return True
    is_led, is_followed = bool(_LEADS_TO_SKILL.fullmatch(before)), bool(_FOLLOWS_SKILL.fullmatch(after))
    if len(name) == 1:
        is_initial = not is_led and re.match(r"\. [A-Z]|\) ", text[end : end + 3])
        return not is_initial and (is_led or not before or is_followed) and (is_led or is_followed or not after)
    if not before:
        return is_followed or not after
    is_in_a_name = before[0].isupper() and not is_led and not _VERB.fullmatch(before)
    return is_followed or not (is_in_a_name or after[:1].isupper())
