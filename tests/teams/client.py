"""A person in Teams: what their client posts, and what they see."""

import secrets
import time
from dataclasses import dataclass
from uuid import NAMESPACE_DNS, uuid5

import httpx
import pytest

from channels.teams.tasks import queue_teams_turns
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.company import Company
from tests.teams.microsoft import APP_ID, TENANT, Microsoft


def nodes(value):
    """Every object in a card, but for what its buttons carry and fall back to."""
    if isinstance(value, dict):
        yield value
        value = [item for key, item in value.items() if key not in ("data", "fallback")]
    if isinstance(value, list):
        for item in value:
            yield from nodes(item)


@dataclass
class Card:
    content: dict
    message_id: str | None = None

    def of_type(self, kind):
        return [node for node in nodes(self.content) if node.get("type", "").startswith(kind)]

    @property
    def text(self):
        return "\n".join("".join(run["text"] for run in block["inlines"]) for block in self.of_type("RichTextBlock"))

    @property
    def buttons(self):
        return {button["title"]: button for button in self.of_type("Action.Execute")}


@dataclass
class Tenant:
    company: Company
    microsoft: Microsoft
    http: httpx.Client

    def link(self, first_name):
        link = "UPDATE app.app_user SET entra_tenant_id = %s, entra_object_id = %s WHERE email = %s"
        self.company.sql(link, TENANT, self.person(first_name).object_id, f"{first_name}@example.com")

    def work(self, *tasks):
        """Lets every wait pass, and runs these periodic tasks and then the queue."""
        self.company.sql("UPDATE app.teams_turn SET due_at = now()")
        with pytest.MonkeyPatch.context() as patch:
            for name, value in self.microsoft.environment.items():
                patch.setenv(name, value)
            for task in tasks or [queue_teams_turns]:
                task.run(Caller(self.company.runtime, SYSTEM))
            self.company.work()

    def person(self, first_name, kind="personal"):
        return Person(self, str(uuid5(NAMESPACE_DNS, first_name)), f"a:1{secrets.token_urlsafe()}", kind)


@dataclass
class Person:
    tenant: Tenant
    object_id: str
    chat: str
    kind: str

    @property
    def cards(self):
        messages = self.tenant.microsoft.chats[self.chat]
        return [Card(message["attachments"][0]["content"], message["id"]) for message in messages]

    def activity(self, type="message", **members):
        return {
            "type": type,
            "id": secrets.token_hex(6),
            "channelId": "msteams",
            "serviceUrl": self.tenant.microsoft.service_url,
            "from": {"id": f"29:{self.object_id}", "aadObjectId": self.object_id},
            "recipient": {"id": f"28:{APP_ID}", "name": "TalentFlow"},
            "conversation": {"id": self.chat, "conversationType": self.kind, "tenantId": TENANT},
            "channelData": {"tenant": {"id": TENANT}},
        } | members

    def post(self, activity, **token):
        authorization = {"Authorization": f"Bearer {self.tenant.microsoft.token(**token)}"}
        return self.tenant.http.post("/api/messages", json=activity, headers=authorization)

    def say(self, text, *attachments):
        """Returns the first card of the answer."""
        before = len(self.cards)
        assert self.post(self.activity(text=text, attachments=list(attachments))).status_code == 200
        return self.wait_for(before + 1)[before]

    def invoke(self, card, title, **typed):
        button = card.buttons[title]
        action = {"type": "Action.Execute", "verb": button["verb"], "data": button["data"] | typed}
        value = {"action": action, "trigger": "manual"}
        return self.activity("invoke", name="adaptiveCard/action", replyToId=card.message_id, value=value)

    def press(self, card, title, **typed):
        """Returns the invoke's response."""
        return self.post(self.invoke(card, title, **typed)).raise_for_status().json()

    def ask(self, intent, /, **arguments):
        """As if by a button for that intent. Returns the last card of the answer."""
        data = {"talentflow": {"action": {"label": "Ask", "intent": intent, "arguments": arguments}}}
        before = len(self.cards)
        self.post(self.activity(value=data)).raise_for_status()
        return self.wait_for(before + 1)[-1]

    def wait_for(self, number_of_cards):
        deadline = time.monotonic() + 20
        while len(self.cards) < number_of_cards:
            assert time.monotonic() < deadline, "No answer came."
            time.sleep(0.01)
        return self.cards
