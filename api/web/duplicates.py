"""The queue of likely duplicates, and two records side by side. They call the same intents as chat."""

from fastapi import APIRouter, Response
from starlette.responses import RedirectResponse

from api.web.records import PAGE_SIZE, Offset
from api.web.visit import SignedIn
from intents.catalogue.duplicates import DUPLICATES, by_age, comparison_page, evidence, verdict
from intents.links import candidate_page
from services.application.dto import Dossier
from services.duplicate_review.dto import Duplicates

_WORDING = {"comparison_page": comparison_page, "evidence": evidence, "verdict": verdict, "queue": DUPLICATES}

router = APIRouter()


@router.get(DUPLICATES)
def duplicates(visit: SignedIn, show: str = "waiting", candidate: str = "", offset: Offset = 0) -> Response:
    found = visit.read(Duplicates, "duplicate.list", candidate=candidate, show=show, limit=PAGE_SIZE, offset=offset)
    if candidate and len(found.pairs) == found.total == 1:
        return RedirectResponse(comparison_page(*by_age(found.pairs[0])), 303)
    return visit.page("duplicates", found=found, size=PAGE_SIZE, **_WORDING)


@router.get(DUPLICATES + "/{kept}/{other}")
def comparison(visit: SignedIn, kept: str, other: str) -> Response:
    """The first is the record that a merge would keep."""
    left, right = (visit.read(Dossier, "candidate.show", candidate=each) for each in (kept, other))
    if left.candidate == right.candidate:
        return RedirectResponse(candidate_page(left.candidate), 303)
    [pair] = visit.read(Duplicates, "duplicate.list", candidate=kept, duplicate=other).pairs
    mine, theirs = ({each.job.code for each in side.applications if each.status == "active"} for side in (left, right))
    return visit.page("comparison", people=[left, right], pair=pair, collide=mine & theirs, back=DUPLICATES, **_WORDING)
