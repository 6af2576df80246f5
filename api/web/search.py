"""The search page. Its address holds the whole search, so that it can be bookmarked and shared."""

from typing import Any

from fastapi import APIRouter, Response
from starlette.exceptions import HTTPException

from api.web.records import Offset
from api.web.visit import SignedIn
from intents import dispatcher
from intents.catalogue.search import how_many, pieces_of
from intents.filters import facet_label, filters_of, search_page
from intents.forms import validate
from services.kernel.errors import Invalid
from services.search.dto import Hits, Wanted
from services.search.service import is_follow_up

_PAGE_SIZE = 25
_LISTS = ("skills", "languages", "tags")
_HEADINGS = {"min_years": "Experience", "tags": "Tags", "pool": "Pools"}

router = APIRouter()


@router.get("/candidates")
def candidates(visit: SignedIn, offset: Offset = 0, typed: str | None = None) -> Response:
    """`typed` is what stands in the search box, and the rest is the search that was showing."""
    given = _given(visit)
    arguments = given if typed is None else _with(typed.strip(), given)
    reply = dispatcher.run(visit.caller, "candidate.search", arguments | {"limit": _PAGE_SIZE, "offset": offset})
    found = reply.data if isinstance(reply.data, Hits) else None
    if reply.status == 403 and not visit.may("candidate.search"):
        raise HTTPException(reply.status, str(reply.blocks[0]))
    return visit.page(
        "candidates",
        reply.status,
        found=found,
        problem=None if found else str(reply.blocks[0]),
        box=(found.query if found else typed or given.get("query")) or "",
        carried=found.wanted.given() if found else given,
        filters=filters_of(found) if found else [],
        size=_PAGE_SIZE,
        headings=_HEADINGS,
        facet_label=facet_label,
        how_many=how_many,
        pieces_of=pieces_of,
        search_page=search_page,
    )


def _given(visit: SignedIn) -> dict[str, Any]:
    parameters = visit.request.query_params
    values = {name: [each for each in parameters.getlist(name) if each.strip()] for name in Wanted.model_fields}
    return {name: found if name in _LISTS else found[-1] for name, found in values.items() if found}


def _with(typed: str, given: dict[str, Any]) -> dict[str, Any]:
    """New words replace the old and keep the filters, unless they are a follow-up such as "drop the years"."""
    filters = {name: value for name, value in given.items() if name != "query"}
    if not typed:
        return filters
    try:
        added = typed.removeprefix(given.get("query", "") + " ")
        if given and is_follow_up(added, validate(Wanted, given), []):
            return given | {"request": added}
    except Invalid:
        pass  # The search itself says what is wrong.
    return filters | {"query": typed}
