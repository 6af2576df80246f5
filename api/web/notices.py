"""A short reply, carried across a redirect in a signed cookie and shown once at the top of the next page."""

import base64

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from api.callers import cookie_name, is_signed, set_cookie, signature
from intents.blocks import Block

_MAX_COOKIE_BYTES = 3000
_BLOCKS = TypeAdapter(list[Block])


def redirect_with(request: Request, path: str, blocks: list[Block]) -> Response | None:
    """None if a cookie cannot hold them."""
    packed = base64.urlsafe_b64encode(_BLOCKS.dump_json(blocks)).decode()
    if len(packed) > _MAX_COOKIE_BYTES:
        return None
    response = RedirectResponse(path, 303)
    set_cookie(request, response, "notice", f"{packed}.{signature(request, f'notice {packed}')}", seconds=30)
    return response


def waiting(request: Request) -> list[Block]:
    packed, _, claimed = request.cookies.get(cookie_name(request, "notice"), "").partition(".")
    is_ours = packed and is_signed(request, f"notice {packed}", claimed)
    return _BLOCKS.validate_json(base64.urlsafe_b64decode(packed)) if is_ours else []


def clear(request: Request, response: Response) -> None:
    if cookie_name(request, "notice") in request.cookies:
        set_cookie(request, response, "notice", "", seconds=0)
