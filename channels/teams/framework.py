"""The only file that imports botbuilder: it checks Teams' tokens, and sends to the Bot Connector."""

import logging
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any

import httpx
from botbuilder.core import CloudAdapterBase, TurnContext
from botbuilder.schema import Activity as LibraryActivity
from botbuilder.schema import Attachment, ConversationParameters, ErrorResponseException
from botframework.connector.aio import ConnectorClient
from botframework.connector.auth import (
    BotFrameworkAuthenticationFactory,
    JwtTokenExtractor,
    PasswordServiceClientCredentialFactory,
)
from msrest.authentication import BasicTokenAuthentication
from urllib3.exceptions import MaxRetryError

from channels.teams.activity import Address
from channels.teams.login import CHANNEL, BotToken, SigningKeys
from channels.teams.settings import TeamsSettings
from services.kernel.errors import Unauthenticated
from services.kernel.orm import Json

SEND_TIMEOUT_SECONDS = 15.0
_RETRIED = (412, 429, 502, 503, 504)

log = logging.getLogger(__name__)


class Undelivered(Exception):
    pass


class Refused(Undelivered):
    def __init__(self, why: str, status: int | None = None) -> None:
        super().__init__(why)
        self.is_shut_out = status in (403, 404)
        """The person has blocked or removed the bot, or an administrator has."""


class TryLater(Undelivered):
    def __init__(self, why: str, after: float = 0, *, may_have_arrived: bool = False) -> None:
        super().__init__(why)
        self.after = after
        self.may_have_arrived = may_have_arrived


class Verifier:
    def __init__(self, settings: TeamsSettings, http: httpx.AsyncClient) -> None:
        self._issuer = settings.token_issuer
        JwtTokenExtractor.metadataCache[settings.openid_metadata_url] = SigningKeys(http, settings.openid_metadata_url)
        self._authentication = _authentication(settings)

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


class Connector:
    """Each method makes one attempt, and raises `Refused` or `TryLater`."""

    def __init__(self, settings: TeamsSettings, http: httpx.AsyncClient) -> None:
        self._tenant_id = str(settings.tenant_id)
        self._token = BotToken(http, settings)
        self._adapter = CloudAdapterBase(_authentication(settings))

    async def send(self, to: Address, message: Json) -> None:
        outgoing = _addressed(to, message)
        await self._call(to, lambda client: self._adapter.send_activities(self._context(client), [outgoing]))

    async def replace(self, to: Address, message_id: str, message: Json) -> None:
        outgoing = _addressed(to, message | {"id": message_id})
        await self._call(to, lambda client: self._adapter.update_activity(self._context(client), outgoing))

    async def open_chat(self, met_at: Address) -> Address:
        """The personal chat with someone who spoke in a group."""
        people = {"bot": {"id": met_at.bot_id}, "members": [{"id": met_at.member_id}], "isGroup": False}
        wanted = ConversationParameters.deserialize(people | {"channelData": {"tenant": {"id": self._tenant_id}}})
        wanted.tenant_id = self._tenant_id
        opened = await self._call(met_at, lambda client: client.conversations.create_conversation(wanted))
        return met_at.model_copy(update={"conversation_id": opened.id, "thread_id": None})

    def _context(self, client: Any) -> Any:
        context = TurnContext(self._adapter, LibraryActivity())
        context.turn_state[self._adapter.BOT_CONNECTOR_CLIENT_KEY] = client
        return context

    async def _call(self, to: Address, request: Callable[[Any], Awaitable[Any]]) -> Any:
        try:
            return await request(_connector(to.service_url, await self._token.get()))
        except PermissionError as error:
            raise Refused(str(error)) from error
        except (httpx.HTTPError, TimeoutError) as error:
            raise TryLater(f"The bot could not sign in: {error!r}") from error
        except ErrorResponseException as error:
            status, asked = error.response.status_code, error.response.headers.get("Retry-After", "")
            if status == 401:
                self._token.forget()
            if status not in _RETRIED:
                raise Refused(f"HTTP {status}: {error}", status) from error
            after = float(asked) if asked.replace(".", "", 1).isdecimal() else 0
            raise TryLater(f"HTTP {status}: {error}", after) from error
        except Exception as error:
            causes = getattr(getattr(error, "inner_exception", None), "args", ())
            never_connected = any(isinstance(cause, MaxRetryError) for cause in causes)
            raise TryLater(f"{type(error).__name__}: {error}", may_have_arrived=not never_connected) from error


def _authentication(settings: TeamsSettings) -> Any:
    return BotFrameworkAuthenticationFactory.create(
        to_bot_from_channel_token_issuer=settings.token_issuer,
        to_bot_from_channel_open_id_metadata_url=settings.openid_metadata_url,
        to_bot_from_emulator_open_id_metadata_url=settings.openid_metadata_url,
        credential_factory=PasswordServiceClientCredentialFactory(str(settings.app_id)),
    )


def _addressed(to: Address, message: Json) -> Any:
    address = {
        "channelId": CHANNEL,
        "conversation": {"id": to.conversation_id},
        "from": {"id": to.bot_id},
        "recipient": {"id": to.member_id},
        "replyToId": to.thread_id,
    }
    activity = LibraryActivity.deserialize(message | address | {"attachments": None})
    if cards := message.get("attachments"):
        activity.attachments = [Attachment(content_type=each["contentType"], content=each["content"]) for each in cards]
    return activity


@lru_cache(maxsize=16)
def _connector(service_url: str, token: str) -> Any:
    """Kept for the sake of its open connections."""
    client = ConnectorClient(BasicTokenAuthentication({"access_token": token}), base_url=service_url)
    client.config.connection.timeout = SEND_TIMEOUT_SECONDS
    client.config.redirect_policy.allow = False
    # Changed in place, as the client has already taken it. All retrying is ours.
    retries = client.config.retry_policy.policy
    retries.connect, retries.read, retries.status_forcelist, retries.respect_retry_after_header = 0, False, (), False
    # A card is plain JSON already, and going through it piece by piece took a sixth of a turn.
    client.conversations._serialize.serialize_type["object"] = lambda value, **_: value
    return client
