"""The closed set of things that a reply is made of. Every string in a block is plain text, never markup."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


class Action(BaseModel):
    """A button. Pressing it runs the intent as whoever pressed, so it carries no authority of its own."""

    label: str
    intent: str
    arguments: dict[str, Any] = {}


def action(label: str, intent: str, /, **arguments: Any) -> Action:
    return Action(label=label, intent=intent, arguments={k: v for k, v in arguments.items() if v is not None})


class Text(BaseModel):
    type: Literal["text"] = "text"
    text: str
    tone: Literal["lead", "body", "heading", "note", "warning", "quote"] = "body"

    def __str__(self) -> str:
        return f"“{self.text}”" if self.tone == "quote" else self.text


class Fact(BaseModel):
    label: str
    value: str
    action: Action | None = None
    """Opens what is behind a headline figure."""


class Facts(BaseModel):
    type: Literal["facts"] = "facts"
    facts: list[Fact]
    is_headline: bool = False
    """Each is a short figure, drawn large where there is room."""

    def __str__(self) -> str:
        return "\n".join(f"{fact.label}: {fact.value}" for fact in self.facts)


class Row(BaseModel):
    cells: list[str]
    detail: str | None = None
    """A second line under the cells."""
    action: Action | None = None


class Table(BaseModel):
    """The first column says what the row is."""

    type: Literal["table"] = "table"
    columns: list[str]
    rows: list[Row]
    numbered_from: int | None = None

    def __str__(self) -> str:
        return "\n".join(self._line(index, row) for index, row in enumerate(self.rows))

    def _line(self, index: int, row: Row) -> str:
        marker = "-" if self.numbered_from is None else f"{self.numbered_from + index}."
        # A bare number means nothing without its column.
        cells = [
            f"{name} {cell}" if _NUMBER.fullmatch(cell) else cell
            for name, cell in zip(self.columns, row.cells, strict=True)
        ]
        return f"{marker} {' · '.join(filter(None, cells))}" + (f"\n   {row.detail}" if row.detail else "")


class Bar(BaseModel):
    label: str
    value: int | float | None
    """None where there is no figure, which is not the same as nought."""
    detail: str | None = None
    """A second line under the bar."""
    action: Action | None = None

    @property
    def figure(self) -> str:
        return "–" if self.value is None else f"{self.value:,}".removesuffix(".0")


class Chart(BaseModel):
    """Bars compare things, a funnel's bars each lie within the one before, and a series runs through time."""

    type: Literal["chart"] = "chart"
    kind: Literal["bars", "funnel", "series"] = "bars"
    title: str
    bars: list[Bar]

    @property
    def highest(self) -> float:
        """What a full bar stands for."""
        return max((bar.value for bar in self.bars if bar.value), default=1)

    def __str__(self) -> str:
        if self.kind == "series":
            return f"{self.title}: {'; '.join(f'{bar.label}: {bar.figure}' for bar in self.bars)}"
        return "\n".join(f"{bar.label}: {bar.figure}" + (f" ({bar.detail})" if bar.detail else "") for bar in self.bars)


class FormField(BaseModel):
    name: str
    label: str
    kind: Literal["text", "prose", "lines", "number", "date", "checkbox", "select", "files"]
    required: bool
    value: str = ""
    help: str | None = None
    options: dict[str, str] = {}
    """Each value with its label: what a select allows, or what a line of text suggests."""
    error: str | None = None
    is_seldom_needed: bool = False
    """A page folds it away."""


class Form(BaseModel):
    """A channel passes what was typed, with `carried`, through `intents.forms.read_form` and runs the intent."""

    type: Literal["form"] = "form"
    intent: str
    title: str
    fields: list[FormField]
    carried: dict[str, Any] = {}
    """Arguments already given that have no field."""

    def __str__(self) -> str:
        return ""


class Choice(BaseModel):
    """Either the answers to a question, or likely next steps."""

    type: Literal["choice"] = "choice"
    options: list[Action]
    answers_question: bool = False

    def __str__(self) -> str:
        numbered = (f"{number}. {option.label}" for number, option in enumerate(self.options, 1))
        return "\n".join(numbered) if self.answers_question else ""


class Confirmation(BaseModel):
    """Drawn as two buttons, this one and Cancel."""

    type: Literal["confirmation"] = "confirmation"
    id: UUID
    label: str
    expires_at: datetime

    def __str__(self) -> str:
        return "Nothing has changed yet. Confirm or cancel."


class File(BaseModel):
    type: Literal["file"] = "file"
    filename: str
    media_type: str
    byte_size: int | None
    """None for a file that is made when it is fetched."""
    path: str
    """On this server. Fetching it needs a session or a token."""

    def __str__(self) -> str:
        return f"{self.filename}: {self.path}"


class Link(BaseModel):
    type: Literal["link"] = "link"
    label: str
    path: str
    """A page on this server."""

    def __str__(self) -> str:
        return ""


Block = Annotated[
    Text | Facts | Table | Chart | Form | Choice | Confirmation | File | Link, Field(discriminator="type")
]
