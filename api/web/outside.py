"""Pages that a candidate opens by a private link. They have no session, and show nothing of the staff's."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import APIRouter, Depends, Request
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import HTMLResponse, RedirectResponse, Response

from api.bodies import read_fields
from api.callers import network_of, runtime_of
from api.problems import problem_of
from api.web.drawing import render, url
from services.candidate_access.dto import PAGES, Link, LinkGone, Scope
from services.candidate_access.service import admit_holder, as_holder
from services.identity.service import company
from services.kernel.context import Caller, Context

Args = ParamSpec("Args")
Out = TypeVar("Out")


def candidate_router(scope: Scope) -> APIRouter:
    return APIRouter(prefix=f"{PAGES}/{scope}/{{token}}", route_class=CalmRoute)


def outside_page(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    found = company(runtime_of(request))
    around = {"company": found.name if found else "", "has_logo": bool(found and found.has_logo)}
    return HTMLResponse(render(f"outside/{template}.html", **around | values), status_code)


@dataclass(frozen=True)
class Holder:
    request: Request
    caller: Caller
    link: Link

    def run(
        self, function: Callable[Concatenate[Context, Link, Args], Out], *args: Args.args, **named: Args.kwargs
    ) -> Out:
        """In one transaction, which for a GET cannot write: mail scanners follow links."""
        with as_holder(self.caller, self.link, function.__name__, changes=_changes(self.request)) as ctx:
            return function(ctx, self.link, *args, **named)

    def page(self, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
        return outside_page(self.request, template, status_code, here=_here(self.request), **values)

    def back(self, **query: object) -> Response:
        return RedirectResponse(url(_here(self.request), **query), 303)


def _holder(request: Request, token: str) -> Holder:
    scope = request.scope["path"].split("/")[2]
    admitted = admit_holder(runtime_of(request), scope, token, network_of(request), changes=_changes(request))
    return Holder(request, *admitted)


Holding = Annotated[Holder, Depends(_holder)]


async def _fields(holder: Holding) -> dict[str, Any]:
    """Another site cannot forge one, as it would need the token."""
    return await read_fields(holder.request)


Fields = Annotated[dict[str, Any], Depends(_fields)]


class CalmRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_calmly(request: Request) -> Response:
            try:
                return await handle(request)
            except ClientDisconnect:
                raise
            except Exception as error:
                return await run_in_threadpool(_explain, request, error)

        return handle_calmly


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, LinkGone):
        return outside_page(request, "gone", 404)
    problem = problem_of(error)
    detail = problem.detail if problem.status < 500 else "Something went wrong on our side. Please try again shortly."
    return outside_page(request, "problem", problem.status, detail=detail, here=_here(request))


def _here(request: Request) -> str:
    return "/".join(request.scope["path"].split("/")[:4])


def _changes(request: Request) -> bool:
    return request.method not in ("GET", "HEAD")
