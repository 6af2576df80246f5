"""The tools on offer during one turn: the likely intents, and a way to get the others."""

from dataclasses import replace
from typing import Any

from assistant.agent.reading import ReadText
from assistant.agent.tools import intent_called, permitted, tool_for, tool_name
from intents.registry import Intent, Read
from services.ai_orchestration.dto import Tool
from services.kernel.access import Actor

MORE_TOOLS, READ_TEXT, QUIETLY = "more_tools", "read_text", "quietly"

_LIKELY = 10
_LOOK_UPS = ("candidate.search", "job.list")
_QUIETLY = {"type": "boolean", "description": "True for a look-up on the way, which the person need not see."}


class Toolbox:
    def __init__(self, actor: Actor, likely: list[str]) -> None:
        self._permitted = {intent.name: intent for intent in permitted(actor) if _is_for_models(intent)}
        likely = [name for name in likely if name in self._permitted][:_LIKELY]
        self._offered = dict.fromkeys(name for name in [*likely, *_LOOK_UPS] if name in self._permitted)

    def offered(self, *, has_texts: bool) -> list[Tool]:
        tools = [self._tool(name) for name in self._offered]
        if others := {
            tool_name(name): each.title for name, each in self._permitted.items() if name not in self._offered
        }:
            listed = "; ".join(f"{name} ({title})" for name, title in others.items())
            names = {"type": "array", "items": {"type": "string", "enum": list(others)}}
            schema = {"type": "object", "properties": {"names": names}, "required": ["names"]}
            tools.append(Tool(MORE_TOOLS, f"Get any of these tools, to call next: {listed}.", schema))
        if has_texts:
            tools.append(Tool(READ_TEXT, ReadText.__doc__ or "", ReadText.model_json_schema()))
        return tools

    def add(self, names: Any) -> dict[str, Any]:
        asked = [self.intent(str(name)) for name in names] if isinstance(names, list) else []
        added = [intent.name for intent in asked if intent and intent.name in self._permitted]
        self._offered |= dict.fromkeys(added)
        return {"added": list(map(tool_name, added))}

    def intent(self, name: str) -> Intent[Any] | None:
        """Even one that is not permitted, so that the dispatcher refuses it and the audit trail shows the attempt."""
        intent = intent_called(name)
        return intent if intent and _is_for_models(intent) else None

    def _tool(self, name: str) -> Tool:
        tool = tool_for(name)
        if not isinstance(self._permitted[name], Read):
            return tool
        properties = tool.parameters.get("properties", {}) | {QUIETLY: _QUIETLY}
        return replace(tool, parameters=tool.parameters | {"properties": properties})


def _is_for_models(intent: Intent[Any]) -> bool:
    """A model has no files to give, so any that it sent would be made up."""
    return "files" not in intent.input_model.model_fields
