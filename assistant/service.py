from collections.abc import Callable
from dataclasses import replace
from uuid import uuid4

from assistant.turn import Turn, Understanding
from intents import confirmations, dispatcher
from intents.reply import Reply
from services.kernel.context import Caller, Runtime


class Assistant:
    """One for each process. It keeps no state of its own, and is safe to call from several threads."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def warm_up(self) -> None:
        """Loads the models now rather than on the first message."""

    def respond(self, caller: Caller, turn: Turn, on_text: Callable[[str], None] | None = None) -> Reply:
        """`on_text` gets a language model's words as they come. The reply holds them all again."""
        caller = replace(caller, conversation=turn.conversation or uuid4())
        if turn.confirm:
            return confirmations.confirm(caller, turn.confirm)
        if turn.cancel:
            return confirmations.cancel(caller, turn.cancel)
        if turn.action:
            return dispatcher.run(caller, turn.action.intent, turn.action.arguments)
        if turn.files:
            return dispatcher.run(caller, "intake.upload", {"files": turn.files, "job": turn.context.job})
        return dispatcher.run(caller, "help.show", {})

    def understand(self, caller: Caller, text: str) -> Understanding:
        raise NotImplementedError
