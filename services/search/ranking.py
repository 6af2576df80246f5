"""The order of results, and the versioned weights behind it.

Every match is ranked by its short summary. The best of them are then ranked again in full.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ARRAY, REAL, BigInteger, ColumnElement, Select, SQLColumnExpression, cast, func, null, select
from sqlalchemy.dialects.postgresql import TSQUERY

from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.search.dto import ConfigureRanking, RankingChange
from services.search.matching import Matching, first, one_of
from services.search.models import Applied, Entry, Ranking

RANKED_IN_FULL = 500
SAMPLE = 1000
"""Facets are exact up to this many matches. Beyond it, they are counted among half as many."""
_MOST_READ_TO_COUNT = 5000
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
    return ctx.session.scalars(select(Ranking).order_by(Ranking.version_no.desc()).limit(1)).one()


def survey(found: Matching, ranking: Ranking) -> Survey:
    """One pass over the matches gives their number, the best of them and a sample."""
    has_phrase = found.terms.exact != found.terms.loose
    rows = _roughly_ranked(found, ranking).cte().prefix_with("MATERIALIZED")
    person, *order = rows.c
    best = select(person).order_by(*(each.desc() for each in order), person.desc()).limit(RANKED_IN_FULL)
    drawn = select(person).order_by(func.hashint8(person)).limit(_MOST_READ_TO_COUNT if has_phrase else SAMPLE)
    count = select(func.count()).select_from(rows)
    surveyed = select(count.scalar_subquery(), func.array(best.scalar_subquery()), func.array(drawn.scalar_subquery()))
    total, best_ids, drawn_ids = found.ctx.session.execute(surveyed).one()
    if not has_phrase:
        drawn_ids = drawn_ids if total <= SAMPLE else drawn_ids[: SAMPLE // 2]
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
    rows = _roughly_ranked(found, ranking, with_document=True)
    person, *order, document = rows.selected_columns
    is_not_among_the_best = person.not_in(select(func.unnest(cast(surveyed.best, ARRAY(BigInteger)))))
    rows = rows.where(is_not_among_the_best).order_by(*(each.desc() for each in order), person.desc())
    if surveyed.total <= 2 * (offset + limit):
        # Nearly all must be read anyway, and that is quicker in the order in which they are stored.
        page = rows.with_only_columns(person).where(*found.in_order(document))
    else:
        rest = first(rows).c
        page = select(rest.candidate_id).where(*found.in_order(rest.document))
    return list(found.ctx.session.scalars(page.offset(offset).limit(limit)))


def _roughly_ranked(found: Matching, ranking: Ranking, *, with_document: bool = False) -> Select[*tuple[Any, ...]]:
    rows = found.rows().c
    relevance = [_relevance(found, ranking, rows.summary).label("relevance")] if found.terms.stems else []
    return select(rows.candidate_id, *relevance, rows.last_seen_on, *[rows.document] * with_document)


def _relevance(found: Matching, ranking: Ranking, words: SQLColumnExpression[Any]) -> ColumnElement[float]:
    weights = [weight / 100 for weight in (ranking.cv, ranking.skills, ranking.title, ranking.name)]
    return func.ts_rank(cast(weights, ARRAY(REAL)), words, cast(found.terms.relevant, TSQUERY))


def _best_score(found: Matching, ranking: Ranking, person: ColumnElement[int]) -> ColumnElement[Any]:
    """Only scores that the actor may see, so that the order gives none away."""
    if not ranking.score or not found.ctx.actor.can(Permission.SEE_SCORES):
        return null()
    visible = found.ctx.visible(Subject.JOB, Applied.job_id, Permission.SEE_SCORES)
    best = select(func.max(Applied.score)).where(Applied.candidate_id == person, visible)
    return (best.where(Applied.job_id == found.job.pk) if found.job else best).scalar_subquery()
