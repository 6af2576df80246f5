from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, Protocol

from services.kernel.dto import Result

SECRET = "[link withheld]"
"""Stands in a mail to staff where its secret goes."""

State = Literal[
    "waiting",
    "sending",
    "sent",
    "bounced",
    "failed",
    "unknown",
    "held",
    "cancelled",
    "captured",
    "received",
    "auto_reply",
]
NEEDS_A_PERSON: tuple[State, ...] = ("failed", "bounced", "unknown", "held")


@dataclass(frozen=True)
class Outgoing:
    sender: str
    recipient: str
    message_id: str
    mime: bytes
    is_secret: bool


@dataclass(frozen=True)
class Staged:
    reference: str
    """Empty if the transport has no way to look a mail up."""
    message_id: str


class TryLater(Exception):
    """The mail was certainly not accepted, but it may be next time."""

    def __init__(self, why: str, after: timedelta | None = None) -> None:
        super().__init__(why)
        self.after = after
        """How long the server asked to be left alone."""


class Undeliverable(Exception):
    """The mail was not accepted, and never will be."""


class Transport(Protocol):
    """A way out. It is called for one mail at a time, with no transaction open."""

    name: str
    sender: str
    per_minute: int

    def stage(self, mail: Outgoing) -> Staged:
        """Delivers nothing. What it returns is committed before `send`, and serves every later attempt."""

    def send(self, mail: Outgoing, reference: str) -> None:
        """Any exception but `TryLater` and `Undeliverable` means that the mail may have left."""

    def was_sent(self, sender: str, reference: str) -> bool | None:
        """False only if it certainly has not left, and None while that cannot be told."""

    def discard(self, sender: str, reference: str) -> None:
        """Removes what was staged and will never be sent."""


@dataclass(frozen=True)
class IncomingMail:
    kind: Literal["reply", "bounce", "auto_reply"]
    message_id: str | None
    refers_to: list[str]
    """Message-IDs, nearest first."""
    sender: str
    is_sender_confirmed: bool
    """By the receiving server's DMARC verdict."""
    subject: str
    text: str
    failed_recipients: list[str]
    raw_intake_id: int


class Route(Result):
    transport: str | None
    sender: str | None
    is_demo: bool


class OutboxState(Result):
    transport: str | None
    waiting: int
    needs_attention: int
    sent: int
