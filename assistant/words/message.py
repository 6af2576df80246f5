"""A message, the things that it mentions, and how much of it has been read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from typing import Self

HEAD = 1000
"""Only this many characters are searched. What follows can only be the rest of a note or a description."""


class Kind(StrEnum):
    CANDIDATE = "candidate"
    JOB = "job"
    ITEM = "item"
    USER = "user"
    STAGE = "stage"
    EMAIL = "email"
    PHONE = "phone"
    MONEY = "money"
    DAY = "day"
    TIME = "time"
    ZONE = "zone"
    DURATION = "duration"


_MARKS = {kind: chr(0xE000 + index) for index, kind in enumerate(Kind)}
READ = "\ue0ff"
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\u00a0": " ", "\t": " ", "\r": " "}
    | dict.fromkeys([*_MARKS.values(), READ], " ")
)
_QUOTE = re.compile(r'"[^"]*"')
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


@dataclass
class Mention:
    kind: Kind
    start: int
    end: int
    options: dict[str, str] = field(default_factory=dict)
    """What it could mean, as values with their labels. Empty for a name that is nobody's."""
    nearest: dict[str, str] = field(default_factory=dict)
    """For a name that is nobody's, whatever a part of it fits. These are offered, and never assumed."""
    is_group: bool = False
    """It means all of its options, as "them" does."""
    is_guess: bool = False
    """A misspelt name, for instance."""
    is_also_a_word: bool = False
    """Such as Will, where the sentence does not settle which it is."""
    is_pointer: bool = False
    """Such as "her" or "the second one"."""
    is_echo: bool = False
    """A pointer to someone whom the same message has already named."""

    @property
    def value(self) -> str | None:
        return next(iter(self.options)) if len(self.options) == 1 else None


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A regular expression over a message's shape, in which `{candidate}` stands for a mention of one."""
    for kind, mark in _MARKS.items():
        source = source.replace(f"{{{kind}}}", f"(?:{mark}++)")
    # A mention is a word, although its marks are not letters.
    return re.compile(re.sub(r"(?<!\[\^)\\W", r"[^\\w\\ue000-\\ue0fe]", source), re.IGNORECASE)


class Message:
    """Its `shape` is its text with each mention and each part already read overwritten, so that offsets agree."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.shape = text[:HEAD].translate(_PLAIN)
        self.mentions: list[Mention] = []
        self.body_at: int | None = None
        """Where the text of a note or a mail starts. Nothing in it is ever a command."""
        self.stages: dict[str, str] = {}
        """The company's stages, each with a pattern for its names."""
        self.corrections: dict[str, str] = {}
        """Each typo with the word that was meant."""
        self._read_to = HEAD

    def part(self, start: int = 0, end: int | None = None) -> Self:
        """A copy, which can be read without using up this one."""
        end = len(self.text) if end is None else end
        part = type(self)(self.text[start:end])
        part.shape, part.stages, part.corrections = self.shape[start:end], self.stages, self.corrections
        part.mentions = [
            replace(each, start=each.start - start, end=each.end - start)
            for each in self.mentions
            if start <= each.start and each.end <= end
        ]
        if self.body_at is not None and start <= self.body_at <= end:
            part.body_at = self.body_at - start
        return part

    @property
    def head(self) -> str:
        return self.shape[: self.body_at]

    @property
    def quotes(self) -> list[tuple[int, int]]:
        """Where its head quotes words, such as a question for applicants. Those are no part of the request."""
        return [found.span() for found in _QUOTE.finditer(self.head) if found.start() and _WORD.search(found[0])]

    @property
    def unquoted(self) -> str:
        head = self.head
        for start, end in self.quotes:
            head = head[: start + 1] + READ * (end - start - 2) + head[end - 1 :]
        return head

    def mark(self, mention: Mention) -> Mention:
        self._overwrite(mention.start, mention.end, _MARKS[mention.kind])
        others = [each for each in self.mentions if each.end <= mention.start or each.start >= mention.end]
        self.mentions = sorted([*others, mention], key=lambda each: each.start)
        return mention

    def unmark(self, mention: Mention) -> None:
        """Its words turned out to be part of something else, such as a new job's title."""
        self.mentions.remove(mention)
        words = self.text[mention.start : mention.end].translate(_PLAIN)
        self.shape = self.shape[: mention.start] + words + self.shape[mention.end :]

    def unmark_within(self, span: tuple[int, int]) -> None:
        for mention in [each for each in self.mentions if span[0] <= each.start < span[1]]:
            self.unmark(mention)

    def blank(self, start: int, end: int) -> None:
        """As if it had not been typed, so that it cannot end up inside a longer phrase such as a reason."""
        self.unmark_within((start, end))
        self._overwrite(start, end, " ")
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def respell(self, start: int, end: int, word: str) -> None:
        """Patterns see the corrected word, if it fits where the typo was."""
        if len(word) <= end - start:
            self.shape = self.shape[:start] + word.ljust(end - start) + self.shape[end:]

    def words(self) -> Iterator[re.Match[str]]:
        """Those that are in no mention and have not been read."""
        return _WORD.finditer(self.shape)

    def unread(self, *kinds: Kind) -> list[Mention]:
        wanted = (each for each in self.mentions if each.kind in (kinds or Kind) and not each.is_echo)
        return [each for each in wanted if self.shape[each.start] != READ]

    def within(self, span: tuple[int, int], kind: Kind) -> list[Mention]:
        return [
            each for each in self.mentions if each.kind is kind and span[0] <= each.start < span[1] and not each.is_echo
        ]

    def find(self, source: str) -> re.Match[str] | None:
        return pattern(source).search(self.shape)

    def take(self, source: str) -> re.Match[str] | None:
        if found := self.find(source):
            self.read(*found.span())
        return found

    def take_mention(self, *kinds: Kind) -> Mention | None:
        for mention in self.unread(*kinds):
            self.read(mention.start, mention.end)
            return mention
        return None

    def read(self, start: int, end: int | None = None) -> str:
        """Marks it as understood, and returns it as it was typed."""
        end = len(self.text) if end is None else self._end_as_typed(end)
        self._overwrite(start, min(end, len(self.shape)), READ)
        self._read_to = max(self._read_to, end)
        return self.text[start:end].strip()

    def typed(self, where: Mention | tuple[int, int]) -> str:
        start, end = (where.start, where.end) if isinstance(where, Mention) else where
        return self.text[start : self._end_as_typed(end)].strip()

    @property
    def has_unread_tail(self) -> bool:
        return len(self.text) > self._read_to

    def _end_as_typed(self, end: int) -> int:
        """A corrected word may be shorter than the one that was typed."""
        while 0 < end < len(self.shape) and self.shape[end] == " " and self.text[end - 1 : end + 1].isalpha():
            end += 1
        return end

    def _overwrite(self, start: int, end: int, mark: str) -> None:
        self.shape = self.shape[:start] + mark * max(end - start, 0) + self.shape[max(start, end) :]
