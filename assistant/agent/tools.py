"""The registry's intents as tools, for our own model and for outside agents alike."""

from functools import cache
from typing import Any

import intents.catalogue  # noqa: F401  (declares every intent)
from intents.registry import INTENTS, Intent, Read
from services.ai_orchestration.dto import Tool
from services.kernel.access import Actor


def permitted(actor: Actor) -> list[Intent[Any]]:
    return [intent for intent in INTENTS.values() if actor.can(intent.permission)]


def tool_name(intent: str) -> str:
    """Providers allow no dot in a name."""
    return intent.replace(".", "_")


def intent_called(name: str) -> Intent[Any] | None:
    return next((intent for intent in INTENTS.values() if tool_name(intent.name) == tool_name(name)), None)


@cache
def tool_for(name: str) -> Tool:
    intent = INTENTS[name]
    effect = "" if isinstance(intent, Read) else " This only makes a preview, for the person to confirm."
    return Tool(tool_name(name), intent.description + effect, intent.input_model.model_json_schema())
