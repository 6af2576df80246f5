"""One person's chat, over HTTP or through Teams. It uses http.client, which leaves the cores to the server."""

import json
import re
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from channels.teams.notifying import SUMMARY
from tests.teams.client import Card, Person
from tests.teams.microsoft import Microsoft

_PATIENCE = 60


class Turn(NamedTuple):
    kind: str
    text: str
    intent: str
    outcome: str
    shows: str
    """A pattern for the right answer's words, because a card names no intent or outcome."""


class Chat(Protocol):
    def say(self, turn: Turn) -> tuple[float, str | None]:
        """When the answer came, by `time.perf_counter`, and what it was if it was not the right one."""
        ...


@dataclass
class HttpChat:
    base_url: str
    token: str
    conversation: str | None = None

    def say(self, turn: Turn) -> tuple[float, str | None]:
        body = {"text": turn.text, "conversation": self.conversation}
        status, content = _post(self.base_url, "/api/v1/chat", self.token, body)
        answered_at = time.perf_counter()
        if status != 200:
            return answered_at, f"status {status}"
        reply = json.loads(content)
        self.conversation = reply["conversation"]
        is_right = (reply["intent"], reply["outcome"]) == (turn.intent, turn.outcome)
        return answered_at, None if is_right else reply["text"]


class TimingMicrosoft(Microsoft):
    """Notes when each answer reaches it, and keeps none. A notification may come at any time, and is no answer."""

    def __init__(self) -> None:
        super().__init__()
        self.arrivals: dict[str, SimpleQueue[tuple[float, Any]]] = defaultdict(SimpleQueue)

    def _post(self, method: str, chat: str, message_id: str | None, activity: dict[str, Any]) -> Any:
        if method == "POST" and activity["type"] == "message" and activity.get("summary") != SUMMARY:
            self.arrivals[chat].put((time.perf_counter(), activity))
        answer = super()._post(method, chat, message_id, activity)
        del self.chats[chat][:-2]
        return answer


@dataclass
class TeamsChat:
    base_url: str
    person: Person
    microsoft: TimingMicrosoft
    token: str = field(init=False)

    def __post_init__(self) -> None:
        self.token = self.microsoft.token()
        self._arrivals = self.microsoft.arrivals[self.person.chat]

    def say(self, turn: Turn) -> tuple[float, str | None]:
        while not self._arrivals.empty():  # The later cards of a long answer.
            self._arrivals.get()
        status, _ = _post(self.base_url, "/api/messages", self.token, self.person.activity(text=turn.text))
        try:
            answered_at, message = self._arrivals.get(timeout=_PATIENCE if status == 200 else 0)
        except Empty:
            return time.perf_counter(), f"status {status}, and no card"
        text = Card(message["attachments"][0]["content"]).text
        return answered_at, None if re.search(turn.shows, text) else text


def _post(base_url: str, path: str, token: str, body: object) -> tuple[int, bytes]:
    """The status is 0 if there was no answer."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(urlsplit(base_url).netloc, timeout=_PATIENCE)) as connection:
            connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read()
    except OSError:
        return 0, b""
