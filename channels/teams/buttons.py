"""What a button carries, and the turn that pressing it makes. It grants nothing: it runs as whoever pressed."""

import secrets
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel, ValidationError

from assistant.turn import Turn
from channels.teams.elements import inert
from intents.blocks import Action
from intents.forms import read_form
from intents.registry import INTENTS, Write
from services.kernel.orm import Json

# A form's inputs come back beside it, each under its field's name.
_OURS = "talentflow"


class Press(BaseModel):
    action: Action | None = None
    is_form: bool = False
    confirm: UUID | None = None
    cancel: UUID | None = None
    key: str | None = None
    """Makes the button single-use. Reading twice is harmless, so a button that only reads has none."""

    @classmethod
    def of(cls, action: Action, *, is_form: bool = False) -> Self:
        writes = isinstance(INTENTS.get(action.intent), Write)
        return cls(action=action, is_form=is_form, key=new_key() if writes else None)

    @classmethod
    def read(cls, data: Any) -> Self | None:
        """None for what no card of ours would send."""
        try:
            press = cls.model_validate(data.get(_OURS) if isinstance(data, dict) else None)
        except ValidationError:
            return None
        if press.is_form and press.action and (intent := INTENTS.get(press.action.intent)):
            press.action.arguments = read_form(intent, data | press.action.arguments)
        return press if press.action or press.confirm or press.cancel else None

    @property
    def replaces_card(self) -> bool:
        return self.is_form or self.action is None

    def as_turn(self) -> Turn:
        return Turn(action=self.action, confirm=self.confirm, cancel=self.cancel)

    def as_button(self, title: str) -> Json:
        button = {
            "title": inert(title),
            "data": {_OURS: self.model_dump(mode="json", exclude_defaults=True)},
            **({} if self.is_form else {"associatedInputs": "none"}),
        }
        return {"type": "Action.Execute", "verb": "press", **button, "fallback": {"type": "Action.Submit", **button}}


def new_key() -> str:
    return secrets.token_urlsafe(12)
