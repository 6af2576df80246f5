from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Protocol
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, Field

from services.application.dto import RejectApplications, Selection, Transition
from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Cleared,
    Email,
    Input,
    JobName,
    JobRef,
    Line,
    Page,
    Paged,
    Prose,
    Result,
    Untrusted,
)

SECRET = "[link withheld]"
"""Stands in a mail to staff where its secret goes."""
LINK = "[private link]"
"""Stands in a mail to a candidate where its link goes."""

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
CANCELLABLE_FOR = timedelta(minutes=3)
MORNING = "09:00"


def _in_the_morning(value: Any) -> Any:
    return f"{value}T{MORNING}" if isinstance(value, str) and len(value) == len("2030-01-31") else value


SendAt = Annotated[
    datetime,
    BeforeValidator(_in_the_morning),
    Field(description=f"Such as 2030-01-31 14:30, in your time zone. A day alone means {MORNING}."),
]
TemplateName = Annotated[Line, AfterValidator(str.lower)]


@dataclass(frozen=True)
class Attachment:
    filename: str
    media_type: str
    """An invitation's is `text/calendar; method=REQUEST`."""
    content: bytes


@dataclass(frozen=True)
class Announcement:
    """Automatic mail that a preview tells of. Confirming the preview allows it."""

    topic: str
    subject_id: int | None
    """None for a standing policy."""
    words: str
    """They complete "They will also get …", and name nobody."""


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A mail in its final words, not yet addressed."""

    candidate: CandidateName
    job: JobName | None
    application_id: int | None
    subject: str
    body: str
    is_rejection: bool = False
    sender: str | None = None
    reply_to: str | None = None
    template_version_id: int | None = None
    answers_id: int | None = None
    caution: str | None = None
    address: str | None = None
    """For a follow-up that must go to this one of their addresses, or not at all."""
    link_id: int | None = None
    attachments: Sequence[Attachment] = ()
    holds_pay: bool = False
    announces: Announcement | None = None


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
    is_demo: bool
    waiting: int
    needs_attention: int
    sent: int


class SendMessage(Selection):
    status: Literal["active", "rejected", "withdrawn", "transferred", "hired"] | None = None
    """Whom a description selects among. Left out, the active applicants."""
    text: Prose | None = None
    """Your own words, sent as they are. {{ first_name }} and a template's other variables work here too."""
    subject: Line | None = None
    template: TemplateName | None = None
    """The name of a template, in place of your own words."""
    send_at: SendAt | None = None
    """Such as "tomorrow at 9" or 2030-01-31 14:30, in your time zone. Left out, in three minutes."""
    by_their_clock: bool = False
    """The time to send at is that of the place where they live."""


class RejectAndTell(RejectApplications):
    mail: Literal["none", "now", "later"] | None = None
    """When to tell them. Left out, they are not told. Later is at send_at, or else in two working days."""
    template: TemplateName | None = None
    """Left out, the one called rejection."""
    send_at: SendAt | None = None


class PickMessages(Input):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    message: UUID | None = None
    """The id of one mail."""


class ListMessages(PickMessages, Paged):
    show: Literal["waiting", "problems", "replies", "sent", "to_me"] | None = None
    """Left out, all mail to and from candidates."""


class CancelMessages(PickMessages):
    everything: bool = False
    """All that is waiting, whoever wrote it. With no argument at all, only what you last confirmed."""


class ResendMessages(PickMessages):
    send_at: SendAt | None = None


class Recall(Input):
    ids: list[int]


class ListTemplates(Input):
    template: TemplateName | None = None
    """The name of one, to read it."""
    version: Annotated[int, Field(ge=1, le=1_000_000)] | None = None


class EditTemplate(Input):
    template: TemplateName
    """Its name. A new name makes a new template."""
    subject: Line | None = None
    text: Prose | None = None
    """It may use {{ first_name }}, {{ full_name }}, {{ job_title }}, {{ company }} and {{ sender_name }}."""
    sender: Email | None = None
    """The address that it is sent from, if not the recruiting mailbox. The mail server must allow it."""
    reply_to: Email | None = None
    """Where replies go. TalentFlow sees only those that reach the recruiting mailbox."""
    retire: bool = False
    """Take it out of use. Editing it again brings it back."""
    clear: Cleared = []


class TemplateView(Result):
    name: str
    version_no: int
    subject: str
    body: str
    sender: str | None
    reply_to: str | None
    is_retired: bool
    created_at: datetime


class Templates(Result):
    templates: list[TemplateView]
    is_one: bool


class TemplateChange(Result):
    template: TemplateView
    before: TemplateView | None

    def audit_detail(self) -> str:
        return f"Template {self.template.name}, version {self.template.version_no}"


class Letter(Result):
    """What one person gets."""

    candidate: CandidateName
    job: JobName | None
    address: Annotated[str, Untrusted()]
    subject: Annotated[str, Untrusted()]
    body: Annotated[str, Untrusted()]
    sender: str | None
    reply_to: str | None
    caution: str | None
    attachments: list[str] = []
    has_link: bool = False
    follow_up: str | None = None
    """The automatic mail that confirming also allows."""


class LeftOut(Result):
    candidate: CandidateName
    why: str


class Mailing(Result):
    letters: list[Letter]
    left_out: list[LeftOut]
    template: str | None
    due_at: datetime
    is_scheduled: bool
    their_time_zone: str | None = None
    """Of a scheduled mail to one person, if where they live says so."""
    is_one_text: bool = True
    """The letters differ only in their variables."""
    route: Route

    def audit_detail(self) -> str:
        return f"{len(self.letters):,} queued" + (f", from the template {self.template}" if self.template else "")


class Rejection(Transition):
    mailing: Mailing | None
    request: Annotated[dict[str, Any], Field(exclude=True)]
    """For the buttons that ask for the same with another choice of mail."""


class Reinstatement(Transition):
    about_mail: str | None


class MessageView(Result):
    id: UUID
    candidate: CandidateName | None
    job: JobName | None
    state: State
    is_dealt_with: bool
    at: datetime
    """When it is due, or else when it reached this state."""
    address: Annotated[str | None, Untrusted()]
    subject: Annotated[str | None, Untrusted()]
    body: Annotated[str | None, Untrusted()]
    problem: Annotated[str | None, Untrusted()]
    author_name: str | None
    template: str | None
    template_version: int | None
    attachments: list[str]
    has_link: bool
    allowed_by: str | None
    """Of an automatic mail: who confirmed the policy that it went under."""

    @property
    def is_incoming(self) -> bool:
        return self.state in ("received", "auto_reply")

    @property
    def needs_a_person(self) -> bool:
        return self.state in NEEDS_A_PERSON and not self.is_dealt_with and self.candidate is not None


class Messages(Page):
    candidate: CandidateName | None
    job: JobName | None
    show: str | None
    messages: list[MessageView]
    last_sent_at: datetime | None = None
    last_reply_at: datetime | None = None
    """These two are given for one candidate's thread."""
    outbox: OutboxState
    route: Route


class Stopped(Result):
    messages: list[MessageView]
    too_late: int

    def audit_detail(self) -> str:
        return f"{len(self.messages):,} stopped"
