"""Any intent without the chat: its form, its answer and its confirmation."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse

from api.bodies import parse_object
from api.web import job_form, notices, uploads
from api.web.drawing import url
from api.web.pickers import with_names_read, with_pickers
from api.web.visit import Posted, SignedIn, Visit, local_path
from intents import confirmations, dispatcher
from intents.blocks import Block, Form, Link, Table
from intents.catalogue.triage import TRIAGE, triage_page
from intents.forms import OWN_PAGES, filled_form, form_for, read_form
from intents.links import INBOX, confirmation_page
from intents.registry import INTENTS, Intent, Read
from intents.reply import Reply
from services.kernel.errors import NotFound

_WAIT_FOR_READING_SECONDS = 8

router = APIRouter()
router.include_router(job_form.router)


@router.get("/forms/{name}")
def show_form(visit: SignedIn, name: str) -> Response:
    """The query string fills it in."""
    intent, query = intent_named(name), visit.request.query_params
    visit.require(intent.name)
    given = read_form(intent, query)
    if name in OWN_PAGES and (path := OWN_PAGES[name](given)):
        return RedirectResponse(path, 303)
    blocks = with_pickers(visit, [filled_form(visit.caller, intent, given)])
    return visit.page("form", intent=intent, blocks=blocks, back=local_path(query.get("_back")))


@router.post("/forms/{name}")
async def send_form(visit: SignedIn, name: str, fields: Posted) -> Response:
    intent, back = intent_named(name), local_path(fields.get("_back"))
    arguments, was_typed = arguments_of(intent, fields), bool(read_form(intent, fields))
    reply = await run_in_threadpool(_run, visit, intent, arguments)
    if reply.confirmation:
        page = confirmation_page(reply.confirmation.id)
        return RedirectResponse(url(page, _back=back, typed="1" if was_typed else None), 303)
    is_only_opened = reply.outcome == "needs_input" and not was_typed
    if is_only_opened and name in OWN_PAGES and (path := OWN_PAGES[name](arguments)):
        return RedirectResponse(path, 303)
    await _wait_for_reading(visit, reply)
    return await run_in_threadpool(_back_or_page, visit, reply, back)


@router.get("/answers/{name}")
def answer(visit: SignedIn, name: str) -> Response:
    """Only a Read has an address."""
    intent = intent_named(name)
    if not isinstance(intent, Read):
        raise NotFound(f"{name} changes something, so it has a form but no address.")
    arguments = arguments_of(intent, visit.request.query_params)
    if name == TRIAGE:
        return RedirectResponse(triage_page(arguments), 303)
    return _page(visit, _run(visit, intent, arguments), "")


@router.get("/confirmations/{id}")
def review(visit: SignedIn, id: str) -> Response:
    query = visit.request.query_params
    return _page(visit, confirmations.review(visit.caller, id), local_path(query.get("_back")), "typed" in query)


@router.post("/confirmations/{id}/confirm")
def confirm(visit: SignedIn, id: str, fields: Posted) -> Response:
    return _back_or_page(visit, confirmations.confirm(visit.caller, id), local_path(fields.get("_back")))


@router.post("/confirmations/{id}/cancel")
def cancel(visit: SignedIn, id: str, fields: Posted) -> Response:
    return _back_or_page(visit, confirmations.cancel(visit.caller, id), local_path(fields.get("_back")))


def intent_named(name: str) -> Intent[Any]:
    if name not in INTENTS:
        raise NotFound(f"There is no intent called {name!r}.")
    return INTENTS[name]


def arguments_of(intent: Intent[Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """A button is a form with nothing to type."""
    return parse_object(fields.get("_carried", "")) | read_form(intent, fields)


def _run(visit: Visit, intent: Intent[Any], arguments: dict[str, Any]) -> Reply:
    read = with_names_read(visit, intent, arguments)
    return read if isinstance(read, Reply) else dispatcher.run(visit.caller, intent.name, read)


async def _wait_for_reading(visit: Visit, reply: Reply) -> None:
    async for _ in uploads.follow(visit.caller, reply, _WAIT_FOR_READING_SECONDS):
        pass
    if uploads.being_read(reply):
        reply.blocks.append(Link(label="Follow the rest in the inbox", path=url(INBOX, show="all")))


def _back_or_page(visit: Visit, reply: Reply, back: str) -> Response:
    is_over = reply.outcome in ("done", "answered")
    is_brief = not any(isinstance(block, Table) and len(block.rows) > 3 for block in reply.blocks)
    returning = notices.redirect_with(visit.request, back, reply.blocks) if back and is_over and is_brief else None
    return returning or _page(visit, reply, back)


def _page(visit: Visit, reply: Reply, back: str, was_typed: bool = False) -> Response:
    intent = INTENTS.get(reply.intent or "")
    # In the chat, someone who is turned down or wants none of the options types again. Here they need the form.
    lacks_form = reply.status in (404, 409, 422) and not any(isinstance(block, Form) for block in reply.blocks)
    forms: list[Block] = [form_for(intent, reply.arguments)] if intent and lacks_form else []
    if intent and was_typed and reply.confirmation and not (intent.current or "files" in reply.arguments):
        forms = [filled_form(visit.caller, intent, confirmations.as_asked(reply.arguments))]
    with_pickers(visit, [*reply.blocks, *forms])
    return visit.page("reply", reply.status, intent=intent, reply=reply, forms=forms, back=back)
