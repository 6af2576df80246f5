"""The address that Teams posts activities to."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from assistant.service import Assistant
from services.kernel.context import Runtime


def teams_router(runtime: Runtime, assistant: Assistant) -> APIRouter:
    router = APIRouter()

    @router.post("/api/messages", include_in_schema=False)
    async def messages() -> JSONResponse:
        problem = {"type": "about:blank", "title": "Unauthorized", "status": 401, "detail": "Teams is not set up here."}
        return JSONResponse(problem, 401, media_type="application/problem+json")

    return router
