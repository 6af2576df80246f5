from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from intents.blocks import Action, Block, File, Link, Row, action
from intents.forms import OWN_PAGES
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table, warning
from services.moving_in.dto import BatchView, Counts, Holds, Imports, Plan, Reversal, RowView, ValueView
from services.moving_in.service import import_sheet, list_imports, reverse_import, stage_sheet

IMPORTS_PAGE = "/imports"
FATES = {
    "new": "New candidate",
    "known": "Known candidate",
    "repeat": "Repeated row",
    "already": "Already imported",
    "refused": "Not imported",
}
STATES = {
    "importing": "Being imported",
    "imported": "Imported",
    "stopped": "Stopped part-way",
    "reversing": "Being reversed",
    "reversed": "Reversed",
}
HOLDS: dict[Holds, str] = {
    "name": "Full name",
    "first_name": "First name",
    "middle_name": "Middle name",
    "last_name": "Last name",
    "email": "E-mail",
    "phone": "Phone",
    "location": "Location",
    "title": "Current title",
    "employer": "Current employer",
    "links": "Links",
    "skills": "Skills",
    "tags": "Tags",
    "cv": "CV's file name",
    "job": "Job",
    "stage": "Stage",
    "status": "Status or outcome",
    "rejected": "Rejected, yes or no",
    "hired": "Hired, yes or no",
    "reason": "Reason for the outcome",
    "source": "Source",
    "applied_on": "Date applied",
    "moved_on": "Date of the last move",
    "rejected_on": "Date rejected",
    "hired_on": "Date hired",
    "ended_on": "Date of any outcome",
    "updated_on": "Date of the last activity",
    "notes": "Notes",
    "extra": "A line in the note",
    "private": "Only in the import's report",
    "ignore": "Not kept",
}
_REVERSALS = {"removed": "Removed again", "kept": "Kept, as they were worked on"}
_VALUES_SHOWN = 12


def fate_of(row: RowView) -> str:
    return _REVERSALS[row.reversal] if row.reversal else FATES[row.fate]


def tally(counts: Counts) -> str:
    if counts.removed or counts.kept:
        return f"{counted(counts.removed, 'row')} removed, {counts.kept:,} kept"
    fates = (f"{label.lower()} {getattr(counts, fate):,}" for fate, label in FATES.items() if getattr(counts, fate))
    return f"{counted(counts.rows, 'row')}{': ' if counts.rows else ''}{', '.join(fates)}"


def sheet_address(given: Mapping[str, Any], ending: str = "") -> str | None:
    """The page on which a waiting sheet's mapping is corrected."""
    query = {name: given[name] for name in ("job", "dates", "tab") if given.get(name)}
    for name in ("columns", "stages", "jobs"):
        chosen = given.get(name)
        query |= {f"{name}.{key}": value for key, value in chosen.items()} if isinstance(chosen, dict) else {}
    path = f"{IMPORTS_PAGE}/sheets/{given.get('sheet')}{ending}"
    return f"{path}?{urlencode(query)}".removesuffix("?") if given.get("sheet") else None


def row_table(rows: Iterable[RowView]) -> Block | None:
    lines = (
        Row(
            cells=[str(row.row), _person(row), fate_of(row), row.application],
            detail=row.remark or None,
            action=action("Show", "candidate.show", candidate=row.candidate_code) if row.candidate_code else None,
        )
        for row in rows
    )
    return table(["Row", "Person", "Fate", "Application"], lines)


def _person(row: RowView) -> str:
    return f"{row.name} ({row.candidate_code})" if row.candidate_code else row.name


def _added(counts: Counts) -> str:
    return f"{counted(counts.new, 'new candidate')} and {counted(counts.applications, 'application')}"


def _ask(plan: Plan) -> str:
    if plan.counts.already + plan.counts.refused == plan.counts.rows:
        return f"{plan.filename} has nothing new to import. Record it anyway?"
    return f"Import {_added(plan.counts)} from {plan.filename}?"


def _done(plan: Plan) -> str:
    is_over = plan.batch and plan.batch.state == "imported"
    return f"{'Imported' if is_over else 'Importing'} {_added(plan.counts)} from {plan.batch}."


def _plan(plan: Plan, viewer: Viewer) -> Drawn:
    if plan.batch:
        yield from _batch(plan.batch, viewer)
        return
    used = [each for each in plan.columns if each.holds not in ("extra", "private", "ignore")]
    yield facts(
        {
            "Sheet": tally(plan.counts),
            "Applications": ", ".join(f"{status} {count:,}" for status, count in plan.outcomes.items()),
            "Columns": ", ".join(f"{each.heading} → {HOLDS[each.holds]}" for each in used),
            **{HOLDS[holds]: _headings(plan, holds) for holds in ("extra", "private", "ignore")},
            "Protected, so not stored": ", ".join(plan.withheld),
            "Jobs": _meanings(plan.jobs, "no job") or plan.job,
            "Stages": _meanings(plan.stages, "not known"),
            "Dates": plan.dates and plan.dates.replace("_", " "),
            "CVs": plan.cvs or None,
        }
    )
    yield from map(warning, plan.warnings)
    yield row_table(plan.rows)
    yield note("Nobody is mailed or notified, no one's details are changed, and the import can be reversed.")
    path = sheet_address(plan.asked.model_dump(mode="json"), "/rows.csv") or ""
    yield File(filename="Dry run.csv", media_type="text/csv", byte_size=None, path=path)


def _headings(plan: Plan, holds: Holds) -> str:
    return ", ".join(each.heading for each in plan.columns if each.holds == holds)


def _meanings(values: list[ValueView], otherwise: str) -> str:
    shown = sorted(values, key=lambda each: each.becomes is not None)[:_VALUES_SHOWN]
    more = ", and more" if len(values) > len(shown) else ""
    return ", ".join(f"{each.value} → {each.becomes or otherwise}" for each in shown) + more


def _batch(batch: BatchView, viewer: Viewer) -> Drawn:
    is_partial = batch.counts.rows < batch.row_count
    yield facts(
        {
            "Done so far" if is_partial else "Rows": tally(batch.counts),
            "Confirmed": f"{viewer.time(batch.created_at)} by {batch.confirmed_by}",
        }
    )
    if batch.state == "stopped":
        yield warning("It kept failing, and the worker's log says why. Import or reverse it again to do the rest.")
    path = f"{IMPORTS_PAGE}/{batch.code}"
    yield File(filename=f"{batch.code}.csv", media_type="text/csv", byte_size=None, path=f"{path}/rows.csv")
    yield Link(label="Open the import", path=path)


def _imports(found: Imports, viewer: Viewer) -> Drawn:
    if found.rows is not None:
        [batch] = found.batches
        yield lead(f"{batch}: {STATES[batch.state].lower()}.{shown_of(len(found.rows), found.total, found.offset)}")
        yield row_table(found.rows)
        yield from _batch(batch, viewer)
        return
    shown = shown_of(len(found.batches), found.total, found.offset)
    yield lead(f"{counted(found.total, 'import')}.{shown}" if found.total else "No spreadsheet has been imported.")
    rows = (
        Row(
            cells=[str(each), viewer.day(each.created_at), each.confirmed_by, STATES[each.state]],
            detail=tally(each.counts),
            action=action("Show", "intake.imports", batch=each.code),
        )
        for each in found.batches
    )
    yield table(["File", "When", "By", "State"], rows)
    yield Link(label="Open the imports", path=IMPORTS_PAGE)


def _after_imports(found: Imports) -> Iterator[Action]:
    if found.rows is not None and found.batches[0].state in ("imported", "stopped"):
        yield action("Reverse it", "intake.reverse", batch=found.batches[0].code)


def _removed(reversal: Reversal) -> str:
    return f"{counted(reversal.people, 'candidate')} and {counted(reversal.applications, 'application')}"


def _reversal(reversal: Reversal, viewer: Viewer) -> Drawn:
    if reversal.staying:
        more = reversal.staying - len(reversal.examples)
        names = ", ".join(reversal.examples) + (f" and {more:,} more" if more else "")
        yield warning(f"Worked on since, so staying as they are: {names}.")
    yield note("The notes that it added go too. Its rows stay on record, and the sheet can be imported again.")


OWN_PAGES["intake.import"] = sheet_address

Confirm(
    "intake.import",
    import_sheet,
    prepare=stage_sheet,
    reversed_by="intake.reverse",
    title="Import a spreadsheet",
    example="import candidates from a spreadsheet",
    ask=_ask,
    done=_done,
    show=_plan,
    next_steps=lambda plan: [action("Row by row", "intake.imports", batch=plan.batch and plan.batch.code)],
)
Read(
    "intake.imports",
    list_imports,
    title="Show past imports",
    example="show past spreadsheet imports",
    show=_imports,
    next_steps=_after_imports,
)
Confirm(
    "intake.reverse",
    reverse_import,
    title="Reverse an import",
    example="reverse the last import",
    ask=lambda reversal: f"Reverse {reversal.batch}, removing {_removed(reversal)}?",
    done=lambda reversal: (
        f"{'Reversed' if reversal.batch.state == 'reversed' else 'Reversing'} {reversal.batch}, "
        f"removing {_removed(reversal)}."
    ),
    show=_reversal,
    next_steps=lambda reversal: [action("Row by row", "intake.imports", batch=reversal.batch.code)],
)
