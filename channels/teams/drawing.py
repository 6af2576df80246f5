"""Each block as Adaptive Card elements, in one column that suits a phone. A card may end after any element."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any, assert_never

from channels.teams.buttons import Press, new_key
from channels.teams.elements import column, columns, inert, paragraph, run
from intents.blocks import (
    Action,
    Block,
    Chart,
    Choice,
    Confirmation,
    Fact,
    Facts,
    File,
    Form,
    FormField,
    Link,
    Table,
    Text,
)
from services.kernel.orm import Json

_TONES: dict[str, dict[str, Any]] = {
    "lead": {"weight": "Bolder"},
    "body": {},
    "heading": {"weight": "Bolder", "size": "Medium"},
    "note": {"isSubtle": True, "size": "Small"},
    "warning": {"color": "Attention"},
    "quote": {"italic": True},
}
# Long text is broken at a space, so that it can run over several cards.
_PASSAGE = re.compile(r".{1,2000}(?:\s|\Z)|.{1,2000}", re.DOTALL)
# In characters. On a phone, a longer row of buttons has its titles cut off.
_ROW_OF_BUTTONS, _AROUND_A_TITLE = 40, 5
_LONGEST_BAR = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"


def draw(block: Block, base_url: str) -> Iterator[Json]:
    match block:
        case Text():
            yield from (paragraph(run(part, **_TONES[block.tone])) for part in _PASSAGE.findall(str(block)))
        case Facts():
            yield from _facts(block)
        case Table():
            yield from _table(block)
        case Chart():
            yield from _chart(block)
        case Form():
            yield _form(block)
        case Choice():
            yield from _choice(block)
        case Confirmation():
            key = new_key()
            yield paragraph(run(str(block), **_TONES["note"]))
            yield from _in_rows(
                Press(confirm=block.id, key=key).as_button(block.label),
                Press(cancel=block.id, key=key).as_button("Cancel"),
            )
        case File():
            size = "" if block.byte_size is None else f" ({math.ceil(block.byte_size / 1024):,} KB)"
            yield _link(block.filename + size, base_url + block.path)
        case Link():
            yield _link(block.label, base_url + block.path)
        case _:
            assert_never(block)


def cancel_only(confirmation: Confirmation) -> Json:
    return _buttons(Press(cancel=confirmation.id, key=new_key()).as_button("Cancel"))


def _facts(block: Facts) -> Iterator[Json]:
    if block.is_headline:
        yield from (columns(*map(_figure, block.facts[at : at + 2])) for at in range(0, len(block.facts), 2))
        return
    for index, fact in enumerate(block.facts):
        label, value = paragraph(run(fact.label, isSubtle=True)), paragraph(run(fact.value))
        yield columns(column(1, label), column(2, value), spacing="Small" if index else "Default")


def _figure(fact: Fact) -> Json:
    label = run(f"{fact.label} ›", size="Small", color="Accent") if fact.action else run(fact.label, **_TONES["note"])
    opens = {"selectAction": Press.of(fact.action).as_button(fact.label)} if fact.action else {}
    return column(
        1, paragraph(label), paragraph(run(fact.value, size="Large", weight="Bolder"), spacing="None"), **opens
    )


def _table(table: Table) -> Iterator[Json]:
    """A row is a small stack, because columns do not fit on a phone."""
    for index, row in enumerate(table.rows):
        number = "" if table.numbered_from is None else f"{table.numbered_from + index}. "
        lines = [paragraph(run(number + "".join(row.cells[:1]), weight="Bolder"))]
        # A number means nothing without its column.
        cells = [
            f"{name} {cell}" if cell[0].isdigit() else cell
            for name, cell in zip(table.columns[1:], row.cells[1:], strict=True)
            if cell
        ]
        if cells:
            lines.append(paragraph(run(" · ".join(cells)), spacing="None"))
        if row.detail:
            lines.append(paragraph(run(row.detail, **_TONES["note"]), spacing="None"))
        yield _row(row.action, column("stretch", *lines), separator=True)


def _chart(chart: Chart) -> Iterator[Json]:
    """A row of block characters for each bar, since Teams' own charts are outside the card schema that we keep to."""
    yield paragraph(run(chart.title, isSubtle=True))
    for bar in chart.bars:
        full, eighths = divmod(math.ceil(8 * _LONGEST_BAR * max(bar.value or 0, 0) / chart.highest), 8)
        drawn = [run(f"{'█' * full}{_EIGHTHS[eighths].strip()} ", color="Accent")] if full or eighths else []
        lines = [paragraph(*drawn, run(bar.figure))]
        lines += [paragraph(run(bar.detail, **_TONES["note"]), spacing="None")] if bar.detail else []
        spacing = "None" if chart.kind == "series" else "Small"
        yield _row(bar.action, column(1, paragraph(run(bar.label))), column(2, *lines), spacing=spacing)


def _choice(choice: Choice) -> Iterator[Json]:
    if choice.answers_question:
        # Rows, because a button would cut off the very words that tell two answers apart.
        for number, option in enumerate(choice.options, 1):
            label = paragraph(run(f"{number}. {option.label}", color="Accent"))
            yield _row(option, column("stretch", label), separator=True)
        return
    yield from _in_rows(*(Press.of(option).as_button(option.label) for option in choice.options))


def _form(form: Form) -> Json:
    """One element, so that its inputs and its button stay on one card."""
    if any(field.kind == "files" and field.required for field in form.fields):
        return paragraph(run("Attach the files to a message in this chat, and say in it what they are for."))
    send = Press.of(Action(label=form.title, intent=form.intent, arguments=form.carried), is_form=True)
    fields = [element for field in form.fields if field.kind != "files" for element in _field(field)]
    return {"type": "Container", "items": [*fields, _buttons(send.as_button(form.title))]}


def _field(field: FormField) -> Iterator[Json]:
    if field.kind != "checkbox":
        optional = [] if field.required or field.value else [run(" (optional)", isSubtle=True)]
        yield paragraph(run(field.label, weight="Bolder"), *optional)
    yield {"id": field.name, "spacing": "Small", **_input(field)}
    for remark, tone in ((field.error, "warning"), (field.help, "note")):
        if remark:
            yield paragraph(run(remark, **_TONES[tone]), spacing="Small")


def _input(field: FormField) -> Json:
    """A value that its input could not hold is shown as text, for the person to mend."""
    match field.kind:
        case "checkbox":
            return {"type": "Input.Toggle", "title": inert(field.label), "value": field.value or "false"}
        case "select":
            choices = [{"title": inert(label), "value": value} for value, label in field.options.items()]
            chosen = {"value": field.value} if field.value in field.options else {}
            return {"type": "Input.ChoiceSet", "choices": choices, "placeholder": "Choose", **chosen}
        case "date":
            with suppress(ValueError):
                return {"type": "Input.Date", "value": field.value and date.fromisoformat(field.value).isoformat()}
        case "number" if re.fullmatch(r"(-?[0-9]{1,15})?", field.value):
            return {"type": "Input.Number", **({"value": int(field.value)} if field.value else {})}
    return {"type": "Input.Text", "value": field.value, "isMultiline": field.kind in ("prose", "lines")}


def _row(action: Action | None, *cells: Json, **layout: Any) -> Json:
    if action is None:
        return columns(*cells, **layout)
    arrow = column("auto", paragraph(run("›", color="Accent")), verticalContentAlignment="Center")
    return columns(*cells, arrow, selectAction=Press.of(action).as_button(action.label), **layout)


def _in_rows(*buttons: Json) -> Iterator[Json]:
    row: list[Json] = []
    for button in buttons:
        if row and sum(len(each["title"]) + _AROUND_A_TITLE for each in (*row, button)) > _ROW_OF_BUTTONS:
            yield _buttons(*row)
            row = []
        row.append(button)
    if row:
        yield _buttons(*row)


def _buttons(*buttons: Json) -> Json:
    return {"type": "ActionSet", "actions": list(buttons)}


def _link(label: str, url: str) -> Json:
    opens = {"type": "Action.OpenUrl", "title": inert(label), "url": url}
    return columns(column("stretch", paragraph(run(label, color="Accent"))), selectAction=opens)
