"""The words of the example sentences, and where in a sentence each tends to stand."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.words.quantities import NUMBER_WORDS

_EDGE = ""
_COMMON, _VERY_COMMON = 3, 15
_EVERYDAY = 9
_FILLER_WORDS = """
    actually ah alright also anyway asap btw cheers confirm could hello hey hi hm hmm id instead just kindly lets meant
    mind nah nope oh ok okay only oops please pls plz quickly rather really right same sorry thank thanks then thx too u
    um wait well would yeah yep yes yup
"""
_AUXILIARIES = "do does did is are was were has have had could would should must need ca wo ai".split()  # noqa: SIM905
_FILLERS = frozenset(_FILLER_WORDS.split())


class Lexicon:
    def __init__(self, sentences: Sequence[Sequence[str]], labels: Sequence[str], english: Collection[str]) -> None:
        self._english = english
        self._counts = Counter(word for words in sentences for word in (*words, _EDGE))
        self._total = self._counts.total()
        self._pairs = Counter(pair for words in sentences for pair in pairwise([_EDGE, *words, _EDGE]))
        self._followers = Counter(first for first, _ in self._pairs)
        self._common = [word for word, count in self._counts.most_common() if count >= _COMMON and word.isalpha()]
        self._labels: dict[str, set[str]] = defaultdict(set)
        self._said: dict[str, str] = defaultdict(str)
        for words, label in zip(sentences, labels, strict=True):
            self._said[label] += f" {' '.join(words)} \n"
            for word in words:
                self._labels[word].add(label)

    def __contains__(self, word: str) -> bool:
        return word in self._counts or word in _FILLERS or word in NUMBER_WORDS

    def is_english(self, word: str) -> bool:
        """A real word, although perhaps in no example. Well-known names count too."""
        return word in self._english or (word.endswith("nt") and word[:-2] in _AUXILIARIES)

    def is_common(self, word: str) -> bool:
        return self._counts[word] > _COMMON

    def has_pair(self, first: str, second: str) -> bool:
        return (first, second) in self._pairs

    def belongs_with(self, word: str, label: str) -> bool:
        """Whether it is no surprise in a request of that kind."""
        return label in self._labels.get(word, ()) or self.is_everyday(word)

    def is_said_for(self, label: str, words: Sequence[str]) -> bool:
        """Whether an example of that kind has these words in a row."""
        return f" {' '.join(words)} " in self._said[label]

    def is_everyday(self, word: str) -> bool:
        return word in _FILLERS or len(self._labels.get(word, ())) >= _EVERYDAY

    def corrected(self, word: str) -> str | None:
        """The common word that an unknown one is a slip for. In a short word only swapped letters count."""
        # The examples hold slips too, so a word that is rare in them may still be one.
        is_known = self._counts[word] >= _COMMON or word in _FILLERS or word in NUMBER_WORDS
        if is_known or len(word) < 3 or self.is_english(word):
            return None
        near = process.extract(word, self._common, scorer=OSA.distance, score_cutoff=1, limit=5)
        fitting = (
            other
            for other, _, _ in near
            if sorted(other) == sorted(word) or (max(len(word), len(other)) > 4 and other[0] == word[0])
        )
        return next((other for other in fitting if self._is_likelier(other, word)), None)

    def _is_likelier(self, other: str, typed: str) -> bool:
        """ "Backend" is no slip for "backed": to lose a letter, or a word of the examples, takes a very common one."""
        if typed in self._labels and not self._labels[typed] & self._labels[other]:
            return False  # The examples have "repost" where they never have "report".
        return self._counts[other] >= _VERY_COMMON or (len(other) >= len(typed) and typed not in self._counts)

    def odds(self, placeholder: str, before: str, word: str, after: str) -> float:
        """How much likelier the placeholder is than the word between these neighbours: "reject Will", "will do"."""
        return (
            self._chance(before, placeholder)
            * self._chance(placeholder, after)
            / (self._chance(before, word) * self._chance(word, after))
        )

    def _chance(self, first: str, second: str) -> float:
        """Witten-Bell smoothing. All unknown words count as one fairly common word."""
        alone = (self._counts[second] or self._total * 0.01) / self._total
        kinds = self._followers[first] or 1
        return (self._pairs[first, second] + kinds * alone) / (self._counts[first] + kinds)
