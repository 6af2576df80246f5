"""The people whose CVs are nearest in meaning to a text."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import ColumnElement, Select, select, text, true
from sqlalchemy.dialects.postgresql import distinct_on

from services.ai_orchestration.service import is_downloaded, load_embedder
from services.kernel.context import Caller, Context
from services.search.dto import Meaning, Near
from services.search.embedding import MODEL, embed
from services.search.matching import may_see, one_of
from services.search.models import VECTOR, Entry, Passage

_FEW = 1000
_NEAREST_PASSAGES = 2000
_PASSAGES_A_PERSON = 3
_SHARERS = 200
_LINKS_READ = 5000
# Otherwise the index stops at its first few dozen, and a filter may leave none of those.
_KEEP_LOOKING = text(
    "SELECT set_config('hnsw.iterative_scan', 'strict_order', true), set_config('hnsw.ef_search', '200', true)"
)


def meaning_of(caller: Caller, words: str) -> Meaning | None:
    """For a `prepare` step. None without the model, and while no CV is embedded."""
    cache = caller.runtime.settings.cache
    with caller.transaction("search.embed") as ctx:
        is_of_use = ctx.session.scalar(select(VECTOR.c.id).order_by(VECTOR.c.id.desc()).limit(1))
    if not is_of_use or not is_downloaded(cache) or not (embedder := load_embedder(cache)):
        return None
    [vector], _ = embed(caller, embedder, [words], "the words of a search")
    return Meaning(model=MODEL, vector=vector.tolist())


def nearest_people(ctx: Context, meaning: Meaning, among: Select[int] | None, limit: int) -> list[Near]:
    """Nearest first, of those in `among` whose CV is embedded. It must be scoped, and by default is the whole scope.

    Among up to a thousand people this is exact. Among more it goes through the index, which may miss a few.
    """
    among = select(Entry.candidate_id).where(may_see(ctx, Entry.candidate_id)) if among is None else among
    [person] = among.selected_columns
    few = ctx.session.scalars(among.limit(_FEW + 1)).all()
    if len(few) <= _FEW:
        rows = _of_each(meaning, list(few)).limit(limit)
    else:
        ctx.session.execute(_KEEP_LOOKING)
        rows = _through_the_index(meaning, lambda each: among.where(person == each).exists().is_(True))
        rows = rows.limit(limit * _PASSAGES_A_PERSON)
    nearest: dict[int, Near] = {}
    for candidate_id, distance, *span in sorted(ctx.session.execute(rows), key=lambda row: (row[1], -row[0])):
        nearest.setdefault(candidate_id, Near(candidate_id=candidate_id, similarity=-distance, span=span))
    return list(nearest.values())[:limit]


def _distance(meaning: Meaning) -> ColumnElement[float]:
    distance: ColumnElement[float] = VECTOR.c.embedding.max_inner_product(meaning.vector).label("distance")
    return distance


def _of_each(meaning: Meaning, people: list[int]) -> Select[*tuple[Any, ...]]:
    distance = _distance(meaning)
    passages = (
        select(Entry.candidate_id, distance, Passage.starts_at, Passage.ends_at)
        .join(Passage, Passage.parse_attempt_id == Entry.parse_attempt_id)
        .join(VECTOR, VECTOR.c.id == Passage.vector_id)
        .where(one_of(Entry.candidate_id, people), VECTOR.c.model == meaning.model)
    )
    best = passages.ext(distinct_on(Entry.candidate_id)).order_by(Entry.candidate_id, distance).subquery().c
    return select(*best).order_by(best.distance, best.candidate_id.desc())


def _through_the_index(
    meaning: Meaning, is_wanted: Callable[[ColumnElement[int]], ColumnElement[bool]]
) -> Select[*tuple[Any, ...]]:
    """Walks outward from the nearest passage, and stops as soon as the caller has enough."""
    distance = _distance(meaning)
    vectors = select(VECTOR.c.id, distance).where(VECTOR.c.model == meaning.model)
    near = vectors.order_by(distance).limit(_NEAREST_PASSAGES).subquery()
    owners = (
        select(Entry.candidate_id, Passage.starts_at, Passage.ends_at)
        .join(Passage, Passage.parse_attempt_id == Entry.parse_attempt_id)
        .where(Passage.vector_id == near.c.id)
        .limit(_SHARERS)
        .lateral()
    )
    linked = select(owners.c.candidate_id, near.c.distance, owners.c.starts_at, owners.c.ends_at)
    rows = linked.select_from(near.join(owners, true())).limit(_LINKS_READ).subquery().c
    return select(*rows).where(is_wanted(rows.candidate_id))
