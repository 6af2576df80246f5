from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, SerializeAsAny, computed_field
from pydantic.json_schema import SkipJsonSchema

from intents.blocks import Block, Confirmation
from services.kernel.dto import Named, Result

Outcome = Literal["answered", "done", "needs_confirmation", "needs_input", "refused", "not_understood"]


class PendingConfirmation(BaseModel):
    id: UUID
    expires_at: datetime


class Reply(BaseModel):
    """What chat, intents and confirmations all answer with."""

    conversation: UUID | None = None
    intent: str | None = None
    outcome: Outcome
    blocks: list[Block]
    data: SerializeAsAny[Result] | None = None

    # These are for the layers above, and are never sent.
    status: SkipJsonSchema[int] = Field(200, exclude=True)
    """What the typed API answers with. Chat always answers 200."""
    arguments: SkipJsonSchema[dict[str, Any]] = Field({}, exclude=True)
    asks_for: SkipJsonSchema[str | None] = Field(None, exclude=True)
    """With `needs_input`: the argument that is missing or wrong."""
    records: SkipJsonSchema[list[Named]] = Field([], exclude=True)
    """The candidates, jobs and inbox items that it names, in order."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """The whole reply as plain text."""
        return "\n".join(filter(None, map(str, self.blocks)))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confirmation(self) -> PendingConfirmation | None:
        block = next((block for block in reversed(self.blocks) if isinstance(block, Confirmation)), None)
        return PendingConfirmation(id=block.id, expires_at=block.expires_at) if block else None
