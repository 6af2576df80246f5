"""The whitelist. Declaring an intent registers it; the API, forms, help and the assistant all read it from here."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, get_type_hints

from intents.blocks import Action, Block
from intents.wording import Viewer
from services.kernel.command import Command
from services.kernel.context import Caller, Context
from services.kernel.dto import Input, Result, Undone
from services.kernel.permissions import Permission

Out = TypeVar("Out", bound=Result)
Drawn = Iterable[Block | None]
"""A presenter may yield None for a block that has nothing to show."""

INTENTS: dict[str, "Intent[Any]"] = {}


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Intent(Generic[Out]):
    name: str
    command: Command[Any, Out]
    _: KW_ONLY
    title: str
    example: str
    """Something that a person could type. Help shows it."""
    show: Callable[[Out, Viewer], Drawn] = _nothing
    next_steps: Callable[[Out], Iterable[Action]] = _nothing
    """Those that the viewer may not take are left out."""
    prepare: Callable[[Caller, Any], Input] | None = None
    """Does what needs the outside world, before the transaction, and returns the command's arguments."""
    current: Callable[[Context, str], dict[str, Any]] | None = None
    """For an edit: what its form starts from. It is given the required argument, which names the record."""
    main_fields: str = ""
    """For a long form, the names of the fields that it opens with, in order."""

    def __post_init__(self) -> None:
        if self.name in INTENTS:
            raise TypeError(f"{self.name} is declared twice.")
        if isinstance(self, Read) != (self.command.event_kind == "access"):
            raise TypeError(f"{self.name}: a Read takes a @query, and a Write or Confirm takes a @command.")
        INTENTS[self.name] = self

    @property
    def permission(self) -> Permission:
        return self.command.permission

    @property
    def description(self) -> str:
        return self.command.description

    @cached_property
    def input_model(self) -> type[Input]:
        model: type[Input] = get_type_hints(self.prepare)["args"] if self.prepare else self.command.input_model
        return model


@dataclass(frozen=True)
class Read(Intent[Out]):
    """Answers."""


@dataclass(frozen=True, kw_only=True)
class Write(Intent[Out]):
    """Runs at once for a person who asked clearly. `show` follows `ask` in a preview, and `done` afterwards."""

    ask: Callable[[Out], str]
    done: Callable[[Out], str]
    undo: Command[Any, Undone] | None = None
    """Its arguments come from the command, through `ctx.undo_with`."""
    reversed_by: str | None = None
    """The intent that reverses it, where that needs a preview of its own."""
    preview_when: Callable[[Out], bool] = lambda _: False
    so_far: Callable[[Any, Viewer], Drawn] = _nothing
    """Draws the part of the preview that comes with an `Unfinished` question."""


@dataclass(frozen=True, kw_only=True)
class Confirm(Write[Out]):
    """Always previewed."""

    preview_when: Callable[[Out], bool] = lambda _: True
