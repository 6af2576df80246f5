"""Where people make tokens for outside agents. It is a page, because a reply would leave the secret in a chat."""

from fastapi import APIRouter, Response

from api.web.visit import Posted, SignedIn, Visit
from services.identity.service import issue_agent_token

router = APIRouter()


@router.get("/agents")
def explain(visit: SignedIn) -> Response:
    return _page(visit, token=None)


@router.post("/agents")
def make_token(visit: SignedIn, _: Posted) -> Response:
    return _page(visit, issue_agent_token(visit.caller))


def _page(visit: Visit, token: str | None) -> Response:
    return visit.page("agents", address=f"{visit.caller.runtime.settings.base_url}/mcp", token=token, back="/agents")
