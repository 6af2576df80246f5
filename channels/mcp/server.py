"""The /mcp endpoint: who is calling. The protocol itself is in `protocol`."""

from http import HTTPStatus
from importlib import import_module

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from services.identity.dto import CredentialKind
from services.identity.service import authenticate
from services.kernel.context import Caller, Runtime
from services.kernel.errors import Forbidden, Refusal, Unauthenticated

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def mcp_router(runtime: Runtime) -> APIRouter:
    router = APIRouter()
    router.add_route("/mcp", _Endpoint(runtime), methods=["GET", "POST", "DELETE"], include_in_schema=False)  # type: ignore[arg-type]
    return router


class _Endpoint:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            caller = await run_in_threadpool(self._caller, Request(scope))
        except Refusal as refusal:
            await _problem(refusal)(scope, receive, send)
            return
        # The library takes over a second to import, which neither start-up nor other requests should wait for.
        protocol = await run_in_threadpool(import_module, "channels.mcp.protocol")
        await protocol.serve(caller, scope, receive, send)

    def _caller(self, request: Request) -> Caller:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        try:
            caller = authenticate(
                self._runtime, secret.strip() if scheme.lower() == "bearer" else "", [CredentialKind.AGENT]
            )
        except Unauthenticated:
            raise Unauthenticated("/mcp needs a live agent token, as `Authorization: Bearer TOKEN`.") from None
        if request.headers.get("origin") not in (None, self._runtime.settings.base_url):
            raise Forbidden("/mcp cannot be called from another site's page.")
        return caller


def _problem(refusal: Refusal) -> JSONResponse:
    status = refusal.status
    problem = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": str(refusal)}
    return JSONResponse(problem, status, _HEADERS.get(status), "application/problem+json")
