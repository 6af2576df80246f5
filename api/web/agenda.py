"""The Today page."""

from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Response

import assistant.typed_times  # noqa: F401  (lets forms and programs give a time in words)
from api.streaming import assistant_of
from api.web import notices
from api.web.visit import Posted, SignedIn
from assistant.turn import Turn
from intents.agenda_lines import HEADINGS, as_a_task, put_off, row_of, suggestion_row
from intents.catalogue.agenda import PAGE, headline, more_buttons
from intents.registry import INTENTS
from intents.wording import Viewer
from services.worklist.dto import Agenda

_LONGEST_TASK = 2_000

router = APIRouter()


@router.get(PAGE)
def today(visit: SignedIn) -> Response:
    agenda, viewer = visit.read(Agenda, "me.agenda"), Viewer(visit.caller.actor)
    groups = [
        (urgency, HEADINGS[urgency], [(row_of(item, viewer), item.section, put_off(item)) for item in items])
        for urgency, items in groupby(agenda.items, lambda item: item.urgency)
    ]
    return visit.page(
        "today",
        day=f"{datetime.now(ZoneInfo(viewer.actor.time_zone)):%A %-d %B}",
        headline=headline(agenda),
        groups=groups,
        more=list(more_buttons(agenda)),
        suggestions=[(suggestion_row(each), as_a_task(each, "Add as a task")) for each in agenda.suggestions],
    )


@router.post(PAGE + "/tasks")
def add_task(visit: SignedIn, fields: Posted) -> Response:
    """The assistant reads the due time and the names. After the colon, nothing is a command."""
    words = str(fields.get("words", ""))[:_LONGEST_TASK]
    reply = assistant_of(visit.request).respond(visit.caller, Turn(text=f"create a task: {words}"))
    returning = notices.redirect_with(visit.request, PAGE, reply.blocks) if reply.outcome == "done" else None
    return returning or visit.page("reply", intent=INTENTS["task.create"], reply=reply, forms=[], back=PAGE)
