"""Selection rates, scoring rates and impact ratios, as New York City's rules define them, in exact fractions."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from services.fairness.dto import GroupRate, RateTable, Tally

_SMALL = Fraction(2, 100)
_FOUR_FIFTHS = Fraction(4, 5)
_MEASURES = {"selection": ("decided", "selected"), "scoring": ("scored", "above_median")}
_GROUPINGS: dict[str, Callable[[Tally], str | None]] = {
    "sex": lambda tally: tally.sex,
    "race": lambda tally: tally.race,
    "sex and race": lambda tally: tally.sex and tally.race and f"{tally.sex}, {tally.race}",
}


def rate_tables(tallies: Sequence[Tally]) -> Iterator[RateTable]:
    for measure, (measured, favoured) in _MEASURES.items():
        for by, group_of in _GROUPINGS.items():
            people: Counter[str | None] = Counter()
            successes: Counter[str | None] = Counter()
            for tally in tallies:
                people[group_of(tally)] += getattr(tally, measured)
                successes[group_of(tally)] += getattr(tally, favoured)
            if known := {group: (successes[group], count) for group, count in people.items() if group and count}:
                unmeasured = sum(tally.applicants for tally in tallies) - people.total()
                table = {"groups": _rates(known), "unknown": people[None], "unmeasured": unmeasured}
                yield RateTable.model_validate(table | {"measure": measure, "by": by})


def median(counts: Mapping[Decimal, int]) -> Decimal:
    """Of the whole sample, given how many people have each score."""
    scores, people = sorted(counts), sum(counts.values())
    reached = list(accumulate(counts[score] for score in scores))
    low, high = (scores[bisect_right(reached, place)] for place in ((people - 1) // 2, people // 2))
    return (low + high) / 2


def _rates(groups: dict[str, tuple[int, int]]) -> list[GroupRate]:
    """One person out of one would otherwise set a rate of 100% for everyone else to be measured against."""
    everyone = sum(people for _, people in groups.values())
    small = {group for group, (_, people) in groups.items() if Fraction(people, everyone) < _SMALL}
    best = max(Fraction(*groups[group]) for group in groups.keys() - small or groups)
    return [
        GroupRate(
            group=group,
            people=people,
            favoured=favoured,
            rate=f"{_rounded(Fraction(100 * favoured, people), 1)}%",
            ratio=None if ratio is None else _rounded(ratio, 3),
            exact_ratio=None if ratio is None else str(ratio),
            is_below_four_fifths=ratio is not None and ratio < _FOUR_FIFTHS,
            is_small=group in small,
        )
        for group, (favoured, people) in sorted(groups.items())
        for ratio in [Fraction(favoured, people) / best if best else None]
    ]


def _rounded(value: Fraction, places: int) -> str:
    """Halves round up."""
    return str(Decimal(int(value * 10**places + Fraction(1, 2))).scaleb(-places))
