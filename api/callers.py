"""Who is calling: the bearer of a token, or a browser with a session cookie."""

import hmac
import ipaddress
from collections.abc import Collection

from starlette.requests import Request
from starlette.responses import Response

from api.guard import is_https
from services.identity.dto import CredentialKind
from services.identity.service import LIFETIMES, authenticate
from services.kernel.context import Caller, Runtime
from services.kernel.errors import Forbidden, Unauthenticated

API_TOKENS = (CredentialKind.PERSONAL, CredentialKind.AGENT)


def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


def token_caller(request: Request, kinds: Collection[CredentialKind] = API_TOKENS) -> Caller:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated("Send `Authorization: Bearer TOKEN`. `talentflow token EMAIL` prints one.")
    return authenticate(runtime_of(request), secret.strip(), kinds)


def session_caller(request: Request) -> Caller:
    """A POST must also pass `require_same_origin` and `require_csrf_token`."""
    try:
        return authenticate(runtime_of(request), session_secret(request), [CredentialKind.SESSION])
    except Unauthenticated:
        raise Unauthenticated("Your session has ended." if session_secret(request) else "Sign in first.") from None


def network_of(request: Request) -> str:
    """For limiting visitors. With IPv6, one subscriber has a whole /64 to choose from."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def session_secret(request: Request) -> str:
    return request.cookies.get(cookie_name(request, "session"), "")


def keep_session(request: Request, response: Response, secret: str) -> None:
    set_cookie(request, response, "session", secret, int(LIFETIMES[CredentialKind.SESSION].total_seconds()))


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # Lax, so that a link from Teams or an e-mail arrives signed in. No GET changes a record.
    response.set_cookie(
        cookie_name(request, name), value, seconds, secure=is_https(request), httponly=True, samesite="lax"
    )


def cookie_name(request: Request, name: str) -> str:
    """The prefix stops a sibling subdomain from setting it."""
    return f"{'__Host-' if is_https(request) else ''}talentflow_{name}"


def signature(request: Request, message: str) -> str:
    """Only this browser's session can make it, so no process needs a key of its own."""
    return hmac.new(session_secret(request).encode(), message.encode(), "sha256").hexdigest()


def is_signed(request: Request, message: str, claimed: object) -> bool:
    return hmac.compare_digest(signature(request, message).encode(), str(claimed).encode())


def require_csrf_token(request: Request, csrf_token: object) -> None:
    if not is_signed(request, "csrf", csrf_token):
        raise Forbidden("That form is from an earlier sign-in, so nothing was done. Reload the page and try again.")


def require_same_origin(request: Request) -> None:
    own = (runtime_of(request).settings.base_url, f"{request.scope['scheme']}://{request.headers.get('host')}")
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site not in ("same-origin", "none") if site else origin not in (None, *own):
        raise Forbidden("That request came from another site, so nothing was done.")
