from collections.abc import Callable
from typing import Literal

from intents.reply import Reply
from services.kernel.context import Caller, Runtime
from services.kernel.dto import Named


class Agent:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def is_available(self, caller: Caller) -> bool:
        return False

    def respond(
        self,
        caller: Caller,
        text: str,
        history: list[tuple[Literal["user", "assistant"], str]],
        focus: list[Named],
        likely_intents: list[str],
        on_text: Callable[[str], None] | None,
    ) -> Reply | None:
        """None means that local understanding should answer instead."""
        return None


def diagnose() -> tuple[bool, str]:
    return True, "none, so local understanding answers every message"
