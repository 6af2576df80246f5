"""The assistant in a browser, on its own page and in the widget's frame. Replies go out as drawn HTML."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse

from api.bodies import read_fields, turn_of
from api.callers import require_csrf_token, require_same_origin, runtime_of, session_caller, token_caller
from api.guard import content_policy, is_on_loopback
from api.streaming import Events, event, stream_turn
from api.web import uploads
from api.web.drawing import render
from api.web.forms import arguments_of, intent_named
from api.web.pickers import with_pickers
from api.web.visit import Posted, SignedIn, Visit
from api.web.welcome import welcome_for
from assistant.turn import Turn
from intents.blocks import Block
from intents.reply import Reply
from services.identity.dto import CredentialKind
from services.identity.service import issue_credential
from services.kernel.settings import Origin

TURNS = "/assistant/turns"
_FOLLOW_UPLOADS_SECONDS = 300
_ORIGIN = TypeAdapter(Origin)

router = APIRouter()


def _in_widget_or_page(request: Request) -> Visit:
    if "authorization" in request.headers:
        return Visit(request, token_caller(request, [CredentialKind.WIDGET]))
    visit = Visit(request, session_caller(request))
    require_same_origin(request)
    require_csrf_token(request, request.headers.get("x-csrf-token"))
    return visit


Chatting = Annotated[Visit, Depends(_in_widget_or_page)]


@router.get("/")
def assistant_page(visit: SignedIn) -> Response:
    return visit.page("assistant", welcome=welcome_for(visit), back="")


@router.post(TURNS)
async def take_turn(visit: Chatting) -> Response:
    async def draw(reply: Reply) -> Events:
        html = await run_in_threadpool(_fragment, visit, reply.blocks)
        about = reply.model_dump(include={"conversation", "intent", "outcome"})
        yield event("reply", about | {"html": html, "is_reading": bool(uploads.being_read(reply))})
        async for index in uploads.follow(visit.caller, reply, _FOLLOW_UPLOADS_SECONDS):
            html = await run_in_threadpool(_fragment, visit, [reply.blocks[index]])
            yield event("update", {"index": index, "html": html, "is_reading": bool(uploads.being_read(reply))})

    turn = await run_in_threadpool(_turn, await read_fields(visit.request))
    return stream_turn(visit.request, visit.caller, turn, draw)


@router.get("/widget/frame")
def frame(request: Request, host: str = "") -> Response:
    """Holds nothing personal until its script has a token."""
    allowed = list(runtime_of(request).settings.widget_origins)
    if request.app.state.is_demo and is_on_loopback(host):
        with suppress(ValidationError):
            allowed.append(_ORIGIN.validate_python(host))
    return HTMLResponse(render("frame.html"), headers=content_policy(*allowed))


@router.get("/widget/welcome")
def welcome(visit: Chatting) -> dict[str, object]:
    actor = visit.caller.actor
    return {
        "html": render("welcome.html", actor=actor, may=visit.may, welcome=welcome_for(visit), csrf="", back=""),
        "email": actor.email,
        "may_upload": visit.may("intake.upload") or visit.may("referral.submit"),
    }


@router.get("/widget/sign-in")
def pop_up(visit: SignedIn) -> Response:
    """A window of our own, where the session cookie is first-party."""
    return visit.page("pop_up")


@router.post("/widget/token")
def widget_token(visit: SignedIn, _: Posted) -> dict[str, object]:
    return {"token": issue_credential(visit.caller, CredentialKind.WIDGET)}


def _turn(fields: dict[str, Any]) -> Turn:
    """A form's own fields are the intent's arguments, so the turn's begin with an underscore."""
    values = {
        name: fields[f"_{name}"] for name in ("text", "conversation", "confirm", "cancel") if fields.get(f"_{name}")
    }
    values["context"] = {name: fields.get(f"_{name}") or None for name in ("candidate", "job")}
    values["files"] = fields.pop("files", [])
    if name := fields.get("_intent"):
        intent = intent_named(name)
        values["action"] = {"label": intent.title, "intent": name, "arguments": arguments_of(intent, fields)}
    return turn_of(values)


def _fragment(visit: Visit, blocks: list[Block]) -> str:
    return render("fragment.html", blocks=with_pickers(visit, blocks), csrf="", back="")
