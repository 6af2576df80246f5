"""One turn with the model: it asks for tools, the dispatcher runs them, and our code draws the reply."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from assistant.agent.briefing import HANDLE, Briefing
from assistant.agent.prose import Prose
from assistant.agent.reading import ReadText, read_text
from assistant.agent.toolbox import MORE_TOOLS, QUIETLY, READ_TEXT, Toolbox
from intents import confirmations, dispatcher
from intents.forms import validate
from intents.registry import Intent
from intents.reply import Reply
from intents.wording import warning
from services.ai_orchestration.dto import (
    Capability,
    LoggedCompletion,
    ModelRequest,
    ModelUnavailable,
    ToolCall,
    ToolReturn,
)
from services.ai_orchestration.service import LanguageModel
from services.kernel.access import ActorKind
from services.kernel.context import Caller
from services.kernel.errors import Invalid

_INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text(encoding="utf-8")


@dataclass(frozen=True)
class _Shown:
    reply: Reply
    request: int


class Exchange:
    def __init__(
        self,
        model: LanguageModel,
        caller: Caller,
        briefing: Briefing,
        likely_intents: list[str],
        on_text: Callable[[str], None] | None = None,
        capability: Capability = Capability.CONVERSATION,
    ) -> None:
        self.caller = caller.acting_as(ActorKind.AI_AGENT)
        self.toolbox = Toolbox(caller.actor, likely_intents)
        self.prose = Prose(briefing, on_text)
        self.tokens = 0
        self._model, self._briefing, self._capability = model, briefing, capability
        self._messages = briefing.opening()
        self._deadline: float | None = None
        self._requests = self._tool_calls = 0
        self._shown: list[_Shown] = []
        self._look_ups: list[Reply] = []
        self._reports: dict[str, dict[str, Any]] = {}

    @property
    def replies(self) -> list[Reply]:
        """What the person is to see. A look-up after which nothing else came was the answer."""
        return [shown.reply for shown in self._shown] or self._look_ups[-1:]

    def run(self) -> LoggedCompletion:
        """Returns the model's last word."""
        while (logged := self.ask()).completion.calls:
            for call in logged.completion.calls:
                self.answer(call)
        return logged

    def ask(self) -> LoggedCompletion:
        limits = self._model.settings
        if self._requests >= limits.turn_requests:
            raise ModelUnavailable("The turn took too many requests")
        self._requests += 1
        subjects = list(self._briefing.records)
        request = ModelRequest(self._capability, _INSTRUCTIONS, list(self._messages), self._allowance(), subjects)
        tools = self.toolbox.offered(has_texts=bool(self._briefing.texts))
        logged = self._model.converse(self.caller, request, tools, self.prose.feed)
        self.prose.flush()
        self.caller = replace(self.caller, ai_run_id=logged.run_id)
        self.tokens += logged.tokens
        self._tool_calls += len(logged.completion.calls)
        if self._tool_calls > limits.turn_tool_calls:
            raise ModelUnavailable("The turn took too many tool calls")
        self._messages.append(logged.completion)
        return logged

    def answer(self, call: ToolCall, report: dict[str, Any] | None = None) -> None:
        """Runs the tool, unless its report is given."""
        try:
            report = report or self._use(call)
        except Invalid as mistake:
            report = {"error": str(mistake)}
        self._messages.append(ToolReturn(call, report))

    def abandon(self) -> None:
        """Nobody will see its previews, so none may be left waiting."""
        for reply in self.replies:
            if reply.confirmation:
                confirmations.cancel(self.caller, reply.confirmation.id, "replaced")

    def _allowance(self) -> float:
        """The seconds that another call may take."""
        limits = self._model.settings
        self._deadline = self._deadline or time.monotonic() + limits.turn_seconds
        if self.tokens >= limits.turn_tokens or time.monotonic() >= self._deadline:
            raise ModelUnavailable("The turn took too long, or too many tokens")
        return self._deadline - time.monotonic()

    def _use(self, call: ToolCall) -> dict[str, Any]:
        if call.arguments is None:
            raise Invalid("", "The arguments must be one JSON object.")
        if call.name == MORE_TOOLS:
            return self.toolbox.add(call.arguments.get("names"))
        if call.name == READ_TEXT:
            return self._read(validate(ReadText, call.arguments))
        if intent := self.toolbox.intent(call.name):
            return self._dispatch(intent, call.arguments)
        raise Invalid("", "There is no such tool.")

    def _dispatch(self, intent: Intent[Any], given: dict[str, Any]) -> dict[str, Any]:
        arguments = {name: value for name, value in given.items() if name != QUIETLY and value is not None}
        if HANDLE.search(repr(arguments)):
            raise Invalid("", "Only read_text takes a handle.")
        if self.caller.actor.can(intent.permission):
            _check(intent, arguments)
        key = repr((intent.name, sorted(arguments.items())))
        if key in self._reports:
            return self._reports[key]
        reply = dispatcher.run(self.caller, intent.name, arguments)
        report = self._briefing.report(reply)
        if reply.confirmation:
            self.prose.mute()
        if given.get(QUIETLY) is True and reply.outcome == "answered":
            self._look_ups.append(reply)
        else:
            self._reports[key] = report
            self._show(reply)
            self.prose.back_with(report.get("result"))
        return report

    def _read(self, args: ReadText) -> dict[str, Any]:
        if args.handle not in self._briefing.texts:
            raise Invalid("handle", "There is no such handle in this turn.")
        source, seconds = self._briefing.texts[args.handle], self._allowance()
        try:
            passages, tokens = read_text(self._model, self.caller, source, args.question, seconds)
        except ModelUnavailable as why:
            self._show(Reply(outcome="refused", blocks=[warning(f"I could not have that text read. {why}.")]))
            return {"error": "The text cannot be read now. Show it to the person instead."}
        self.tokens += tokens
        self._show(passages)
        return {"outcome": "answered", "note": "The person is shown the passages."}

    def _show(self, reply: Reply) -> None:
        """A refusal that the model has seen and tried to mend is no longer the answer."""
        self._shown = [
            shown
            for shown in self._shown
            if shown.reply.status == 200 or shown.reply.intent != reply.intent or shown.request == self._requests
        ]
        self._shown.append(_Shown(reply, self._requests))


def _check(intent: Intent[Any], arguments: dict[str, Any]) -> None:
    """A wrong argument is the model's to mend. A missing one goes on to the dispatcher, which asks the person."""
    try:
        validate(intent.input_model, arguments)
    except Invalid as mistake:
        if not mistake.field or mistake.field in arguments:
            raise
