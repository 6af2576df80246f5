"""`talentflow import` for a spreadsheet: previews it, asks, shows progress and reports on each row."""

import sys
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from db.errors import SetupError
from intents import confirmations, dispatcher
from intents.blocks import Choice, Confirmation, File, Form
from intents.catalogue.moving_in import fate_of, tally
from intents.reply import Reply
from services.intake.dto import MAX_UPLOAD_BYTES
from services.kernel.context import Caller
from services.moving_in.dto import BatchView, Plan
from services.moving_in.service import carry_on, every_row

_ACTION = "intake.import"
_HINTS = {
    "dates": "Say which with --dates day-first or --dates month-first.",
    "tab": "Name it with --tab.",
    "columns": "Say so with, for example, --column 'Who=name' --column 'Reach at=email'.",
}


def import_sheet(caller: Caller, files: list[Path], choices: dict[str, Any], *, is_confirmed: bool) -> BatchView | None:
    """None if it was only previewed."""
    reply = dispatcher.run(caller, _ACTION, {"files": _read(files), **choices})
    while reply.confirmation:
        _show(reply)
        if not is_confirmed and not (sys.stdin.isatty() and typer.confirm("Import it?")):
            confirmations.cancel(caller, reply.confirmation.id)
            print("Nothing was imported. Add --yes to confirm.")
            return None
        reply = confirmations.confirm(caller, reply.confirmation.id)
    if not (isinstance(reply.data, Plan) and reply.data.batch):
        hint = _HINTS.get(reply.asks_for or "", "")
        said = [str(block) for block in reply.blocks if not isinstance(block, Form)]
        raise SetupError("\n".join(printable(line) for line in "\n".join([*said, hint]).splitlines() if line))
    return _follow(caller, reply.data.batch)


def report(caller: Caller, batch: BatchView) -> None:
    with caller.transaction(_ACTION) as ctx:
        for row, _ in every_row(ctx, batch.code, with_cells=False)[1]:
            person = f"{row.name} ({row.candidate_code})" if row.candidate_code else ""
            parts = ". ".join(filter(None, [fate_of(row), person, row.application]))
            print(printable(f"Row {row.row}: {parts}. {row.remark}".strip()))
    print(printable(f"{batch}, {tally(batch.counts)}."))


def pairs(options: list[str] | None) -> dict[str, str]:
    for option in options or ():
        if "=" not in option:
            raise typer.BadParameter(f"Write “{option}” as THEIRS=OURS.")
    return {option.rpartition("=")[0]: option.rpartition("=")[2] for option in options or ()}


def printable(line: str) -> str:
    """A name in a file must not be able to steer the terminal."""
    return "".join(filter(str.isprintable, line))


def _read(files: list[Path]) -> list[dict[str, Any]]:
    try:
        if not all(path.is_file() for path in files) or sum(path.stat().st_size for path in files) > MAX_UPLOAD_BYTES:
            raise SetupError("A spreadsheet and its CVs must be regular files of at most 200 MB together.")
        return [{"filename": printable(path.name), "content": path.read_bytes()} for path in files]
    except OSError as error:
        raise SetupError(f"Cannot read {printable(str(error.filename))}: {error.strerror}.") from None


def _show(preview: Reply) -> None:
    for block in preview.blocks:
        for line in () if isinstance(block, Confirmation | Choice | File) else str(block).splitlines():
            print(printable(line))


def _follow(caller: Caller, batch: BatchView) -> BatchView:
    """It does the work itself, so it needs no worker. Beside one, the two take turns."""
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
        bar = progress.add_task("Importing", total=batch.row_count, completed=batch.counts.rows)
        while batch.state == "importing":
            batch = carry_on(caller, batch.code)
            progress.update(bar, completed=batch.counts.rows)
    return batch
