"""What a message has been taken to ask for. Making a plan changes nothing."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from assistant.conversation.state import Option
from assistant.request import Request
from assistant.slots.filling import lacks
from assistant.turn import Would
from intents.registry import INTENTS, Confirm, Write
from intents.reply import Outcome
from services.ai_orchestration.dto import RunStatus


@dataclass(frozen=True)
class Settle:
    how: Literal["confirm", "cancel", "replace", "review"]
    preview: UUID


@dataclass(frozen=True)
class Say:
    text: str
    outcome: Outcome = "answered"
    options: list[Option] = field(default_factory=list)


Step = Request | Settle | Say


@dataclass
class Plan:
    steps: list[Step]
    status: RunStatus = "succeeded"
    likely: list[str] = field(default_factory=list)
    """Intents, best first."""
    wants_model: bool = False
    """A language model, if there is one, would do better."""

    @property
    def would(self) -> Would:
        """What its first step comes to, before any check of permission or of a record's state."""
        step = self.steps[0]
        if not isinstance(step, Request):
            return "ask" if self.status == "unsure" else "decline"
        if lacks(step):
            return "ask"
        if not isinstance(intent := INTENTS[step.intent], Write):
            return "answer"
        is_weighty = step.arguments.keys() & {"candidates", "matching"} or step.arguments.get("stage") == "Hired"
        return "preview" if isinstance(intent, Confirm) or is_weighty or not step.is_exact else "write"

    @property
    def best_guess(self) -> str | None:
        """When unsure, the likeliest intent, whether or not this person may ask for it."""
        return self.likely[0] if self.likely and self.status == "unsure" else None

    @property
    def requests(self) -> list[Request]:
        return [step for step in self.steps if isinstance(step, Request)]
