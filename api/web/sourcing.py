"""The Sources page and its posters for staff; the agency's portal and the forms for outsiders."""

from io import BytesIO
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Depends, Request, Response
from starlette.responses import RedirectResponse

from api.bodies import read_fields
from api.callers import network_of, runtime_of
from api.web.drawing import url
from api.web.outside import Fields, Holder, Holding, candidate_router, outside_page
from api.web.records import PAGE_SIZE, Offset
from api.web.visit import SignedIn, Visit
from intents.catalogue.sourcing import KINDS, SOURCES_PAGE, link_state, poster_page, precedence
from intents.forms import validate
from services.kernel.errors import Invalid, NotFound, RateLimited
from services.sourcing.dto import (
    GENERAL_INTEREST,
    PROGRESS,
    Entrant,
    FormView,
    OneAgency,
    PublicForm,
    Sources,
    form_path,
)
from services.sourcing.service import FormClosed, demo_portal, send_form, submit_for_agency, view_form, view_portal

_UNREADABLE = {
    "email": "That e-mail address does not look right.",
    "referrer_email": "Your own e-mail address does not look right.",
    "phone": "That phone number does not look right. Use digits, with the country code if you know it.",
}

router = APIRouter()
portal = candidate_router("agency")
forms = candidate_router("form")


@router.get(SOURCES_PAGE)
def sources(visit: SignedIn, name: str = "", offset: Offset = 0) -> Response:
    found = visit.read(Sources, "source.list", name=name.strip(), show="referrals", limit=PAGE_SIZE, offset=offset)
    words = {"kinds": KINDS, "link_state": link_state, "precedence": precedence, "poster_page": poster_page}
    return visit.page("sources", found=found, name=name.strip(), size=PAGE_SIZE, **words)


@router.get(SOURCES_PAGE + "/poster/{key}")
def poster(visit: SignedIn, key: str) -> Response:
    return visit.page("poster", form=_open_form(visit, key), path=form_path(key))


@router.get(SOURCES_PAGE + "/poster/{key}/qr.svg")
def qr_code(visit: SignedIn, key: str) -> Response:
    drawn = BytesIO()
    segno.make_qr(_open_form(visit, key).url, error="q").save(drawn, kind="svg", scale=10, light="#fff")
    return Response(drawn.getvalue(), media_type="image/svg+xml")


@router.get(SOURCES_PAGE + "/portal")
def open_portal_in_the_demo(visit: SignedIn, agency: str) -> Response:
    with visit.caller.transaction("agency.demo") as ctx:
        return RedirectResponse(demo_portal(ctx, validate(OneAgency, {"agency": agency}).agency), 303)


@portal.get("")
def show_portal(holder: Holding, offset: Offset = 0, sent: str = "") -> Response:
    return _portal(holder, {}, None, offset, sent)


@portal.post("")
def submit(holder: Holding, fields: Fields) -> Response:
    try:
        is_repeat = holder.run(submit_for_agency, _entrant(fields))
    except Invalid as problem:
        return _portal(holder, fields, problem)
    return holder.back(sent="again" if is_repeat else "new")


def _form(request: Request, token: str) -> PublicForm | None:
    try:
        return view_form(runtime_of(request), token, network_of(request))
    except FormClosed:
        return None


Form = Annotated[PublicForm | None, Depends(_form)]


async def _typed(request: Request, form: Form) -> dict[str, Any]:
    """Nothing is read for a form that is closed."""
    return await read_fields(request) if form else {}


@forms.get("")
def show_form(request: Request, token: str, form: Form, sent: str = "") -> Response:
    return _form_page(request, token, form, {}, None, is_sent=bool(sent))


@forms.post("")
def receive_form(
    request: Request, token: str, form: Form, fields: Annotated[dict[str, Any], Depends(_typed)]
) -> Response:
    """The page that follows is the same for everyone and names nobody, as the next person may see it."""
    try:
        if form:
            send_form(runtime_of(request), token, network_of(request), _entrant(fields))
            return RedirectResponse(url(form_path(token), sent=1, **_kiosk(request)), 303)
    except FormClosed:
        form = None
    except (Invalid, RateLimited) as problem:
        return _form_page(request, token, form, fields, problem)
    return _form_page(request, token, form, {}, None)


def _open_form(visit: Visit, key: str) -> FormView:
    for form in visit.read(Sources, "source.list").forms:
        if form.key == key and not form.is_closed:
            return form
    raise NotFound("There is no such open form.")


def _entrant(fields: dict[str, Any]) -> Entrant:
    given = {name: fields[name] for name in Entrant.model_fields if name in fields}
    try:
        return validate(
            Entrant, {name: each for name, each in given.items() if not isinstance(each, str) or each.strip()}
        )
    except Invalid as problem:
        raise Invalid(problem.field, _UNREADABLE.get(problem.field, str(problem))) from None


def _portal(
    holder: Holder, typed: dict[str, Any], problem: Invalid | None, offset: int = 0, sent: str = ""
) -> Response:
    found = holder.run(view_portal, offset, PAGE_SIZE)
    values = {"typed": typed, "problem": problem, "sent": sent, "size": PAGE_SIZE, "progress": PROGRESS}
    return holder.page("agency", problem.status if problem else 200, portal=found, **values)


def _form_page(
    request: Request,
    key: str,
    form: PublicForm | None,
    typed: dict[str, Any],
    problem: Invalid | RateLimited | None,
    *,
    is_sent: bool = False,
) -> Response:
    status = 404 if form is None else problem.status if problem else 200
    values = {"typed": typed, "problem": problem, "is_sent": is_sent, "general": GENERAL_INTEREST}
    kiosk = _kiosk(request)
    return outside_page(
        request, "source_form", status, form=form, here=url(form_path(key), **kiosk), kiosk=kiosk, **values
    )


def _kiosk(request: Request) -> dict[str, int]:
    return {"kiosk": 1} if request.query_params.get("kiosk") else {}


router.include_router(portal)
router.include_router(forms)
