"""The page at which a candidate chooses, moves or cancels the time of an interview."""

from datetime import datetime
from itertools import groupby

from fastapi import APIRouter, Response

from api.web.outside import Fields, Holder, Holding, candidate_router
from services.interview.calendar.dto import OutlookBusy
from services.interview.calendar.service import busy_in_outlook, zone_name
from services.interview.self_booking.service import (
    ask_for_other_times,
    calendars_needed,
    cancel_booking,
    choose_time,
    show_booking,
)

_pages = candidate_router("booking")


@_pages.get("")
def booking(holder: Holding, zone: str = "", step: str = "") -> Response:
    return _page(holder, zone, step, _outlook(holder))


@_pages.post("")
def choose(holder: Holding, fields: Fields) -> Response:
    zone, is_move, outlook = fields.get("zone", ""), "move" in fields, _outlook(holder)
    try:
        start = datetime.fromisoformat(fields.get("start", ""))
    except ValueError:
        return _page(holder, zone, "move", outlook, 422, "Please pick a time first.")
    if holder.run(choose_time, start, zone, outlook, is_move=is_move):
        return holder.back()
    return _page(holder, zone, "move", outlook, 409, "Sorry, that time has just been taken. These are still free.")


@_pages.post("/cancel")
def cancel(holder: Holding) -> Response:
    holder.run(cancel_booking)
    return holder.back()


@_pages.post("/other-times")
def other_times(holder: Holding) -> Response:
    holder.run(ask_for_other_times)
    return holder.back()


def _outlook(holder: Holder) -> OutlookBusy:
    needed = holder.run(calendars_needed)
    return busy_in_outlook(holder.caller, needed[0], *needed[1]) if needed else OutlookBusy()


def _page(holder: Holder, zone: str, step: str, outlook: OutlookBusy, status: int = 200, apology: str = "") -> Response:
    page = holder.run(show_booking, zone, outlook)
    days = [(day, list(starts)) for day, starts in groupby(page.starts, datetime.date)]
    return holder.page("booking", status, page=page, days=days, step=step, apology=apology, zone_name=zone_name)


router = APIRouter()
router.include_router(_pages)
