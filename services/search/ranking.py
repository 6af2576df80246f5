"""The order of results, and the versioned weights behind it.

Every match is ranked by its short summary. The best of them are then ranked again in full.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ARRAY,
    REAL,
    BigInteger,
    ColumnCollection,
    ColumnElement,
    SQLColumnExpression,
    cast,
    func,
    literal,
    null,
    select,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.search.dto import ConfigureRanking, RankingChange
from services.search.matching import Matching, first, one_of
from services.search.models import Applied, Entry, Ranking

RANKED_IN_FULL = 500
SAMPLE = 1000
"""Facets are exact up to this many matches. Beyond it, they are counted among a third as many."""
_MOST_READ_TO_COUNT = 5000
_RELEVANCES, _DAYS, _IDS = 2**15 - 1, 2**16, 2**31
_GOLDEN_RATIO = 1_327_217_885
"""Of `_IDS`. Multiplying by it spreads neighbouring ids evenly."""
_CURRENT = select(Ranking).order_by(Ranking.version_no.desc()).limit(1)
_HALF_LIFE_DAYS = 365
_COSINE_RANGE = 0.2
"""Cosines lie close together. Unless they are spread out, a little recency would outweigh any of them."""


@dataclass(frozen=True)
class Survey:
    best: list[int]
    """Those to rank in full. A phrase has not been checked in them yet."""
    has_rest: bool
    sample: list[int]
    """Matches, drawn evenly from all."""
    total: int
    is_estimated: bool


@command(Permission.MANAGE_SETTINGS)
def configure_ranking(ctx: Context, args: ConfigureRanking) -> RankingChange:
    """Change how search results are ordered, for the whole company. The old weights are kept as a version."""
    ctx.serialise("search ranking")
    current = current_ranking(ctx)
    before = {name: getattr(current, name) for name in ConfigureRanking.model_fields}
    after = before | args.model_dump(exclude_none=True)
    if after == before:
        weights = ", ".join(f"{name} {weight}" for name, weight in before.items())
        raise Invalid("name", f"Search is ranked by version {current.version_no}: {weights}. What should change?")
    change = RankingChange(version=current.version_no + 1, before=before, after=after)
    ctx.require_as_previewed(change)
    ctx.add(Ranking(version_no=change.version, **after))
    return change


def current_ranking(ctx: Context) -> Ranking:
    return ctx.session.scalars(_CURRENT).one()


def survey(found: Matching, ranking: Ranking) -> Survey:
    """One pass over the matches gives their number, the best of them and a sample."""
    has_phrase = found.terms.exact != found.terms.loose
    rows = found.rows().c
    keys = _all_keys(found, _sort_key(found, ranking, rows))
    total, best_ids = len(keys), _least(-keys, keys, RANKED_IN_FULL)
    drawn_ids = _least(_scrambled(keys), keys, _MOST_READ_TO_COUNT if has_phrase else SAMPLE)
    if not has_phrase:
        drawn_ids = drawn_ids if total <= SAMPLE else drawn_ids[: SAMPLE // 3]
        return Survey(best_ids, total > RANKED_IN_FULL, drawn_ids, total, is_estimated=False)
    sample: list[int] = []
    read = 0
    while read < len(drawn_ids) and len(sample) < SAMPLE // 3:
        batch = drawn_ids[read : read + (SAMPLE if total <= SAMPLE else SAMPLE // 2)]
        with_phrase = select(Entry.candidate_id).where(one_of(Entry.candidate_id, batch))
        rows_read = first(with_phrase.add_columns(Entry.document)).c
        sample += found.ctx.session.scalars(select(rows_read.candidate_id).where(*found.in_order(rows_read.document)))
        read += len(batch)
    estimate = round(len(sample) * total / read) if read else 0
    return Survey(best_ids, total > RANKED_IN_FULL, sample, estimate, is_estimated=read < total)


def ranked_in_full(found: Matching, ranking: Ranking, ids: list[int], nearness: dict[int, float]) -> list[int]:
    """Those of `ids` who have the phrases, with everyone who is near in meaning."""
    rows = first(select(Entry).where(one_of(Entry.candidate_id, {*ids, *nearness}))).c
    words = _relevance(found, ranking, rows.document) if found.terms.stems else null()
    judged = select(rows.candidate_id, words, rows.last_seen_on, _best_score(found, ranking, rows.candidate_id))
    people = found.ctx.session.execute(judged.where(*found.in_order(rows.document))).all()
    with_words, today = set(ids), datetime.now(UTC).date()
    most = max((relevance or 0 for person, relevance, _, _ in people if person in with_words), default=0) or 1
    nearest = max(nearness.values(), default=0)
    closeness = {person: max(0, 1 - (nearest - cosine) / _COSINE_RANGE) for person, cosine in nearness.items()}
    points = {
        person: (50 + 50 * (relevance or 0) / most if person in with_words else 0)
        + ranking.meaning * closeness.get(person, 0)
        + ranking.recency * 0.5 ** ((today - seen_on).days / _HALF_LIFE_DAYS)
        + ranking.score * float(score or 0) / 100
        for person, relevance, seen_on, score in people
    }
    return sorted(points, key=lambda person: (points[person], person), reverse=True)


def the_rest(found: Matching, ranking: Ranking, surveyed: Survey, offset: int, limit: int) -> list[int]:
    """Of those not ranked in full. CVs are read for a phrase only until the page is full."""
    matches = first(select(found.rows())).c
    person, document = matches.candidate_id, matches.document
    is_not_among_the_best = person.not_in(select(func.unnest(cast(surveyed.best, ARRAY(BigInteger)))))
    rows = select(person, document).where(is_not_among_the_best).order_by(_sort_key(found, ranking, matches).desc())
    if surveyed.total <= 2 * (offset + limit):
        # Nearly all must be read anyway, and that is quicker in the order in which they are stored.
        page = rows.with_only_columns(person).where(*found.in_order(document))
    else:
        rest = first(rows).c
        page = select(rest.candidate_id).where(*found.in_order(rest.document))
    return list(found.ctx.session.scalars(page.offset(offset).limit(limit)))


def _sort_key(found: Matching, ranking: Ranking, rows: ColumnCollection[str, Any]) -> ColumnElement[int]:
    """Relevance, then the day on which they were last seen, then their id, as the bits of one number."""
    day = cast(rows.last_seen_on - date(1970, 1, 1), BigInteger)
    key: ColumnElement[int] = day * _IDS + rows.candidate_id
    if found.terms.stems:
        key += cast(_relevance(found, ranking, rows.summary) * _RELEVANCES, BigInteger) * (_DAYS * _IDS)
    return key


def _all_keys(found: Matching, key: ColumnElement[int]) -> NDArray[np.int64]:
    """As one value. Choosing from 100,000 takes NumPy a millisecond, and the database forty."""
    sent = found.ctx.session.scalar(select(func.string_agg(func.int8send(key), literal(b""))))
    return np.frombuffer(sent or b"", ">i8").astype(np.int64)


def _scrambled(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return keys % _IDS * _GOLDEN_RATIO % _IDS


def _least(order: NDArray[np.int64], keys: NDArray[np.int64], count: int) -> list[int]:
    """The ids in the keys that come first in this order."""
    chosen = np.argpartition(order, min(count, len(keys)) - 1)[:count]
    return [*(keys[chosen[np.argsort(order[chosen])]] % _IDS).tolist()]


def _relevance(found: Matching, ranking: Ranking, words: SQLColumnExpression[Any]) -> ColumnElement[float]:
    weights = [weight / 100 for weight in (ranking.cv, ranking.skills, ranking.title, ranking.name)]
    return func.ts_rank(cast(weights, ARRAY(REAL)), words, cast(found.terms.relevant, TSQUERY))


def _best_score(found: Matching, ranking: Ranking, person: ColumnElement[int]) -> ColumnElement[Any]:
    """Only scores that the actor may see, so that the order gives none away."""
    if not ranking.score or not found.ctx.actor.can(Permission.SEE_SCORES):
        return null()
    visible = found.in_jobs_with(Permission.SEE_SCORES)
    best = select(func.max(Applied.score)).where(Applied.candidate_id == person, visible)
    return (best.where(Applied.job_id == found.job.pk) if found.job else best).scalar_subquery()
