"""One activity's life: proved, claimed, answered and delivered."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

import httpx
from starlette.concurrency import run_in_threadpool

from assistant.service import Assistant
from channels.teams import notices
from channels.teams.activity import Activity
from channels.teams.answering import Answer, Answerer
from channels.teams.cards import CARD, cards_for, message_with
from channels.teams.claims import claim
from channels.teams.framework import BotFramework, Undelivered
from channels.teams.login import CHANNEL
from channels.teams.settings import TeamsSettings
from services.kernel.context import Runtime
from services.kernel.errors import Unauthenticated
from services.kernel.orm import Json

_TYPING_AFTER_SECONDS = 0.3
_TYPING_EVERY_SECONDS = 3
_REDELIVERED_WITHIN = timedelta(days=7)
_INSTALLED_WITHIN = timedelta(minutes=1)

log = logging.getLogger(__name__)


class Bot:
    def __init__(self, runtime: Runtime, assistant: Assistant, settings: TeamsSettings) -> None:
        self._runtime = runtime
        self._settings = settings
        self.http = httpx.AsyncClient()
        self.framework = BotFramework(settings, self.http)
        self._answerer = Answerer(runtime, assistant, settings, self.http)

    def admit(self, activity: Activity, vouched_for: str) -> None:
        """A valid token proves only that the Bot Connector sent it, for any channel and any tenant."""
        if activity.service_url != vouched_for:
            raise Unauthenticated("The token is for another service URL.")
        if activity.channel_id != CHANNEL:
            raise Unauthenticated("This bot answers only in Microsoft Teams.")
        if not activity.is_from_tenant(self._settings.tenant_id):
            raise Unauthenticated("This bot does not serve that tenant.")

    async def handle(self, activity: Activity) -> Json:
        """Returns what a pressed button is answered with, should Teams still be waiting."""
        if not await run_in_threadpool(self._is_new, activity):
            return notices.beside_button(notices.ALREADY_PRESSED)
        async with self._typing(activity):
            answer = await self._answerer.answer(activity)
        if not answer.blocks:
            return notices.beside_button(answer.notice)
        cards = await run_in_threadpool(cards_for, answer.blocks, self._runtime.settings.base_url)
        await self._deliver(activity, answer, cards)
        return (
            {"statusCode": 200, "type": CARD, "value": cards[0]}
            if answer.replaces_card
            else notices.beside_button(answer.notice)
        )

    def _is_new(self, activity: Activity) -> bool:
        chat = activity.conversation.id
        # Installing sends two activities, and one welcome is enough.
        if activity.is_installation:
            return claim(self._runtime, ("installation", chat), _INSTALLED_WITHIN)
        return activity.id is None or claim(self._runtime, (activity.type, chat, activity.id), _REDELIVERED_WITHIN)

    @asynccontextmanager
    async def _typing(self, activity: Activity) -> AsyncIterator[None]:
        finished = asyncio.Event()

        async def keep_typing() -> None:
            pause = _TYPING_AFTER_SECONDS
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(finished.wait(), pause)
                    return
                with suppress(Undelivered):
                    await self.framework.show_typing(activity)
                pause = _TYPING_EVERY_SECONDS

        typing = asyncio.create_task(keep_typing())
        try:
            yield
        finally:
            # Not cancelled, or an indicator that is on its way could land after the answer.
            finished.set()
            await typing

    async def _deliver(self, activity: Activity, answer: Answer, cards: list[Json]) -> None:
        """In order, and no further than the first failure: a confirm button comes only after its whole list."""
        messages = [message_with(card) for card in cards]
        # The invoke's response may come too late, and the Submit fallback has none, so the message is edited too.
        if answer.replaces_card and activity.reply_to_id:
            with suppress(Undelivered):
                await self.framework.replace(activity, messages[0])
                del messages[0]
        try:
            for message in messages:
                await self.framework.send(activity, message)
        except Undelivered as error:
            log.error("A reply did not reach Teams. %s", error)
            await run_in_threadpool(answer.withdraw)
