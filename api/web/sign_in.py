import re
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from starlette.responses import HTMLResponse, RedirectResponse

from api.bodies import read_fields
from api.callers import (
    keep_session,
    require_csrf_token,
    require_same_origin,
    runtime_of,
    session_caller,
    session_secret,
    set_cookie,
    signature,
)
from api.problems import Problem
from api.web.drawing import render
from api.web.visit import Posted, SignedIn, address_of, local_path, sample_staff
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
from services.kernel.errors import Unauthenticated

_PREVIEWER = re.compile(r"preview|bot[-/]|externalhit|whatsapp|ms-office", re.IGNORECASE)

router = APIRouter()
demo_router = APIRouter()


@router.get("/sign-in")
def signed_out(request: Request) -> Response:
    return signed_out_page(request)


@router.get("/sign-in/{secret}")
def sign_in(request: Request, secret: str) -> Response:
    # Neither a link checker nor a chat's preview of the link must use it up.
    if request.method == "HEAD" or _PREVIEWER.search(request.headers.get("user-agent", "")):
        return Response()
    return _enter(request, redeem_sign_in(runtime_of(request), secret), "/")


@router.post("/sign-out")
def sign_out(visit: SignedIn, _: Posted) -> Response:
    _end_session(visit.request, visit.caller)
    response = RedirectResponse("/sign-in", 303, {"Clear-Site-Data": '"storage"'})
    set_cookie(visit.request, response, "session", "", seconds=0)
    return response


@demo_router.post("/demo/switch", dependencies=[Depends(require_same_origin)])
def switch(request: Request, fields: Annotated[dict[str, Any], Depends(read_fields)]) -> Response:
    """Lets a visitor be any of the sample staff."""
    require_csrf_token(request, fields.get("_csrf"))
    person = caller_by_email(runtime_of(request), str(fields.get("email")))
    secret = issue_credential(person.acting_as(ActorKind.SYSTEM), CredentialKind.SESSION)
    return _enter(request, secret, local_path(fields.get("_back")) or "/")


def signed_out_page(request: Request, problem: Problem | None = None) -> Response:
    is_link = request.scope["path"].startswith("/sign-in")
    values = {
        "reason": problem.detail if problem and (is_link or session_secret(request)) else None,
        "current": _current_caller(request) if is_link else None,
        "csrf": signature(request, "csrf"),
        "back": "" if is_link else address_of(request),
        "sample_staff": sample_staff(request),
    }
    status, headers = (401, {"WWW-Authenticate": "Bearer"}) if problem else (200, None)
    return HTMLResponse(render("signed_out.html", **values), status, headers)


def _enter(request: Request, secret: str, path: str) -> Response:
    if earlier := _current_caller(request):
        _end_session(request, earlier)
    response = RedirectResponse(path, 303)
    keep_session(request, response, secret)
    return response


def _current_caller(request: Request) -> Caller | None:
    with suppress(Unauthenticated):
        return session_caller(request)
    return None


def _end_session(request: Request, caller: Caller) -> None:
    """A widget that this session signed in must not outlive it on a shared computer."""
    revoke_credential(caller, session_secret(request))
    revoke_credentials(caller, [CredentialKind.WIDGET])
