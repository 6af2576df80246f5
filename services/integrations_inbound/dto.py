from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import Field, StringConstraints

from services.kernel.dto import Day, Email, Input, Result
from services.mail.dto import OutboxState

OUTLOOK_CREDENTIALS = "TALENTFLOW_OUTLOOK"

Health = Literal["starting", "working", "throttled", "failing", "stalled", "paused"]
Outcome = Literal["running", "done", "more_to_do", "throttled", "failed", "interrupted"]


@dataclass(frozen=True)
class Connection:
    id: int
    address: str
    credential_ref: str
    """How the names of its environment variables begin."""
    since: datetime


class Listed(NamedTuple):
    external_id: str
    received_at: datetime


@dataclass(frozen=True)
class Changes:
    items: list[Listed]
    cursor: str
    has_more: bool


class Source(Protocol):
    """Either method may raise Throttled or SourceDown. It is never called inside a transaction."""

    def changes(self, cursor: str | None) -> Changes:
        """One page, which may repeat earlier items. Raises CursorLost."""

    def fetch(self, external_id: str) -> bytes:
        """Raises ItemFailed."""


class CursorLost(Exception):
    """The source must be listed again from the start."""


class Throttled(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class SourceDown(Exception):
    """Its message is for an administrator, and holds no secret."""


class ItemFailed(Exception):
    """Its message names nobody."""

    def __init__(self, problem: str, *, is_final: bool = False) -> None:
        super().__init__(problem)
        self.is_final = is_final


class OneMailbox(Input):
    mailbox: Email | None = None
    """Its address. It can be left out while there is only one."""


class ConnectMailbox(OneMailbox):
    mailbox: Email | None = None
    """Its address. Left out, the one mailbox that is paused."""
    since: Day | None = None
    """Also take in the mail that is in its Inbox from this day on. Otherwise only new mail."""
    credentials: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{1,30}$")] | None = None
    """Only for a second app or tenant: with EU, the server's TALENTFLOW_OUTLOOK_EU_… settings are used."""


class RetryDeadLetters(OneMailbox):
    dismiss: bool = Field(False, description="Stop listing them instead, once someone has dealt with them by hand.")


class MailboxChange(Result):
    mailbox: str
    state: Literal["active", "paused", "removed"]
    since: datetime
    credential_ref: str
    is_resumed: bool = False

    def audit_detail(self) -> str:
        return f"{self.mailbox} is {self.state}, for mail since {self.since:%Y-%m-%d %H:%M %Z}"


class Retried(Result):
    count: int
    is_dismissed: bool

    def audit_detail(self) -> str:
        return f"{'Dismissed' if self.is_dismissed else 'Retried'} {self.count} dead letters"


class RunView(Result):
    started_at: datetime
    outcome: Outcome
    taken: int
    failures: int
    was_resync: bool
    problem: str | None


class DeadLetter(Result):
    received_at: datetime
    attempts: int
    problem: str


class ConnectionStatus(Result):
    mailbox: str
    health: Health
    problem: str | None
    since: datetime
    checked_at: datetime | None
    taken: int | None = None
    """This and the rest are only for someone who works the whole company's inbox."""
    waiting: int | None = None
    dead: int | None = None
    runs: list[RunView] = []
    dead_letters: list[DeadLetter] = []


class OtherChannel(Result):
    name: str
    is_well: bool
    details: str


@dataclass(frozen=True)
class StatusAsked:
    others: list[OtherChannel]
    """Handlers add the channels of the modules above."""


class ChannelStatus(Result):
    connections: list[ConnectionStatus]
    outbox: OutboxState
    has_teams: bool
    sign_in: str
    others: list[OtherChannel]
