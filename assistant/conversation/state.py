"""What is remembered between turns."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from assistant.focus import Focus
from assistant.request import Request
from assistant.turn import PageContext


class Option(BaseModel):
    label: str
    request: Request


class Question(BaseModel):
    """It is open for the next message only."""

    request: Request | None = None
    field: str | None = None
    options: list[Option] = []


class Preview(BaseModel):
    id: UUID
    request: Request
    shown_at: datetime
    expires_at: datetime
    is_latest: bool = True
    """Nothing has been said since."""


class Change(BaseModel):
    """The write that the last turn made, which "no, the other one" corrects."""

    request: Request
    undo: Request | None
    people: list[str] = []
    """The codes of those whose applications it changed."""
    told: str = ""
    """How its reply began."""


class State(BaseModel):
    focus: Focus = Focus()
    page: PageContext = PageContext()
    question: Question | None = None
    preview: Preview | None = None
    card: Request | None = None
    """The verdict that an applicant's open card waits for."""
    change: Change | None = None
    last_read: Request | None = None
    more: Request | None = None
    queued: list[Request] = []
    """The later requests of a message, waiting for an earlier one's answer or confirmation."""
