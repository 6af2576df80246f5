"""TF-IDF over words, pairs of words and pieces of words, as an inverted index of the examples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from services.ai_orchestration.service import Vectors


@dataclass(frozen=True)
class WordingIndex:
    terms: NDArray[np.str_]
    bounds: NDArray[np.int64]
    """Term `i` is in the examples `rows[bounds[i]:bounds[i + 1]]`."""
    rows: NDArray[np.int64]
    lengths: NDArray[np.float64]
    """Of each example's two vectors: its words', then its pieces'."""

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Self:
        postings, held = defaultdict(list), list(map(_terms, sentences))
        for row, kinds in enumerate(held):
            for term in chain(*kinds):
                postings[term].append(row)
        bounds = np.cumsum([0, *map(len, postings.values())])
        weights = dict(zip(postings, (_idf(np.diff(bounds), len(sentences)) ** 2).tolist(), strict=True))
        squares = [[sum(map(weights.__getitem__, terms)) or 1 for terms in kinds] for kinds in held]
        rows = np.fromiter(chain.from_iterable(postings.values()), np.int64)
        return cls(np.array(list(postings)), bounds, rows, np.sqrt(np.array(squares, np.float64)))

    def similarities(self, words: Sequence[str]) -> Vectors:
        """The cosine to every example. Terms that no example has lower it, which is what shows a stray message."""
        size = len(self.lengths)
        total = np.zeros(size)
        for kind, terms in enumerate(_terms(words)):
            known = np.array([self._numbers[term] for term in terms if term in self._numbers], np.int64)
            if not known.size:
                continue
            starts, counts = self.bounds[known], self.bounds[known + 1] - self.bounds[known]
            weights = _idf(counts, size) ** 2
            length = np.sqrt(weights.sum() + (len(terms) - known.size) * _idf(3, size) ** 2)
            spans = zip(starts.tolist(), (starts + counts).tolist(), strict=True)
            rows = np.concatenate([self.rows[start:end] for start, end in spans])
            total += np.bincount(rows, np.repeat(weights, counts), size) / (length * self.lengths[:, kind])
        return (total / 2).astype(np.float32)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms.tolist())}


def _terms(words: Sequence[str]) -> tuple[list[str], list[str]]:
    whole = {*words, *(f"{first} {second}" for first, second in pairwise(["^", *words, "$"]))}
    pieces = {piece for word in words if not word.startswith("{") for piece in _pieces(f"<{word}>")}
    return sorted(whole), sorted(pieces)


@lru_cache(maxsize=1024)
def _pieces(word: str) -> list[str]:
    return [f"~{word[at : at + size]}" for size in (3, 4) for at in range(len(word) - size + 1)]


def _idf(count: NDArray[np.int64] | int, size: int) -> NDArray[np.float64]:
    weight: NDArray[np.float64] = np.log((1 + size) / (1 + count)) + 1
    return weight
