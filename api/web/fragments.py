"""Parts of a page, for its script to put in place."""

from functools import partial
from typing import Any

from starlette.responses import HTMLResponse

from api.callers import signature
from api.web.drawing import render
from api.web.visit import Visit
from intents.scored import Provenance
from intents.wording import Viewer


def wants_fragment(visit: Visit) -> bool:
    return "x-fragment" in visit.request.headers


def fragment(visit: Visit, template: str, /, **values: Any) -> HTMLResponse:
    viewer = Viewer(visit.caller.actor)
    around = {
        "viewer": viewer,
        "provenance_of": partial(Provenance, viewer=viewer),
        "may": visit.may,
        "csrf": signature(visit.request, "csrf"),
        "back": "",
    }
    return HTMLResponse(render(f"{template}.html", **around | values))
