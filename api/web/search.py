from fastapi import APIRouter, Response

from api.web.records import PAGE_SIZE, Offset
from api.web.visit import SignedIn
from intents.registry import INTENTS
from services.application.dto import Applications
from services.search.dto import Hits

router = APIRouter()


@router.get("/candidates")
def candidates(visit: SignedIn, query: str = "", offset: Offset = 0) -> Response:
    page = {"limit": PAGE_SIZE, "offset": offset}
    visit.caller.actor.require(INTENTS["candidate.search"].permission)
    hits = visit.read(Hits, "candidate.search", query=query, **page) if query.strip() else None
    latest = None if hits else visit.read_if_allowed(Applications, "application.list", order="newest", **page)
    return visit.page("candidates", query=query, hits=hits, latest=latest, size=PAGE_SIZE)
