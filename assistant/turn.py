"""What a channel hands to the assistant."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from intents.blocks import Action
from services.intake.dto import MAX_FILES, UploadedFile
from services.kernel.dto import CandidateRef, JobRef

MAX_MESSAGE_LENGTH = 20_000
Would = Literal["answer", "write", "preview", "ask", "decline"]


class PageContext(BaseModel):
    """The record that the page around the widget is showing. It only helps to resolve "her" and "this job"."""

    candidate: CandidateRef | None = None
    job: JobRef | None = None


class Turn(BaseModel):
    """A message, a pressed button, a sent form or dropped files."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    text: Annotated[str, Field(max_length=MAX_MESSAGE_LENGTH)] = ""
    conversation: UUID | None = None
    """Left out, a new one starts."""
    context: PageContext = PageContext()
    action: Action | None = None
    confirm: UUID | None = None
    cancel: UUID | None = None
    files: Annotated[list[UploadedFile], Field(max_length=MAX_FILES)] = []


class Understanding(BaseModel):
    """How a message is read, before any check of permission or of a record's state."""

    intent: str | None
    alternatives: list[str]
    references: list[str]
    would: Would
