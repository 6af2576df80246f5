"""What a job's board sends: a drop, or an action on the cards that are ticked. Each runs an ordinary intent."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from api.web.forms import arguments_of, send_form
from api.web.fragments import fragment, wants_fragment
from api.web.records import Offset
from api.web.visit import Posted, SignedIn, Visit
from intents import dispatcher
from intents.blocks import Form
from intents.forms import form_for
from intents.links import job_page
from intents.registry import INTENTS
from services.application.dto import Applications, Pipeline, Pipelines, Transition
from services.kernel.errors import Conflict, NotFound

_INTENTS = ("application.move", "application.reject", "application.share")
_MORE_CARDS = 30

router = APIRouter()


@router.get("/jobs/{job}/cards")
def more_cards(visit: SignedIn, job: str, stage: str, offset: Offset = 0) -> Response:
    found = visit.read(Applications, "application.list", job=job, stage=stage, offset=offset, limit=_MORE_CARDS)
    pipeline = _pipeline(visit, job)
    return fragment(
        visit, "board/answer", reply=None, cards=found.applications, pipeline=pipeline, back=job_page(pipeline.job)
    )


@router.post("/jobs/{job}/board")
async def act(visit: SignedIn, job: str, fields: Posted) -> Response:
    name = fields.get("intent", "application.move")
    if name not in _INTENTS:
        raise NotFound("The board has no such action.")
    arguments = {"job": job} | (arguments_of(INTENTS[name], fields) | _selection(fields))
    if wants_fragment(visit):
        return await run_in_threadpool(_in_place, visit, job, name, arguments)
    return await send_form(visit, name, {"_carried": to_json(arguments).decode(), "_back": fields.get("_back")})


def _selection(fields: dict[str, Any]) -> dict[str, Any]:
    """A card's box is called `pick:` and its candidate's code, and a column's `all:` and its stage."""
    people, stages = (
        [name.removeprefix(mark) for name in fields if name.startswith(mark)] for mark in ("pick:", "all:")
    )
    if len(stages) + bool(people) > 1:
        raise Conflict("Tick either some cards or one whole stage.")
    if stages:
        return {"matching": {"stage": stages[0]}}
    return {"candidates": people} if len(people) > 1 else {"candidate": people[0]} if people else {}


def _in_place(visit: Visit, job: str, name: str, arguments: dict[str, Any]) -> Response:
    reply = dispatcher.run(visit.caller, name, arguments)
    if reply.asks_for == "reason":
        # Beside the company's reasons, a place for one's own words.
        [field] = [each for each in form_for(INTENTS[name], {}).fields if each.name == "reason"]
        field.label, field.help = "Or in your own words", None
        reply.blocks.append(Form(intent=name, title="Preview", fields=[field], carried=arguments))
    moved = reply.data.changes if isinstance(reply.data, Transition) and reply.outcome == "done" else []
    pipeline, cards = _pipeline(visit, job), [change.application for change in moved]
    return fragment(visit, "board/answer", reply=reply, cards=cards, pipeline=pipeline, back=job_page(pipeline.job))


def _pipeline(visit: Visit, job: str) -> Pipeline:
    return visit.read(Pipelines, "pipeline.show", job=job).pipelines[0]
