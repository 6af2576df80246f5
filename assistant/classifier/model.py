"""Kernel ridge regression over how alike a message is to each example, in wording and in meaning.

It trains in closed form, and gives every example's leave-one-out prediction for free. Those calibrate it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from assistant.classifier.wording import WordingIndex
from services.ai_orchestration.service import Embedder, Vectors

_RIDGE = 0.15
_SHARE_OF_MEANING = 0.7
_STRAY_PERCENTILE = 2
_EVENING, _MOST_EVENED = 0.2, 3
_BLOCK = 128
_MOST_GUESSES = 40
_STAND_INS = {
    "{candidate}": "alex", "{user}": "my colleague", "{job}": "the role", "{item}": "inbox file 7",
    "{email}": "alex@mail.com", "{phone}": "555 0100", "{money}": "$50k", "{day}": "monday", "{time}": "2pm",
    "{zone}": "local time", "{duration}": "5 days", "{text}": "...", "{quote}": '"..."',
}  # fmt: skip


@dataclass(frozen=True)
class Guess:
    label: str
    probability: float


@dataclass(frozen=True)
class Ranking:
    guesses: list[Guess]
    """Best first."""
    is_stray: bool
    """It is further from its best class than nearly every example is from the rest of its own."""


@dataclass(frozen=True)
class Model:
    sentences: NDArray[np.str_]
    labels: NDArray[np.str_]
    centre: Vectors
    """What all the examples' vectors have in common. Taking it away leaves what tells them apart."""
    vectors: Vectors
    weights: Vectors
    sharpness: NDArray[np.float64]
    stray_below: NDArray[np.float64]
    wording: WordingIndex

    @classmethod
    def train(cls, sentences: Sequence[Sequence[str]], labels: Sequence[str], embedder: Embedder | None) -> Self:
        wording, vectors = WordingIndex.of(sentences), _embed(embedder, sentences)
        centre = vectors.mean(axis=0)
        vectors = _around(centre, vectors)
        classes, truth = np.unique(labels, return_inverse=True)
        targets = np.eye(len(classes), dtype=np.float32)[truth]
        # One square matrix is all the memory that it takes: likeness in meaning, then the kernel, then its root.
        matrix, nearest = vectors @ vectors.T, np.empty(len(labels))
        for row, words in enumerate(sentences):
            alike = _blend(wording.similarities(words), matrix[row] if embedder else None)
            matrix[row] = _kernel(alike)
            matrix[row, row] += _RIDGE
            alike[row] = 0
            nearest[row] = alike[truth == truth[row]].max()
        _invert_root(matrix)
        weights = matrix.T @ (matrix @ targets)
        held_out = targets - weights / np.einsum("re,re->e", matrix, matrix)[:, None]
        evenly = _evening_out(targets.sum(axis=0))
        weights, held_out = weights * evenly, held_out * evenly
        sharpness = max(range(2, 30), key=lambda by: np.log(_softmax(held_out * by)[targets > 0] + 1e-6).sum())
        joined = np.array([" ".join(words) for words in sentences])
        stray_below = np.percentile(nearest, _STRAY_PERCENTILE)
        calibration = np.array(sharpness), np.array(stray_below)
        return cls(joined, np.array(labels), centre, vectors, weights, *calibration, wording)

    def rank(self, words: Sequence[str], embedder: Embedder | None) -> Ranking:
        vector = _around(self.centre, _embed(embedder, [words]))[0]
        # For one message these are quicker than a matrix product, which would wake a thread for each core.
        in_meaning = np.vecdot(self.vectors, vector) if embedder else None
        alike = _blend(self.wording.similarities(words), in_meaning)
        chances = _softmax(np.einsum("e,ec->c", _kernel(alike), self.weights) * self.sharpness)
        order = np.argsort(-chances)[:_MOST_GUESSES]
        guesses = [Guess(self._classes[index], float(chances[index])) for index in order.tolist()]
        return Ranking(guesses, bool(alike[self.labels == guesses[0].label].max() < self.stray_below))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)[:-1]}
        arrays |= {field.name: getattr(self.wording, field.name) for field in fields(WordingIndex)}
        with path.open("wb") as file:
            np.savez(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            wording = WordingIndex(*(arrays[field.name] for field in fields(WordingIndex)))
            return cls(**{field.name: arrays[field.name] for field in fields(cls)[:-1]}, wording=wording)

    @cached_property
    def _classes(self) -> list[str]:
        return sorted(set(self.labels.tolist()))


def _embed(embedder: Embedder | None, sentences: Sequence[Sequence[str]]) -> Vectors:
    if embedder is None:
        return np.empty((len(sentences), 0), np.float32)
    return embedder.embed([" ".join(_STAND_INS.get(word, word) for word in words) for words in sentences])


def _around(centre: Vectors, vectors: Vectors) -> Vectors:
    moved: Vectors = (vectors - centre) / np.linalg.norm(vectors - centre, axis=1, keepdims=True)
    return moved


def _blend(in_wording: Vectors, in_meaning: Vectors | None) -> Vectors:
    if in_meaning is None:
        return in_wording
    blended: Vectors = (1 - _SHARE_OF_MEANING) * in_wording + _SHARE_OF_MEANING * in_meaning
    return blended


def _kernel(alike: Vectors) -> Vectors:
    """The square lets a word count for more beside another."""
    return ((alike + alike * alike) / 2).astype(np.float32, copy=False)


def _evening_out(sizes: Vectors) -> Vectors:
    """A class with many examples draws in whatever is new to all. Up to a point, it is scaled down for that."""
    scales: Vectors = np.minimum(sizes / np.median(sizes), _MOST_EVENED) ** -_EVENING
    return scales


def _invert_root(matrix: Vectors) -> None:
    """Overwrites it with the inverse of its Cholesky factor, W, so that its own inverse is W.T @ W.

    NumPy's inverse works in double precision and ignores the symmetry, which takes several times the time and memory.
    """
    if len(matrix) <= _BLOCK:
        matrix[:] = np.linalg.inv(np.linalg.cholesky(matrix))
        return
    half = len(matrix) // 2
    first, between, second = matrix[:half, :half], matrix[half:, :half], matrix[half:, half:]
    _invert_root(first)
    between[:] = between @ first.T  # One product at a time, as each takes a quarter as much memory again.
    second -= between @ between.T
    _invert_root(second)
    between[:] = between @ first
    between[:] = second @ between
    between *= -1
    matrix[:half, half:] = 0


def _softmax(scores: NDArray[Any]) -> NDArray[Any]:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: NDArray[Any] = raised / raised.sum(axis=-1, keepdims=True)
    return shares
