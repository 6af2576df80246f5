"""Signing in with Microsoft Entra ID."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from api.callers import cookie_name, network_of, runtime_of, set_cookie
from api.problems import problem_of
from api.web.sign_in.page import onward, signed_out_page
from api.web.sign_in.sessions import enter
from services.identity.dto import CredentialKind
from services.identity.service import (
    CALLBACK_PATH,
    Allowance,
    Attempt,
    Entra,
    admit,
    issue_credential,
    sign_in_settings,
)
from services.kernel.errors import NotFound, Refusal

_ATTEMPT_SECONDS = 15 * 60
# Short, so that someone whom Entra has disabled is out within the day. Coming back takes two clicks.
_SESSION = timedelta(hours=12)
# Each request makes us call Microsoft. A whole office may share one address.
_PER_CLIENT = Allowance("microsoft", 300, 2, "There have been too many sign-ins from your network. Wait a moment.")

router = APIRouter()


@router.get("/sign-in/microsoft")
def leave_for_microsoft(request: Request, back: str = "") -> Response:
    attempt, back = Attempt(), onward(back)
    try:
        response = RedirectResponse(_entra(request).authorization_url(attempt), 303)
    except Refusal as refusal:
        return signed_out_page(request, problem_of(refusal), back=back)
    set_cookie(request, response, "attempt", f"{attempt.secret}:{back}", _ATTEMPT_SECONDS)
    return response


@router.get(CALLBACK_PATH)
def return_from_microsoft(request: Request) -> Response:
    secret, _, wanted = request.cookies.get(cookie_name(request, "attempt"), "").partition(":")
    back = onward(wanted)
    try:
        caller = admit(runtime_of(request), _entra(request).account(Attempt(secret), request.query_params))
    except Refusal as refusal:
        return signed_out_page(request, problem_of(refusal), back=back)
    response = enter(request, issue_credential(caller, CredentialKind.SESSION, _SESSION), back)
    set_cookie(request, response, "attempt", "", seconds=0)
    return response


def _entra(request: Request) -> Entra:
    runtime, registration = runtime_of(request), sign_in_settings().entra
    if registration is None:
        raise NotFound("Sign-in with Microsoft is not set up.")
    _PER_CLIENT.take_for_visitor(runtime, network_of(request))
    return Entra(registration, runtime.settings.base_url)
