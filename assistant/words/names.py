"""Candidates and colleagues by name. Someone hidden from the actor is treated exactly like nobody."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

from assistant.words.company import Colleagues
from assistant.words.lexicon import Lexicon
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.spelling import fold, neighbours, slips_of
from services.candidate.service import name_words_among, people_named, tell_apart
from services.config.dto import bundled_vocabulary
from services.kernel.context import Context
from services.kernel.dto import CandidateName

MOST_OPTIONS = 8
_MOST_NAMES = 25
_MOST_GUESSES = 3
# How much likelier a name must be than the word itself, for it to be taken as one.
_ODDS_FOR_ORDINARY_WORD, _ODDS_FOR_SLIP, _ODDS_FOR_STRANGER = 4, 1.5, 12
_IN_A_LIST = r"(?:{candidate},? (?:and|&|or)|\b(?:except|keep)) $"
_LOOKED_UP = (
    r"(?:(?:show(?: me)?|open|view|(?:pull|bring) up) |(?:is there|do we have|have we got) an? +"
    r"(?:in (?:the|our) (?:system|database|db)|on file))\W*$"
)
"""With its unknown words taken out, a request in which those can only be a name."""
_AFTER_A_NAME = r"\s*(?:$|[,:;.?!-]|(?:to|for|on|from|and|an?|as|because|that|is|has|cv|back|\w+ed)\b|{candidate})"
_WORD_ENDING = r"\w{3}(?:ed|ing|ly|ity|tion|ment|ous|ive|able|ward)s?$"
_NOT_A_NAME_AFTER = r" (?:you|u|i|we|it|be|they|there|this|that|me|us)\b"
_NOT_A_NAME_BEFORE = r"\b(?:in|at|near|a|an|knows?|speaks?|based|as|is now)\s+$"


@dataclass
class _Word:
    start: int
    end: int
    text: str
    """In lower case, without punctuation, but in its own script."""
    is_ordinary: bool
    is_capitalised: bool
    spellings: Collection[str] = ()
    """How candidates' names spell it."""


@dataclass
class Names:
    ctx: Context
    message: Message
    lexicon: Lexicon
    colleagues: Colleagues
    in_mind: Sequence[str]
    """The codes of the people whom the conversation is about. They win over others of the same name."""
    job_id: int = 0

    def mark(self) -> None:
        words = self._words()
        if not words:
            return
        # A possessive is often typed without its apostrophe.
        stems = {word.text.removesuffix("s") for word in words if not word.is_ordinary}
        known = name_words_among(self.ctx, {word.text for word in words} | stems - {""})
        names = ChainMap[str, Any](known, self.colleagues.by_word)
        for word in words:
            if word.text not in names and word.text.endswith("s") and word.text[:-1] in names and not word.is_ordinary:
                word.text = word.text[:-1]
            word.spellings = [known[word.text]] if word.text in known else []
        self._sure_names = {fold(word.text) for word in words if word.spellings and not word.is_ordinary}
        self._guesses = 0
        for run in self._runs(words):
            self._mark_run(run)
        for first, last in pairwise(words):
            if self.message.text[first.end : last.start] == " " and not self._is_possessive(first):
                self._mark_namesake(first, last)

    def _words(self) -> list[_Word]:
        words = []
        for found in self.message.words():
            text = re.sub(r"'s$|['-]", "", found[0].lower())
            if text.isalpha() and len(text) < 30:
                is_first = not self.message.shape[: found.start()].strip() or self.message.text.isupper()
                is_ordinary = fold(text) in self.lexicon or all(
                    fold(part) in self.lexicon for part in found[0].split("-")
                )
                words.append(_Word(*found.span(), text, is_ordinary, found[0].istitle() and not is_first))
        return words[:80]

    def _runs(self, words: list[_Word]) -> Iterator[list[_Word]]:
        """Neighbouring words that could each be part of a name."""
        run: list[_Word] = []
        for word in words:
            could_be = word.spellings or self._is_unknown(word) or self._colleagues_called([word])
            if run and not (could_be and self.message.shape[run[-1].end : word.start] == " "):
                yield run
                run = []
            if could_be:
                run.append(word)
        yield run

    def _mark_run(self, run: list[_Word]) -> None:
        while run and len(self.message.mentions) < _MOST_NAMES:
            if not any(self._mark_known(run[:length], run[length:]) for length in range(min(len(run), 4), 0, -1)):
                self._mark_unknown(run)
            run = [word for word in run[1:] if self.message.shape[word.start].isalpha()]

    def _mark_known(self, words: list[_Word], rest: list[_Word]) -> bool:
        staff = self._colleagues_called(words)
        if not staff and not all(word.spellings for word in words):
            return False
        if len(words) == 1 and not self._stands_as_name(words[0], "{user}" if staff else "{candidate}"):
            return False
        people = self._people([word.spellings for word in words]) if all(word.spellings for word in words) else []
        if len(words) == 1 and rest and not rest[0].is_ordinary and self._mark_guess([*words, rest[0]]):
            return True
        if (initial := pattern(r" ([^\W\dai])\b(?!')").match(self.message.shape, words[-1].end)) and people:
            fitting = [each for each in people if fold(each.name.split()[-1]).startswith(initial[1].lower())]
            if fitting and len(people) <= MOST_OPTIONS:
                people, words[-1].end = fitting, initial.end()
        if staff and not (people and self._odds(words, "{candidate}") * 0.2 > self._odds(words, "{user}")):
            self._add(Kind.USER, words, staff)
        elif people:
            mention = self._add(Kind.CANDIDATE, words, self._labels(people))
            is_plain = len(words) == 1 and not self._is_unknown(words[0]) and not words[0].is_capitalised
            mention.is_also_a_word = is_plain and not self._is_possessive(words[0])
        return bool(staff or people)

    def _mark_unknown(self, run: list[_Word]) -> None:
        """A misspelt name, or the name of nobody."""
        if run[0].is_ordinary or (len(run) > 1 and self._mark_guess(run[:2])):
            return
        words = list(takewhile(lambda word: self._is_unknown(word) and not word.spellings, run[:3]))
        if words and pattern(_LOOKED_UP).match(
            self.message.shape[: words[0].start] + self.message.shape[words[-1].end :]
        ):
            if not (len(words) == 1 and self._mark_guess(words)) and not self.lexicon.corrected(fold(words[0].text)):
                self._add(Kind.CANDIDATE, words, {})
            return
        if not words or pattern(_NOT_A_NAME_BEFORE).search(self.message.shape, 0, words[0].start):
            return
        if not words[0].is_capitalised and self._is_one_too_many(words[0]):
            return
        # Before a surname that fits nobody, a first name is not a slip for someone else's name.
        is_alone = len(words) == 1 or not self._could_be_surname(words[1])
        is_likely = words[0].is_capitalised or self._odds(words[:1]) > _ODDS_FOR_SLIP
        if is_alone and is_likely and self._mark_guess(words[:1]):
            return
        # In "Sad news, Dana has left" the capital only starts the sentence.
        is_capital = words[0].is_capitalised or (self.message.text[words[0].start].isupper() and not self._sure_names)
        odds = self._odds(words) * (6 if is_capital else 0.2 if self.lexicon.is_english(words[0].text) else 1)
        if odds > _ODDS_FOR_STRANGER and not self.lexicon.corrected(fold(words[0].text)):
            self._add(Kind.CANDIDATE, words, {}).is_also_a_word = True

    def _mark_namesake(self, first: _Word, last: _Word) -> None:
        """Dana Smith is not Dana Reyes, and nor is John Reyes."""
        left, right = (
            next((each for each in self.message.mentions if each.start <= word.start < each.end), None)
            for word in (first, last)
        )
        if left is right or any(each and " " in self.message.typed(each) for each in (left, right)):
            return
        if right and _is_first_name(last, right):
            return
        if left and _is_first_name(first, left) and (right or self._could_be_surname(last)):
            known = left
        elif right and right.options and not (left and left.options) and (left or self._could_be_first_name(first)):
            known = right
        else:
            return
        nearest = known.options | (right.options if right and right.kind is known.kind else {})
        self._add(known.kind, [first, last], {}).nearest = nearest

    def _could_be_first_name(self, word: _Word) -> bool:
        return bool(word.start) and self._is_unknown(word) and self._could_be_surname(word)

    def _could_be_surname(self, word: _Word) -> bool:
        text = fold(word.text)
        if len(text) < 2 or self.lexicon.is_common(text) or self.lexicon.corrected(text):
            return False
        if word.is_capitalised:
            return not bundled_vocabulary().get(text)
        ends_a_name = self._is_possessive(word) or pattern(_AFTER_A_NAME).match(self.message.shape, word.end)
        is_likely = ends_a_name or not self.lexicon.is_english(text)
        return self._is_unknown(word) and bool(is_likely) and not re.search(_WORD_ENDING, text)

    def _mark_guess(self, words: list[_Word]) -> bool:
        if self._guesses >= _MOST_GUESSES or not any(len(word.text) > 2 for word in words):
            return False
        self._guesses += 1
        slips = [word.spellings if word.is_ordinary else slips_of(fold(word.text)) for word in words]
        if people := self._people(slips):
            self._add(Kind.CANDIDATE, words, self._labels(people)).is_guess = True
        return bool(people)

    def _is_unknown(self, word: _Word) -> bool:
        return not word.is_ordinary and len(word.text) > 1 and not bundled_vocabulary().get(word.text)

    def _stands_as_name(self, word: _Word, placeholder: str) -> bool:
        """Will, Grant and Mark are words too, and Ruby is a skill."""
        if len(word.text) == 1 and word.text.isascii():
            return False
        if self._is_unknown(word) or self._is_possessive(word):
            return True
        if pattern(_NOT_A_NAME_AFTER).match(self.message.shape, word.end):
            return False
        odds = self._odds([word], placeholder)
        if word.is_capitalised or pattern(_IN_A_LIST).search(self.message.shape, 0, word.start):
            return odds > 1 or not word.is_capitalised
        if placeholder == "{user}":
            return odds > (_ODDS_FOR_ORDINARY_WORD if word.is_ordinary else _ODDS_FOR_SLIP)
        if self._is_one_too_many(word):
            return False
        return odds > _ODDS_FOR_ORDINARY_WORD * (10 if self._sure_names - {fold(word.text)} else 1)

    def _is_one_too_many(self, word: _Word) -> bool:
        """A sentence that has already named someone seldom names another, except in a list."""
        has_named = any(not each.is_pointer for each in self.message.within((0, word.start), Kind.CANDIDATE))
        return has_named and not pattern(_IN_A_LIST).search(self.message.shape, 0, word.start)

    def _is_possessive(self, word: _Word) -> bool:
        return self.message.text[word.start : word.end].lower().endswith(("'s", "’s"))

    def _odds(self, words: list[_Word], placeholder: str = "{candidate}") -> float:
        before, after = neighbours(self.message, words[0].start, words[-1].end)
        before, after = ("{candidate}" if word in self._sure_names else word for word in (before, after))
        word = fold(words[0].text)
        return self.lexicon.odds(placeholder, before, self.lexicon.corrected(word) or word, after)

    def _colleagues_called(self, words: list[_Word]) -> dict[str, str]:
        return self.colleagues.called({fold(word.text) for word in words})

    def _people(self, spellings: list[Collection[str]]) -> list[CandidateName]:
        people = people_named(self.ctx, spellings, limit=MOST_OPTIONS + 1)
        if len(people) > 1 and self.job_id:
            people = people_named(self.ctx, spellings, job_id=self.job_id, limit=MOST_OPTIONS + 1) or people
        elif len(people) > 1 and self.in_mind and not self.message.find(r"\b(?:other|wrong|which)\b"):
            people = people_named(self.ctx, spellings, among=self.in_mind, limit=MOST_OPTIONS + 1) or people
        return people

    def _labels(self, people: list[CandidateName]) -> dict[str, str]:
        return tell_apart(self.ctx, people) if len(people) > 1 else {people[0].code: str(people[0])}

    def _add(self, kind: Kind, words: list[_Word], options: dict[str, str]) -> Mention:
        return self.message.mark(Mention(kind, words[0].start, words[-1].end, options))


def _is_first_name(word: _Word, mention: Mention) -> bool:
    return any(fold(label.split()[0]) == fold(word.text) for label in mention.options.values())
