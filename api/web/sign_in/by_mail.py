"""Signing in with a link that the person asks to have mailed."""

from contextlib import suppress

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.responses import HTMLResponse

from api.callers import network_of, runtime_of, signature
from api.problems import problem_of
from api.web.drawing import render, url
from api.web.sign_in.page import offers_mail, onward, signed_out_page
from api.web.sign_in.sessions import VisitorsForm, enter
from api.web.visit import local_path
from services.identity.dto import CredentialKind
from services.identity.service import (
    LIFETIMES,
    Allowance,
    add_credential,
    caller_by_email,
    holder_of_link,
    redeem_sign_in,
    sign_in_settings,
)
from services.kernel.access import ActorKind
from services.kernel.context import Runtime
from services.kernel.dto import Email
from services.kernel.errors import Forbidden, Invalid, Refusal, Unauthenticated
from services.mail.dto import SECRET
from services.mail.service import mail_staff

_LINK = CredentialKind.MAILED_LINK
_ADDRESS = TypeAdapter(Email)
_OFF = "Sign-in links are not sent by mail here."
_PER_CLIENT = Allowance("mail client", 30, 1 / 20, "Your network has asked for too many links. Wait a minute.")
# A link outlives the wait, so using up someone's allowance cannot lock them out.
_PER_ADDRESS = Allowance(
    "mail address", 3, 1 / 600, "Several links were asked for that address. Use the latest, or wait ten minutes."
)
_MAIL = f"""Open this link to sign in to TalentFlow:

{SECRET}

It works once, within 15 minutes. Do not forward it: whoever has it can sign in as you.

If you did not ask for it, you need do nothing.
"""

router = APIRouter()


@router.post("/sign-in/mail")
def ask_for_link(request: Request, fields: VisitorsForm, afterwards: BackgroundTasks) -> Response:
    """The address is looked up only after the answer has gone, so not even its timing says who is on the staff."""
    runtime, back = runtime_of(request), local_path(fields.get("_back"))
    try:
        if not offers_mail(request):
            raise Forbidden(_OFF)
        address = _address_in(str(fields.get("email", "")))
        _PER_CLIENT.take_for_visitor(runtime, network_of(request))
        _PER_ADDRESS.take_for_visitor(runtime, address)
    except Refusal as refusal:
        return signed_out_page(request, problem_of(refusal), back=back)
    afterwards.add_task(_mail_link, runtime, address, onward(back))
    return signed_out_page(request, back=back, mailed_to=address)


@router.get("/sign-in/link")
def open_link(request: Request, token: str = "", back: str = "") -> Response:
    """Mail scanners open every link, so only the button on this page uses it up."""
    _require_mailed_links()
    holder = holder_of_link(runtime_of(request), token, _LINK).actor
    values = {"email": holder.email, "token": token, "back": onward(back), "csrf": signature(request, "csrf")}
    return HTMLResponse(render("mailed_link.html", **values))


@router.post("/sign-in/link")
def use_link(request: Request, fields: VisitorsForm) -> Response:
    _require_mailed_links()
    session = redeem_sign_in(runtime_of(request), str(fields.get("token")), _LINK)
    return enter(request, session, onward(fields.get("_back")))


def _address_in(typed: str) -> str:
    try:
        return _ADDRESS.validate_python(typed.strip().lower())
    except ValidationError:
        raise Invalid("email", "That is not an e-mail address.") from None


def _mail_link(runtime: Runtime, address: str, back: str) -> None:
    with suppress(Unauthenticated):
        # The trail must not say that they asked: anyone can type their address.
        person = caller_by_email(runtime, address).acting_as(ActorKind.SYSTEM)
        with person.transaction(f"credential.issue.{_LINK}") as ctx:
            assert ctx.actor.user_id
            link = url(f"{runtime.settings.base_url}/sign-in/link", token=add_credential(ctx, _LINK), back=back)
            mail_staff(ctx, ctx.actor.user_id, "Sign in to TalentFlow", _MAIL, secret=link, lifetime=LIFETIMES[_LINK])


def _require_mailed_links() -> None:
    if not sign_in_settings().by_mail:
        raise Unauthenticated(_OFF)
