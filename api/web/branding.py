"""The company's colour and logo, for the pages that candidates see. Neither needs a sign-in."""

from fastapi import APIRouter, Request, Response

from api.callers import runtime_of
from services.administration.service import logo_of, shades_of
from services.identity.service import company
from services.kernel.errors import NotFound

router = APIRouter(prefix="/branding")

_KEPT_A_MINUTE = {"Cache-Control": "max-age=60"}


@router.get("/colours.css")
def colours(request: Request) -> Response:
    found, css = company(runtime_of(request)), ""
    if found and found.colour:
        on_light, on_dark = shades_of(found.colour)
        soft = f"color-mix(in srgb, {on_light} 8%, var(--surface))"
        text = f"light-dark({on_light}, {on_dark})"
        css = f":root {{ --accent: {text}; --accent-fill: {on_light}; --accent-soft: {soft}; }}"
    return Response(css, media_type="text/css", headers=_KEPT_A_MINUTE)


@router.get("/logo.png")
def logo(request: Request) -> Response:
    if not (png := logo_of(runtime_of(request))):
        raise NotFound("There is no logo.")
    return Response(png, media_type="image/png", headers=_KEPT_A_MINUTE)
