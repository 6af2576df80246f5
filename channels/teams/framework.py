"""The only file that imports botbuilder: it checks Teams' tokens, and sends to the Bot Connector."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any

import httpx
from botbuilder.core import CloudAdapterBase, TurnContext
from botbuilder.schema import Activity as LibraryActivity
from botbuilder.schema import ErrorResponseException
from botframework.connector.aio import ConnectorClient
from botframework.connector.auth import (
    BotFrameworkAuthenticationFactory,
    JwtTokenExtractor,
    PasswordServiceClientCredentialFactory,
)
from msrest.authentication import BasicTokenAuthentication
from urllib3 import Retry

from channels.teams.activity import Activity
from channels.teams.login import CHANNEL, BotToken, SigningKeys
from channels.teams.settings import TeamsSettings
from services.kernel.errors import Unauthenticated
from services.kernel.orm import Json

RETRY_AFTER_SECONDS = (0.5, 1, 2, 4, 8, 16)
_RETRIED = (412, 429, 502, 504)
_LONGEST_WAIT_SECONDS = 60
_SEND_TIMEOUT_SECONDS = 15

log = logging.getLogger(__name__)


class Undelivered(Exception):
    pass


class BotFramework:
    def __init__(self, settings: TeamsSettings, http: httpx.AsyncClient) -> None:
        self._issuer = settings.token_issuer
        self._token = BotToken(http, settings)
        metadata_url = settings.openid_metadata_url
        JwtTokenExtractor.metadataCache[metadata_url] = SigningKeys(http, metadata_url)
        self._authentication = BotFrameworkAuthenticationFactory.create(
            to_bot_from_channel_token_issuer=settings.token_issuer,
            to_bot_from_channel_open_id_metadata_url=metadata_url,
            to_bot_from_emulator_open_id_metadata_url=metadata_url,
            credential_factory=PasswordServiceClientCredentialFactory(str(settings.app_id)),
        )
        self._adapter = CloudAdapterBase(self._authentication)

    async def verify(self, authorization: str) -> str:
        """Returns the service URL that the token vouches for."""
        try:
            result = await self._authentication.authenticate_request(LibraryActivity(channel_id=CHANNEL), authorization)
            match result.claims_identity.claims:
                # The library also takes the Emulator's tokens and tokens that never expire.
                case {"iss": self._issuer, "exp": _, "serviceurl": str(service_url)} if service_url:
                    return service_url
            raise PermissionError("It is not a channel's token.")
        # The library refuses with anything from PermissionError to IndexError and a bare Exception.
        except Exception as error:
            log.info("Refused a token: %r", error)
            raise Unauthenticated("That is not a valid token from Microsoft Teams.") from error

    async def send(self, to: Activity, message: Json) -> None:
        outgoing = _addressed(to, message)
        await self._deliver(to, lambda context: self._adapter.send_activities(context, [outgoing]), RETRY_AFTER_SECONDS)

    async def replace(self, pressed: Activity, message: Json) -> None:
        """Edits the message whose button was pressed."""
        outgoing = _addressed(pressed, message | {"id": pressed.reply_to_id})
        await self._deliver(
            pressed, lambda context: self._adapter.update_activity(context, outgoing), RETRY_AFTER_SECONDS
        )

    async def show_typing(self, to: Activity) -> None:
        outgoing = _addressed(to, {"type": "typing"})
        await self._deliver(to, lambda context: self._adapter.send_activities(context, [outgoing]), ())

    async def _deliver(
        self, to: Activity, request: Callable[[TurnContext], Awaitable[Any]], waits: tuple[float, ...]
    ) -> None:
        for wait in (*waits, None):
            try:
                context = TurnContext(self._adapter, LibraryActivity())
                connector = _connector(to.service_url, await self._token.get())
                context.turn_state[self._adapter.BOT_CONNECTOR_CLIENT_KEY] = connector
                await request(context)
                return
            except (ErrorResponseException, httpx.HTTPStatusError) as error:
                status = error.response.status_code
                if status == 401:
                    self._token.forget()
                if status not in _RETRIED or wait is None:
                    raise Undelivered(f"HTTP {status}: {error}") from error
                await asyncio.sleep(_pause(wait, error.response.headers.get("Retry-After", "")))
            except Exception as error:
                raise Undelivered(f"{type(error).__name__}: {error}") from error


def _addressed(to: Activity, message: Json) -> Any:
    address = {
        "channelId": CHANNEL,
        "conversation": {"id": to.conversation.id},
        "from": {"id": to.recipient.id},
        "recipient": {"id": to.sender.id},
        # In a channel, this keeps the answer in its thread.
        "replyToId": None if to.is_personal else to.id,
    }
    return LibraryActivity.deserialize(message | address)


@lru_cache(maxsize=16)
def _connector(service_url: str, token: str) -> Any:
    """Kept for the sake of its open connections."""
    client = ConnectorClient(BasicTokenAuthentication({"access_token": token}), base_url=service_url)
    client.config.connection.timeout = _SEND_TIMEOUT_SECONDS
    client.config.redirect_policy.allow = False
    # It may try again only when it could not connect, since then nothing was sent.
    client.config.retry_policy.policy = Retry(connect=2, read=False, other=0, respect_retry_after_header=False)
    return client


def _pause(backoff: float, retry_after: str) -> float:
    asked = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else 0
    return min(max(asked, backoff * random.uniform(1, 1.5)), _LONGEST_WAIT_SECONDS)
