"""A skills vocabulary, and finding a skill's names in text. docs/skills.md explains the marks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter
from itertools import islice, pairwise

EXACT, ORDINARY, DOUBTFUL, LISTED = "=", "?", "@", "~"
MARKS = EXACT + ORDINARY + DOUBTFUL + LISTED
_TOKEN = re.compile(r"[0-9a-zß-öø-ɏά-ώа-яء-ي]+")
_ONLY_ALPHANUMERIC = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_NEARBY = 60
_ITEM_START = re.compile(r"(?:^|[\n\t,;:|/(•·▪●◦*–]|(?<!\S)-) *\Z")
_ITEM_END = re.compile(r" *(?:$|[\n\t,;|/()•·▪●◦]|\.(?!\S))")
_ADDRESS_BEFORE = re.compile(r"(?:@|www\.|://|\.(?:com|org)/)[\w./-]*\Z")
_ADDRESS_AFTER = re.compile(r"@\w|\.(?:com|org|io)/")
_OR = re.compile(" or ", re.IGNORECASE)
_JOINS = "[A-Za-z0-9_+#&]"
_WORD_BEFORE = re.compile(r"([\w+#]+(?:\.\w+)*)([,/|•· ]+)\Z")
_WORD_AFTER = re.compile(r"([,/|•· ]+)([\w+#]+(?:\.\w+)*)")
_PART_OF_MORE = re.compile(
    r"-(?!(?i:based|basiert|kenntnis|erfahrung|entwickl|programmier|microservice|makro|tabelle))\w"
    r"|['’]\w|\.\w| (?:19|20)\d\d\b| (?:live|to market|term|semester)\b"
)
_WORKED_IN = re.compile(r"\b(?:in|using|en|sous) \Z", re.IGNORECASE)
_TECHNICAL = re.compile(
    r"[ -](?:develop|engineer|programm|entwickl|framework|(?:micro)?services|app|code|script)", re.I
)
_WORD = re.compile(r"[\w+#]+(?:\.\w+)*")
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
_LINE_OF_BUSINESS = re.compile(r"(?i)\w{4,}(?:ing|ments?|ics|ik|tions?|care|ance|ancy|graphy|therapy)|payroll")
_VERB = re.compile(r"\w+(?:ed|ing)|Built|Wrote|Ran|Taught|Use")


@dataclass(frozen=True)
class Skill:
    label: str
    aliases: tuple[str, ...]
    """Every name, the label included, each with its mark if it has one."""
    implies: tuple[str, ...] = ()
    """The labels of the skills that anyone with this one has too."""
    is_certificate: bool = False
    """A certificate, licence or professional registration: held, rather than used in a job."""
    unless_near: tuple[str, ...] = ()
    """Words that show a name to mean something else, as "ROAS" does for CPA."""

    @property
    def names(self) -> tuple[str, ...]:
        """The aliases without their marks."""
        return tuple(alias.lstrip(MARKS) for alias in self.aliases)

    @property
    def is_ordinary_word(self) -> bool:
        return any(mark + self.label in self.aliases for mark in (ORDINARY, DOUBTFUL, LISTED))


class Vocabulary:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(skills)
        self._by_name = {fold(name): skill for skill in self.skills for name in skill.names}
        self._implying = _invert_implications(self.skills)

    def get(self, name: str) -> Skill | None:
        return self._by_name.get(fold(name))

    def is_plainly_a_skill(self, word: str) -> bool:
        """Not so of an everyday word or a first name."""
        name = fold(word)
        skill = self._by_name.get(name)
        return skill is not None and not any(
            alias[0] in (LISTED, DOUBTFUL) and fold(alias[1:]) == name for alias in skill.aliases
        )

    def names(self) -> Iterable[str]:
        """Every alias, folded."""
        return self._by_name.keys()

    def resolve(self, name: str) -> Skill:
        """What to look for when a job asks for this name. One that the vocabulary lacks is found word for word.

        So is an everyday word that would otherwise count only in a list, such as "sales".
        """
        skill = self.get(name) or Skill(name, (name,))
        asked = LISTED + fold(name)
        return replace(skill, aliases=tuple(alias[1:] if fold(alias) == asked else alias for alias in skill.aliases))

    def implying(self, skill: Skill) -> tuple[Skill, ...]:
        """Every other skill that implies this one, directly or not, in the vocabulary's order."""
        return tuple(self._implying.get(skill.label, ()))

    def skills_in(self, text: str) -> list[str]:
        """Labels, in order of first mention."""
        return [label for _, label in self.first_mentions(text)]

    def first_mentions(self, text: str) -> list[tuple[tuple[int, int], str]]:
        folded = fold(text)
        words = _TOKEN.findall(folded)
        runs = {(), *zip(words), *pairwise(words), *zip(words, words[1:], words[2:], strict=False)}
        found = sorted(
            (span, skill.label)
            for run in self._by_opening.keys() & runs
            for skill, alias in self._by_opening[run]
            for span in islice(
                (each for each in _spans_of(alias, text, folded) if is_mention(alias, skill, each, text, folded, self)),
                1,
            )
        )
        first = {label: span for span, label in reversed(found)}
        return sorted((span, label) for label, span in first.items())

    @cached_property
    def _by_opening(self) -> dict[tuple[str, ...], list[tuple[Skill, str]]]:
        """Aliases by their first three words, so that a text costs the same however large the vocabulary."""
        index: dict[tuple[str, ...], list[tuple[Skill, str]]] = {}
        for skill in self.skills:
            for alias in skill.aliases:
                index.setdefault(tuple(_TOKEN.findall(fold(alias))[:3]), []).append((skill, alias))
        return index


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
    for span, alias in spellings(skill, text, folded):
        if is_mention(alias, skill, span, text, folded, vocabulary):
            yield span


def spellings(skill: Skill, text: str, folded: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Where one of the skill's aliases stands, which is quick to find. It may mean something else there."""
    for alias in skill.aliases:
        for span in _spans_of(alias, text, folded):
            yield span, alias


def is_mention(alias: str, skill: Skill, span: tuple[int, int], text: str, folded: str, vocabulary: Vocabulary) -> bool:
    start, end = span
    return (
        not _touches_letter(text, start, end)
        and (alias[0] not in (ORDINARY, DOUBTFUL) or _stands_as_skill(alias[1:], text, start, end, vocabulary))
        and (not alias.startswith(DOUBTFUL) or _is_borne_out(text, start, end, vocabulary))
        and (not alias.startswith(LISTED) or _is_list_item(text, start, end))
        and not _is_in_an_address(text, start, end)
        and not (skill.unless_near and _means_something_else(skill, folded, start, end))
    )


def tokens_in(folded: str) -> set[bytes]:
    """Its runs of ASCII letters and digits."""
    return set(folded.encode("ascii", "replace").translate(_ONLY_ALPHANUMERIC).split())


def telling_tokens(skill: Skill) -> set[bytes]:
    """A text that names the skill has one of these tokens. It includes an empty one if a name has none."""
    return {
        max(tokens_in(fold(_needle(alias))), key=lambda token: (len(token), token), default=b"")
        for alias in skill.aliases
    }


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


def _spans_of(alias: str, text: str, folded: str) -> list[tuple[int, int]]:
    searched = text if alias.startswith(EXACT) else folded
    return [match.span() for match in _pattern(alias).finditer(searched)] if _needle(alias) in searched else []


@lru_cache(maxsize=8192)
def _needle(alias: str) -> str:
    return (
        alias[1:]
        if alias.startswith(EXACT)
        else fold(alias[1:] if alias[:1] in (ORDINARY, DOUBTFUL, LISTED) else alias)
    )


@lru_cache(maxsize=8192)
def _pattern(alias: str) -> re.Pattern[str]:
    """Java is not in JavaScript, nor C in C++. The name comes first in the pattern because that is quick."""
    name = re.escape(_needle(alias))
    return re.compile(rf"{name}(?<!{_JOINS}{name})(?!{_JOINS})")


def _is_in_an_address(text: str, start: int, end: int) -> bool:
    """A link to github.com/dana says nothing of Git."""
    return bool(_ADDRESS_AFTER.match(text, end) or _ADDRESS_BEFORE.search(text, max(start - _NEARBY, 0), start))


def _means_something_else(skill: Skill, folded: str, start: int, end: int) -> bool:
    """A phrase such as "West Java" rules out only the name inside it. Other words rule out a one-word name nearby."""
    name = folded[start:end]
    return any(
        (found.start() < end and start < found.end()) or (" " not in name and name not in found[0].split())
        for found in _any_of(skill.unless_near).finditer(folded, start - _NEARBY, end + _NEARBY)
    )


@lru_cache(maxsize=1024)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(re.escape(fold(word)) for word in words)})s?\b")


def _is_list_item(text: str, start: int, end: int) -> bool:
    return bool(_ITEM_END.match(text, end) and _ITEM_START.search(text, max(start - 10, 0), start))


def _touches_letter(text: str, start: int, end: int) -> bool:
    """Chinese and Japanese do not count, as they put no space around a Latin word."""
    return any(char.isalpha() and char < "\u2e80" for char in text[start - 1 : start] + text[end : end + 1])


def _stands_as_skill(name: str, text: str, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """True of "services in Go" and "sql, excel", but not of "Go further", "Swift Logistics" or "Series C"."""
    if _PART_OF_MORE.match(text, end) or (start > 1 and text[start - 1] in "-.'’" and text[start - 2].isalnum()):
        return False
    left, right = _WORD_BEFORE.search(text, max(start - 30, 0), start), _WORD_AFTER.match(text, end)
    neighbours = [left[1] if left else "", right[2] if right else ""]
    before = left[1] if left and left[2] == " " else ""
    after = right[2] if right and right[1] == " " else ""
    if text[start:end] not in (name, name.upper()):
        return not before and not after and any(map(vocabulary.is_plainly_a_skill, neighbours))
    if _has_a_tool((before, after) if len(name) == 1 else neighbours, vocabulary):
        return True
    is_led, is_followed = bool(_LEADS_TO_SKILL.fullmatch(before)), bool(_FOLLOWS_SKILL.fullmatch(after))
    if len(name) == 1:
        is_initial = not is_led and re.match(r"\. [A-Z]|\) ", text[end : end + 3])
        return not is_initial and (is_led or not before or is_followed) and (is_led or is_followed or not after)
    if not before:
        return is_followed or not after
    is_in_a_name = before[0].isupper() and not is_led and not _VERB.fullmatch(before)
    return is_followed or not (is_in_a_name or after[:1].isupper())


def _is_borne_out(text: str, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """True of "the solver in Julia" and "ported MATLAB code to Julia", but not of "shared a desk with Julia"."""
    before = text[max(start - _NEARBY, 0) : start]
    nearby = _WORD.findall(f"{before} {text[end : end + _NEARBY]}")
    is_told = _WORKED_IN.search(before) or _TECHNICAL.match(text, end) or _is_list_item(text, start, end)
    return bool(is_told) or _has_a_tool(nearby, vocabulary)


def _has_a_tool(words: Iterable[str], vocabulary: Vocabulary) -> bool:
    return any(vocabulary.is_plainly_a_skill(word) and not _LINE_OF_BUSINESS.fullmatch(word) for word in words)
