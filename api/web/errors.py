"""A browser gets a page where a program gets a problem document."""

from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from api.callers import session_caller
from api.problems import problem_of, problem_response
from api.web.drawing import render
from api.web.sign_in import signed_out_page
from api.web.visit import Visit
from services.kernel.errors import Refusal


def explain(request: Request, error: Exception) -> Response:
    if "text/html" not in request.headers.get("accept", "") or request.scope["path"].startswith("/api/"):
        return problem_response(request, error)
    problem = problem_of(error)
    with suppress(Refusal, SQLAlchemyError):
        if problem.status == 401:
            return signed_out_page(request, problem)
        # With the navigation around it, where someone is signed in and the server is well.
        if problem.status < 500 and "route" in request.scope:
            return Visit(request, session_caller(request)).page("problem", problem.status, problem=problem, back="")
    return HTMLResponse(render("problem.html", problem=problem), problem.status)
