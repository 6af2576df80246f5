"""Refusals that say more than why: where the person should go instead, or how far the request got."""

from typing import Any

from services.kernel.dto import Result
from services.kernel.errors import Conflict, Forbidden, Invalid, Refusal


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


class Unfinished(Invalid):
    """A question that is easier to answer with the rest of the preview in sight. Like any refusal, it rolls back."""

    def __init__(self, field: str, message: str, options: dict[str, str], so_far: Result) -> None:
        super().__init__(field, message, options)
        self.so_far = so_far
