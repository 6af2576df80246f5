"""Starting and ending a browser's session."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from starlette.responses import HTMLResponse, RedirectResponse

from api.bodies import read_fields
from api.callers import keep_session, require_csrf_token, require_same_origin, runtime_of, session_secret, set_cookie
from api.web.drawing import render
from api.web.sign_in.page import FINISHED, current_caller, signed_out_page
from api.web.visit import Posted, SignedIn, local_path
from services.identity.dto import CredentialKind
from services.identity.service import (
    caller_by_email,
    issue_credential,
    redeem_sign_in,
    revoke_credential,
    revoke_credentials,
)
from services.kernel.access import ActorKind
from services.kernel.context import Caller

_PREVIEWER = re.compile(r"preview|bot[-/]|externalhit|whatsapp|ms-office", re.IGNORECASE)

router = APIRouter()
demo_router = APIRouter()


async def _visitors_fields(request: Request) -> dict[str, Any]:
    require_same_origin(request)
    fields = await read_fields(request)
    require_csrf_token(request, fields.get("_csrf"))
    return fields


VisitorsForm = Annotated[dict[str, Any], Depends(_visitors_fields)]
"""A form from one of our own pages, sent by someone who need not be signed in."""


@router.get("/sign-in")
def signed_out(request: Request, back: str = "") -> Response:
    return signed_out_page(request, back=local_path(back))


@router.get("/sign-in/{secret}")
def sign_in(request: Request, secret: str) -> Response:
    # Neither a link checker nor a chat's preview of the link must use it up.
    if request.method == "HEAD" or _PREVIEWER.search(request.headers.get("user-agent", "")):
        return Response()
    return enter(request, redeem_sign_in(runtime_of(request), secret))


@router.get(FINISHED)
def finished(visit: SignedIn) -> Response:
    """Ends a sign-in for which the widget's pop-up is waiting."""
    return HTMLResponse(render("signed_in.html", actor=visit.caller.actor))


@router.post("/sign-out")
def sign_out(visit: SignedIn, _: Posted) -> Response:
    _end_session(visit.request, visit.caller)
    response = RedirectResponse("/sign-in", 303, {"Clear-Site-Data": '"storage"'})
    set_cookie(visit.request, response, "session", "", seconds=0)
    return response


@demo_router.post("/demo/switch")
def switch(request: Request, fields: VisitorsForm) -> Response:
    """Lets a visitor be any of the sample staff."""
    person = caller_by_email(runtime_of(request), str(fields.get("email")))
    secret = issue_credential(person.acting_as(ActorKind.SYSTEM), CredentialKind.SESSION)
    return enter(request, secret, local_path(fields.get("_back")))


def enter(request: Request, secret: str, path: str = "") -> Response:
    if earlier := current_caller(request):
        _end_session(request, earlier)
    response = RedirectResponse(path or "/", 303)
    keep_session(request, response, secret)
    return response


def _end_session(request: Request, caller: Caller) -> None:
    """A widget that this session signed in must not outlive it on a shared computer."""
    revoke_credential(caller, session_secret(request))
    revoke_credentials(caller, [CredentialKind.WIDGET])
