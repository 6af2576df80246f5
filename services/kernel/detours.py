"""Refusals that know where the person should go instead."""

from typing import Any

from services.kernel.errors import Conflict, Forbidden, Refusal


class Detour(Refusal):
    """The reply offers another request, which would help."""

    def __init__(self, message: str, label: str, intent: str, /, **arguments: Any) -> None:
        super().__init__(message)
        self.label, self.intent, self.arguments = label, intent, arguments


class NotYet(Detour, Conflict):
    """The record's state does not allow it."""


class NotYours(Detour, Forbidden):
    """It is for someone else to do."""


class Rerouted(Detour):
    """It amounts to the other request, so the dispatcher runs that one in its place."""

    status = 409
