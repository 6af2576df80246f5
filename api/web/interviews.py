"""The page of interviews, by day."""

from itertools import groupby
from typing import Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Response

from api.web.records import Offset
from api.web.visit import SignedIn
from intents import interviewing
from intents.catalogue.interviews import INTERVIEWS_PAGE
from services.interview.dto import Interviews

router = APIRouter()
_PAGE_SIZE = 50


@router.get(INTERVIEWS_PAGE)
def interviews(visit: SignedIn, show: Literal["upcoming", "mine", "past"] = "upcoming", offset: Offset = 0) -> Response:
    which = {"mine": True} if show == "mine" else {"show": show}
    found = visit.read(Interviews, "interview.list", limit=_PAGE_SIZE, offset=offset, **which)
    zone = ZoneInfo(visit.caller.actor.time_zone)
    by_day = groupby(found.interviews, lambda each: each.starts_at.astimezone(zone).date())
    days = [(day, list(theirs)) for day, theirs in by_day]
    return visit.page("interviews", found=found, days=days, show=show, zone=zone, say=interviewing, size=_PAGE_SIZE)
