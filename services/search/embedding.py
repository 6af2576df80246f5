"""Embedding CVs, in batches, whenever no file is waiting to be read. Nothing ever waits for this."""

import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, func, insert, select

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import EMBEDDING_MODEL, Embedder, Vectors, load_embedder, record_run
from services.candidate.dto import Profile
from services.kernel.context import Caller, Context
from services.kernel.queue import is_reading_files, task
from services.search.models import VECTOR, Cv, EmbeddedCv, Entry, Passage, Person
from services.search.passages import passages_of

_VERSION = "quantised, passages 1"
MODEL = f"{EMBEDDING_MODEL} ({_VERSION})"
"""Vectors are compared only with those of the same name. After a change, the sweep embeds every CV again."""
_ACTION = "search.embed"
_BATCH = 20
_LATEST = 500


@task("embed", cron="* * * * * */10")
def embed_new_cvs(caller: Caller) -> None:
    """Looks only at the latest, which costs next to nothing."""
    newest = select(func.max(Entry.parse_attempt_id)).scalar_subquery()
    _embed_a_batch(caller, Cv.parse_attempt_id > newest - _LATEST)


@task("embed", cron="*/5 * * * *")
def embed_cvs(caller: Caller, before: int | None = None) -> None:
    """Catches up on every current CV that has no embedding, or one by another model, from the newest back."""
    _embed_a_batch(caller, *([Cv.parse_attempt_id < before] if before else []))


def embed(
    caller: Caller, embedder: Embedder, texts: Sequence[str], what: str, subjects: Sequence[str] = ()
) -> tuple[Vectors, int]:
    """Returns the vectors with their run, which is committed first. The texts are not kept in it."""
    started = time.perf_counter()
    vectors = embedder.embed(texts)
    seconds = time.perf_counter() - started
    run = AiRun(Capability.EMBEDDING, EMBEDDING_MODEL, _VERSION, "succeeded", f"Embedded {what}", seconds, [*subjects])
    with caller.transaction(_ACTION) as ctx:
        return vectors, record_run(ctx, run)


def store_vectors(ctx: Context, vectors: Vectors) -> list[int]:
    if not len(vectors):
        return []
    rows = [{"model": MODEL, "embedding": vector} for vector in vectors]
    # One statement numbers its rows in the order in which they are given.
    return sorted(ctx.session.scalars(insert(VECTOR).values(rows).returning(VECTOR.c.id)))


def _embed_a_batch(caller: Caller, *conditions: ColumnElement[bool]) -> None:
    with caller.transaction(_ACTION) as ctx:
        waiting = select(Cv.candidate_id).where(Cv.embedded_with.is_distinct_from(MODEL), *conditions)
        ids = ctx.session.scalars(waiting.order_by(Cv.parse_attempt_id.desc()).limit(_BATCH)).all()
        if not ids or is_reading_files(ctx):
            return
        cvs = ctx.all(select(Cv).where(Cv.candidate_id.in_(ids), Cv.text.is_not(None)))
        codes = ctx.session.scalars(select(Person.reference_code).where(Person.id.in_(ids))).all()
    if not cvs or not (embedder := load_embedder(caller.runtime.settings.cache)):
        return
    cut = {cv.parse_attempt_id: passages_of(cv.text or "", Profile.model_validate(cv.profile)) for cv in cvs}
    passages = [(attempt, span, words) for attempt, found in cut.items() for span, words in found]
    what = f"{len(passages)} passages of {len(cut)} CVs"
    vectors, run_id = embed(caller, embedder, [words for _, _, words in passages], what, codes)
    with caller.transaction(_ACTION) as ctx:
        ctx.serialise(_ACTION)
        ctx.session.execute(delete(EmbeddedCv).where(EmbeddedCv.parse_attempt_id.in_(cut)))
        ctx.add_in_bulk(EmbeddedCv, ("parse_attempt_id", "ai_run_id", "model"), ((each, run_id, MODEL) for each in cut))
        stored = zip(passages, store_vectors(ctx, vectors), strict=True)
        rows = [(attempt, vector, *span) for (attempt, span, _), vector in stored]
        ctx.add_in_bulk(Passage, ("parse_attempt_id", "vector_id", "starts_at", "ends_at"), rows)
        if len(ids) == _BATCH:
            embed_cvs.defer(ctx, before=min(cut))
