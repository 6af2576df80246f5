"""The list of offers, one offer and its letter. The form and the candidate's page have files of their own."""

from uuid import UUID

from fastapi import APIRouter, Query, Response

from api.web import offer_form, own_offer
from api.web.downloads import Downloading, send_pdf
from api.web.visit import SignedIn
from intents import offer_terms
from intents.forms import validate
from intents.job_terms import step_state
from intents.offer_terms import OFFERS
from services.kernel.errors import NotFound
from services.offer.dto import Offers, OfferShown, ReadLetter
from services.offer.service import read_letter

_PAGE = 50

router = APIRouter()
router.include_router(offer_form.router)
router.include_router(own_offer.pages)


@router.get(OFFERS)
def list_offers(visit: SignedIn, status: str = "", job: str = "", offset: int = Query(0, ge=0)) -> Response:
    found = visit.read(Offers, "offer.list", status=status, job=job, limit=_PAGE, offset=offset)
    return visit.page("offers", found=found, status=status, job=job, size=_PAGE, words=offer_terms)


@router.get(OFFERS + "/{id}")
def show_offer(visit: SignedIn, id: UUID) -> Response:
    offer = visit.read(OfferShown, "offer.show", offer=id).offer
    return visit.page("offer", offer=offer, words=offer_terms, step_state=step_state)


@router.get(OFFERS + "/{id}/letter.pdf")
def letter(visit: Downloading, id: UUID, version: str | None = None, template: str | None = None) -> Response:
    args = validate(ReadLetter, {"offer": id, "version": version, "template": template})
    with visit.caller.transaction("offer.letter") as ctx:
        found = read_letter(ctx, args)
    if not found.content:
        raise NotFound("That letter is not on file.")
    return send_pdf(found.content, found.filename)
