"""One attempt at one message, within Teams' rate limits."""

import asyncio
import random
from contextlib import suppress

import httpx
from sqlalchemy import Engine
from starlette.concurrency import run_in_threadpool

from channels.teams.activity import Address
from channels.teams.chats import Chats
from channels.teams.framework import Connector, Refused, TryLater
from channels.teams.pacing import take_slot
from channels.teams.settings import TeamsSettings
from channels.teams.turns import Outgoing

FIRST_BACKOFF_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 2
"""A longer wait is left to the queue."""
_LONGEST_WAIT_SECONDS = 600


class Sender:
    def __init__(self, engine: Engine, settings: TeamsSettings, http: httpx.AsyncClient) -> None:
        self._engine = engine
        self.chats = Chats(engine, settings.tenant_id)
        self.connector = Connector(settings, http)

    async def wait_for_slot(self, to: Address) -> None:
        while wait := await run_in_threadpool(take_slot, self._engine, to.conversation_id):
            if wait > LONGEST_PAUSE_SECONDS:
                raise TryLater("Teams' rate limit for this chat is reached.", wait)
            await asyncio.sleep(wait)

    async def send(self, outgoing: Outgoing) -> None:
        """Call `wait_for_slot` first. A card that can no longer be edited is sent anew."""
        if outgoing.replaces:
            with suppress(Refused):
                await self.connector.replace(outgoing.to, outgoing.replaces, outgoing.message)
                return
        try:
            await self.connector.send(outgoing.to, outgoing.message)
        except Refused as refusal:
            if refusal.is_shut_out:
                await run_in_threadpool(self.chats.forget, outgoing.to)
            raise


def backoff(attempts: int, asked: float) -> float:
    own = FIRST_BACKOFF_SECONDS * 2.0**attempts * random.uniform(1, 1.5)
    return min(max(asked, own), _LONGEST_WAIT_SECONDS)
