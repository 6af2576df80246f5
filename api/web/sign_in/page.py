"""The page that offers whichever ways in are set up."""

from contextlib import suppress
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from api.callers import runtime_of, session_caller, session_secret, signature
from api.problems import Problem
from api.web.drawing import render, url
from api.web.visit import address_of, local_path, sample_staff
from services.identity.service import sign_in_settings
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.errors import Unauthenticated
from services.mail.service import can_send_mail

_POP_UP = "/widget/sign-in"
FINISHED = "/signed-in"


def signed_out_page(
    request: Request, problem: Problem | None = None, *, back: str = "", mailed_to: str | None = None
) -> Response:
    is_signing_in = request.scope["path"].startswith("/sign-in")
    back = back if is_signing_in else address_of(request)
    # Microsoft's pages can cut a pop-up off from its opener, so the widget's waits while another window signs in.
    is_pop_up = back == _POP_UP
    microsoft = url(f"{runtime_of(request).settings.base_url}/sign-in/microsoft", back=onward(back))
    values = {
        "reason": problem.detail if problem and (is_signing_in or session_secret(request)) else None,
        "current": current_caller(request) if is_signing_in else None,
        "csrf": signature(request, "csrf"),
        "back": back,
        "is_pop_up": is_pop_up,
        "microsoft": microsoft if sign_in_settings().entra else None,
        "offers_mail": offers_mail(request),
        "mailed_to": mailed_to,
        "sample_staff": sample_staff(request),
    }
    status = problem.status if problem else 200
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return HTMLResponse(render("signed_out.html", **values), status, headers)


def onward(back: object) -> str:
    """Where a sign-in ends. Never another sign-in link, which would swap the person for whoever made it."""
    path = local_path(back)
    return FINISHED if path == _POP_UP else "" if "/sign-in" in unquote(path) else path


def offers_mail(request: Request) -> bool:
    if not sign_in_settings().by_mail:
        return False
    with Caller(runtime_of(request), SYSTEM).transaction("sign_in.offer") as ctx:
        return can_send_mail(ctx)


def current_caller(request: Request) -> Caller | None:
    with suppress(Unauthenticated):
        return session_caller(request)
    return None
