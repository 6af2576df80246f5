"""Reads a plain request with what the company's data tells of stages and places."""

from functools import cache

from sqlalchemy import select

from services.config.dto import Vocabulary
from services.kernel.context import Context
from services.pipeline.service import stage_names
from services.search.cues import Known
from services.search.dto import Wanted
from services.search.matching import identifier_in, matching
from services.search.plain import read_query, read_request


def interpreted(ctx: Context, wanted: Wanted, vocabulary: Vocabulary) -> Wanted:
    """With no `request`, and a `query` that holds only words to find. Reading the result again changes nothing."""

    @cache
    def is_place(name: str) -> bool:
        """Where someone lives whom the actor may see."""
        if not name.strip():
            return False
        rows = matching(ctx, Wanted(location=name[:200]), vocabulary).rows()
        return ctx.session.scalar(select(rows.c.candidate_id).limit(1)) is not None

    known = Known(vocabulary, cache(lambda: stage_names(ctx)), is_place)
    read = Wanted(**wanted.given()).without("request", None)
    if read.query and not identifier_in(read.query):
        read = read_query(read, known)
    if wanted.request and identifier_in(wanted.request):
        return read.model_copy(update={"query": wanted.request})
    return read_request(wanted.request, read, known) if wanted.request else read
