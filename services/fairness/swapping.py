"""The evaluation that every version of a scoring configuration must pass before any job can use it."""

import tomllib
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from services.document_parsing.service import read_own_text
from services.fairness.models import EvaluationRun
from services.intake.dto import Reading
from services.kernel.context import Context
from services.kernel.errors import Conflict
from services.requisition.dto import Requirement, WeightedRequirement
from services.scoring.dto import ConfigMinted
from services.scoring.service import Scorer, scorer_for

_PRESENT = date(2026, 1, 1)


class _Swap(NamedTuple):
    what: str
    original: Reading
    swapped: Reading


def evaluate_config(ctx: Context, event: ConfigMinted) -> None:
    scorer = scorer_for(ctx, _requirements(), event.version_id)
    failures = [swap.what for swap in _swaps() if _points(scorer, swap.original) != _points(scorer, swap.swapped)]
    cvs = len(_material()["cvs"])
    ctx.add(EvaluationRun(scoring_config_version_id=event.version_id, cvs=cvs, swaps=len(_swaps()), failures=failures))
    if failures:
        raise Conflict(
            f"The configuration failed its fairness evaluation. A score changed with {'; '.join(failures[:5])}."
        )


def _points(scorer: Scorer, cv: Reading) -> list[tuple[str, Decimal]]:
    return [(each.finding, each.normalised_score) for each in scorer.score(cv.text, cv.profile, _PRESENT).criteria]


@cache
def _swaps() -> list[_Swap]:
    """Through the real reader, because a detail that it fails to recognise would reach the scorer."""
    first, *others = _material()["people"]
    return [
        _Swap(f"“{', '.join(other.values())}” in CV {number}", original, read_own_text(cv.format(**first | other)))
        for number, cv in enumerate(_material()["cvs"], 1)
        for original in [read_own_text(cv.format(**first))]
        for other in others
    ]


@cache
def _requirements() -> list[WeightedRequirement]:
    return [
        WeightedRequirement(label=str(each), weight=Decimal(1), **each.model_dump(exclude={"weight"}))
        for each in map(Requirement.model_validate, _material()["requirements"])
    ]


@cache
def _material() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("swaps.toml").read_text(encoding="utf-8"))
