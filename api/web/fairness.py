"""The fairness report, written to be printed and handed to counsel or an auditor."""

from fastapi import APIRouter, Response

from api.web.visit import SignedIn
from intents.catalogue.fairness import finding_in, left_out_of, remarks_on, title_of
from intents.links import fairness_page
from services.fairness.dto import Fairness

_WORDING = {"finding_in": finding_in, "left_out_of": left_out_of, "remarks_on": remarks_on, "title_of": title_of}

router = APIRouter()


@router.get(fairness_page())
def fairness(visit: SignedIn, audit: str = "") -> Response:
    return visit.page("fairness", report=visit.read(Fairness, "fairness.show", audit=audit), **_WORDING)
