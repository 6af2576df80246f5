"""The address that Teams posts activities to."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.background import BackgroundTask

from assistant.service import Assistant
from channels.teams import notices
from channels.teams.activity import Activity
from channels.teams.settings import load_teams_settings
from services.kernel.context import Runtime
from services.kernel.errors import Unauthenticated

if TYPE_CHECKING:
    from channels.teams.bot import Bot

# Teams gives up on a pressed button after as little as five seconds, and then sends it again.
ACKNOWLEDGE_WITHIN_SECONDS = 3.0


def teams_router(runtime: Runtime, assistant: Assistant) -> APIRouter:
    """The application around it limits the size of a body, and turns a refusal into a problem document."""
    bot = _bot(runtime, assistant)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if bot:
            await bot.http.aclose()

    router = APIRouter(lifespan=lifespan)

    @router.post("/api/messages", include_in_schema=False)
    async def messages(request: Request) -> Response:
        if bot is None:
            raise Unauthenticated("Teams is not set up here.")
        vouched_for = await bot.framework.verify(request.headers.get("Authorization", ""))
        activity = _parse(await request.body())
        bot.admit(activity, vouched_for)
        return await _acknowledge(bot, activity)

    return router


def _bot(runtime: Runtime, assistant: Assistant) -> "Bot | None":
    settings = load_teams_settings()
    if settings is None:
        return None
    # Here, because botbuilder takes most of a second to import.
    from channels.teams.bot import Bot

    return Bot(runtime, assistant, settings)


def _parse(body: bytes) -> Activity:
    try:
        return Activity.model_validate_json(body)
    except ValidationError as errors:
        error = errors.errors()[0]
    where = ".".join(map(str, error["loc"])) or "Its body"
    raise HTTPException(400, f"That is not an activity. {where}: {error['msg']}.")


async def _acknowledge(bot: "Bot", activity: Activity) -> Response:
    """Waits a little for the work. What takes longer goes on after the response, and answers in the chat."""
    if not (activity.type == "message" or activity.is_card_action or activity.is_installation):
        return Response(status_code=501 if activity.type == "invoke" else 200)
    work = asyncio.create_task(bot.handle(activity))
    await asyncio.wait([work], timeout=ACKNOWLEDGE_WITHIN_SECONDS)
    result = work.result() if work.done() else notices.beside_button(notices.WORKING)
    rest = None if work.done() else BackgroundTask(asyncio.wait_for, work, None)
    return JSONResponse(result, background=rest) if activity.is_card_action else Response(background=rest)
