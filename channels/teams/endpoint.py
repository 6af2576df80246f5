"""The address that Teams posts activities to."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from assistant.service import Assistant
from channels.teams import notices
from channels.teams.activity import Activity
from channels.teams.settings import load_teams_settings
from services.kernel.context import Runtime
from services.kernel.errors import Unauthenticated

if TYPE_CHECKING:
    from channels.teams.bot import Bot
    from channels.teams.gate import Gate

# Teams gives up on a pressed button after as little as five seconds, and then sends it again.
ACKNOWLEDGE_WITHIN_SECONDS = 3.0


def teams_router(runtime: Runtime, assistant: Assistant) -> APIRouter:
    """The application around it limits the size of a body, and turns a refusal into a problem document."""
    gate = _gate(runtime, assistant)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if gate:
            await gate.http.aclose()

    router = APIRouter(lifespan=lifespan)

    @router.post("/api/messages", include_in_schema=False)
    async def messages(request: Request) -> Response:
        if gate is None:
            raise Unauthenticated("Teams is not set up here.")
        vouched_for = await gate.verifier.verify(request.headers.get("Authorization", ""))
        body = await request.body()
        activity = _parse(body)
        gate.admit(activity, vouched_for)
        return await _acknowledge(gate.bot, activity, body)

    return router


def _gate(runtime: Runtime, assistant: Assistant) -> "Gate | None":
    settings = load_teams_settings()
    if settings is None:
        return None
    # Here, because botbuilder takes most of a second to import.
    from channels.teams.gate import Gate

    return Gate(runtime, assistant, settings)


def _parse(body: bytes) -> Activity:
    try:
        return Activity.model_validate_json(body)
    except ValidationError as errors:
        error = errors.errors()[0]
    where = ".".join(map(str, error["loc"])) or "Its body"
    raise HTTPException(400, f"That is not an activity. {where}: {error['msg']}.")


async def _acknowledge(bot: "Bot", activity: Activity, body: bytes) -> Response:
    """Stores the turn, and waits a little for it. What takes longer goes on after the response."""
    if activity.type == "invoke" and not activity.is_card_action:
        return Response(status_code=501)
    result, rest = notices.beside_button(notices.ALREADY_PRESSED), None
    if turn := await run_in_threadpool(bot.receive, activity, body):
        work = asyncio.create_task(bot.handle(turn))
        await asyncio.wait([work], timeout=ACKNOWLEDGE_WITHIN_SECONDS)
        result = work.result() if work.done() else notices.beside_button(notices.WORKING)
        rest = None if work.done() else BackgroundTask(asyncio.wait_for, work, None)
    return JSONResponse(result, background=rest) if activity.is_card_action else Response(background=rest)
