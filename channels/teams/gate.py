"""Who gets in."""

import httpx

from assistant.service import Assistant
from channels.teams.activity import Activity
from channels.teams.bot import Bot
from channels.teams.framework import Verifier
from channels.teams.login import CHANNEL
from channels.teams.settings import TeamsSettings
from services.kernel.context import Runtime
from services.kernel.errors import Unauthenticated


class Gate:
    def __init__(self, runtime: Runtime, assistant: Assistant, settings: TeamsSettings) -> None:
        self._settings = settings
        self.http = httpx.AsyncClient()
        self.verifier = Verifier(settings, self.http)
        self.bot = Bot(runtime, assistant, settings, self.http)

    def admit(self, activity: Activity, vouched_for: str) -> None:
        """A valid token proves only that the Bot Connector sent it, for any channel and any tenant."""
        if activity.service_url != vouched_for:
            raise Unauthenticated("The token is for another service URL.")
        if activity.channel_id != CHANNEL:
            raise Unauthenticated("This bot answers only in Microsoft Teams.")
        if not activity.is_from_tenant(self._settings.tenant_id):
            raise Unauthenticated("This bot does not serve that tenant.")
