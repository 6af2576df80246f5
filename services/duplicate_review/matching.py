"""Weighing what two records have in common. It reads nothing but its arguments."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from services.duplicate_review.dto import Signal, SignalName
from services.duplicate_review.names import label_likeness, name_likeness, share_given_name

DETECTOR = "weighted_signals"
DETECTOR_VERSION = "1"
"""Raise it with any change to what is compared or how. The nightly scan then looks at everyone again."""

_SAME_NAME, _SAME_LABEL = 0.75, 0.88
_UNDATED = 0.7
_LONG_OVERLAP_DAYS = 365
_MOST_POSTS = 20


class Post(NamedTuple):
    employer: str | None
    title: str | None
    start: date | None
    end: date | None


@dataclass(frozen=True)
class Facts:
    """What is compared. Contact details and files that many people share are left out."""

    id: int
    name: str
    namesakes: int
    location: str | None
    keys: Mapping[SignalName, frozenset[str]]
    """For `email`, `phone`, `linkedin` and `document`."""
    posts: list[Post]
    schools: list[str]


class Match(NamedTuple):
    score: float
    signals: list[Signal]


def compare(one: Facts, other: Facts, name_trigram: float, weights: Mapping[str, float]) -> Match:
    values = {**dict(_names(one, other, name_trigram)), **dict(_keys(one, other)), **dict(_background(one, other))}
    signals = [
        Signal(name=name, value=round(value, 3), weight=round(weights[name] * _strength(name, value), 2))
        for name, value in values.items()
        if value
    ]
    log_odds = weights["prior"] + sum(signal.weight for signal in signals)
    return Match(round(1 / (1 + math.exp(-log_odds)), 4), sorted(signals, key=lambda signal: -signal.weight))


def _strength(name: SignalName, value: float) -> float:
    return math.log1p(value) if name == "namesakes" else value


def _names(one: Facts, other: Facts, trigram: float) -> Iterator[tuple[SignalName, float]]:
    yield "name_trigram", trigram
    if (likeness := name_likeness(one.name, other.name)) >= _SAME_NAME:
        yield "name", likeness
        yield "namesakes", max(one.namesakes, other.namesakes, 2) - 2
    else:
        yield "given_name" if share_given_name(one.name, other.name) else "other_name", 1


def _keys(one: Facts, other: Facts) -> Iterator[tuple[SignalName, float]]:
    for name, keys in one.keys.items():
        if keys & other.keys[name]:
            yield name, 1
        elif name == "linkedin" and keys and other.keys[name]:
            yield "other_linkedin", 1


def _background(one: Facts, other: Facts) -> Iterator[tuple[SignalName, float]]:
    pairings = [(mine, theirs) for mine in one.posts[:_MOST_POSTS] for theirs in other.posts[:_MOST_POSTS]]
    likeness, mine, theirs = max(((_post_likeness(*each), *each) for each in pairings), key=_first, default=(0, 0, 0))
    if likeness:
        yield "employment", likeness
        rest = (_post_likeness(left, right) for left, right in pairings if left != mine and right != theirs)
        yield "more_employment", max(rest, default=0)
    elif any(_shared_days(*each)[0] >= _LONG_OVERLAP_DAYS for each in pairings if all(post.employer for post in each)):
        yield "other_employment", 1
    schools = (_same_label(left, right) for left in one.schools for right in other.schools)
    yield "education", max(schools, default=0)
    yield "location", _same_label(*((facts.location or "").partition(",")[0] for facts in (one, other)))


def _first(ranked: tuple[float, Post, Post]) -> float:
    return ranked[0]


def _post_likeness(one: Post, other: Post) -> float:
    """The employer must agree. The title and the dates say how far."""
    if not (employer := _same_label(one.employer, other.employer)):
        return 0
    shared, spanned = _shared_days(one, other)
    dates = shared / spanned if spanned else _UNDATED
    return employer * dates * (0.5 + 0.5 * label_likeness(one.title, other.title))


def _shared_days(one: Post, other: Post) -> tuple[int, int]:
    """The days in both and in either. "Present" on an older CV may be the end that a newer one gives."""
    if not one.start or not other.start:
        return 0, 0
    starts = sorted((one.start, other.start))
    ends = sorted(end for end in (one.end, other.end) if end) or [max(date.today(), starts[1])]  # noqa: DTZ011
    return max((ends[0] - starts[1]).days + 1, 0), max((ends[-1] - starts[0]).days + 1, 1)


def _same_label(one: str | None, other: str | None) -> float:
    likeness = label_likeness(one, other)
    return likeness if likeness >= _SAME_LABEL else 0
