from typing import Any, Self

from pydantic import BaseModel

from intents.blocks import Action


class Doubt(BaseModel):
    """Something to ask before a request can run."""

    field: str
    question: str
    options: dict[str, str] = {}


class ChainChange(BaseModel):
    """Approvers, as the chain labels them."""

    add: list[str] = []
    remove: list[str] = []
    beside: str | None = None
    """Without one, those added go at the start or the end."""
    is_before: bool = False


class Request(BaseModel):
    """An intent with the arguments read so far."""

    intent: str
    arguments: dict[str, Any] = {}
    is_exact: bool = True
    """False if it may not be what was meant, in which case a write is previewed."""
    doubts: list[Doubt] = []
    unread: list[str] = []
    """Words that went into no argument. The reply owns up to them."""
    may_hide_a_request: bool = False
    """Its text ends in words that would be a command on their own."""
    reweighed: dict[str, float] = {}
    """Requirements, each with how many times its present weight it should have."""
    successors: dict[str, str] = {}
    """New requirements, each with the one whose place it takes."""
    chain_change: ChainChange | None = None
    namesakes: list[str] = []
    """Who else its candidate's name could have meant, for "no, the other one"."""

    def answered(self, field: str, value: Any) -> Self:
        doubt = next((doubt for doubt in self.doubts if doubt.field == field), None)
        given = self.arguments.get(field)
        is_one_more = doubt is not None and isinstance(given, list) and not isinstance(value, list)
        changes: dict[str, Any] = {
            "arguments": self.arguments | {field: [*(given or ()), value] if is_one_more else value},
            "doubts": [other for other in self.doubts if other is not doubt],
        }
        if doubt and field == "candidate":
            changes["namesakes"] = [code for code in doubt.options if code != value]
        return self.model_copy(update=changes)

    def button(self, label: str) -> Action:
        return Action(label=label, intent=self.intent, arguments=self.arguments)
