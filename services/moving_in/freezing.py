"""A confirmed plan, written down as the steps that the database will carry out."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from services.candidate.service import e164_of
from services.config.dto import key_of, protected_trait_in
from services.config.service import add_entry, entries_of
from services.kernel.context import Context
from services.moving_in.columns import key
from services.moving_in.dto import Holds
from services.moving_in.models import Batch
from services.moving_in.planning import DryRun, Step
from services.moving_in.records import DATES

_COLUMNS = [
    "position",
    "row_no",
    "fate",
    "remark",
    "job_key",
    "digest",
    "cells",
    "channel_key",
    "candidate_id",
    "person_row_no",
    "twin_id",
    "twin_row_no",
    "name",
    "location",
    "title",
    "employer",
    "contacts",
    "note",
    "job_id",
    "stage_id",
    "status_key",
    "reason_id",
    "reason",
    "applied_at",
    "entered_at",
    "ended_at",
    "cv_file_id",
    "cv_filename",
]
_OF_A_PERSON: set[Holds] = {"email", "phone", "location", "title", "employer", "tags"}
_OF_AN_APPLICATION: set[Holds] = {"job", "stage", "status", "rejected", "hired", "reason", "source", *DATES}
_BETWEEN_ITEMS = re.compile(r"[,;|\n]")
_LINK = re.compile(r"(?:https?://)?[\w-]+(?:\.[\w-]+)+(?:/[^\s,;|]*)?")
_IMPORTED = "import"
_MOST_NEW_SOURCES = 50
_MOST_ITEMS = 50
_LONGEST_NOTE = 20_000


def freeze(ctx: Context, batch: Batch, run: DryRun) -> None:
    writer = _Writer(ctx, batch, run)
    statement = f"COPY staging.import_step (batch_id, {', '.join(_COLUMNS)}) FROM STDIN"
    with ctx.connection.cursor() as cursor, cursor.copy(statement) as copy:
        for values in writer.rows():
            copy.write_row([batch.id, *map(values.get, _COLUMNS)])


class _Writer:
    def __init__(self, ctx: Context, batch: Batch, run: DryRun) -> None:
        self._batch, self._run, self._reader = batch, run, run.reader
        self._sources = self._find_sources(ctx)
        rejected = (step for step in run.steps if step.placement and step.placement.status == "rejected")
        reasons = {self._reader.line(step.record.cells, "reason") for step in rejected}
        self._reasons = _reason_ids(ctx, reasons)
        self._notes: set[tuple[int, str, int]] = set()
        self._refused: Counter[str] = Counter()

    def rows(self) -> Iterator[dict[str, Any]]:
        for position, step in enumerate(self._run.steps):
            values = {"position": position, "row_no": step.record.number, "fate": step.fate} | self._intake(step)
            if step.person:
                values |= {"candidate_id": step.person.id, "person_row_no": step.person.row_no}
            if step.person and step.fate != "already":
                values |= self._application(step) | self._person(step) | {"note": self._note(step)}
            yield values

    def _find_sources(self, ctx: Context) -> dict[str, str]:
        """Reports group by source, so the commonest that are new join the company's list."""
        used = Counter(self._reader.line(step.record.cells, "source") for step in self._run.steps if step.placement)
        entries = entries_of(ctx, "source")
        known = {key(name): each.key for each in entries for name in (each.key, each.label)}
        new = [label for label, _ in used.most_common() if key(label) and key_of(label) and len(label) <= 60]
        room = _MOST_NEW_SOURCES
        for label in new:
            if key(label) not in known and room:
                known[key(label)], room = add_entry(ctx, "source", label).key, room - 1
        return {label: known[key(label)] for label in used if key(label) in known}

    def _intake(self, step: Step) -> dict[str, Any]:
        """A row that is refused again is the same delivery, and one that was imported before does not land again."""
        reader, record = self._reader, step.record
        kept = zip(reader.table.headings, reader.holds, record.cells, strict=True)
        cells = json.dumps({heading: cell for heading, holds, cell in kept if cell and holds != "ignore"})
        delivery = f"{self._batch.code} {record.number}"
        if step.fate == "refused":
            content = key("".join(record.cells))
            self._refused[content] += 1
            delivery = f"{content} {self._refused[content]}"
        source = self._sources.get(reader.line(record.cells, "source")) if step.placement else None
        return {
            "remark": step.remark or None,
            "job_key": step.job_key,
            "digest": hashlib.sha256(delivery.encode()).digest(),
            "cells": None if step.fate == "already" else cells,
            "channel_key": source or _IMPORTED,
            "applied_at": self._run.first_date(record),
            "job_id": step.job and step.job.id,
            "cv_filename": step.cv,
            "cv_file_id": step.cv and self._run.sheet.cvs[step.cv],
        }

    def _person(self, step: Step) -> dict[str, Any]:
        if step.fate != "new" or not step.person:
            return {}
        record, line = step.record, self._reader.line
        links = [link for cell in self._reader.values(record.cells, "links") for link in _LINK.findall(cell[:2000])]
        contacts = {
            "emails": [(each, each, self._run.directory.owns(step.person, each)) for each in record.emails],
            "phones": [(each, e164_of(each) if "+" in each else None) for each in record.phones],
            "links": [link if link.startswith("http") else f"https://{link}" for link in links[:_MOST_ITEMS]],
            "skills": self._items(step, "skills"),
            "tags": [tag for tag in self._items(step, "tags") if not protected_trait_in(tag)],
        }
        return {
            "name": record.name,
            "location": line(record.cells, "location") or None,
            "title": line(record.cells, "title") or None,
            "employer": line(record.cells, "employer") or None,
            "contacts": json.dumps({name: items for name, items in contacts.items() if items}),
            "twin_id": step.twin and step.twin.id,
            "twin_row_no": step.twin and step.twin.row_no,
        }

    def _items(self, step: Step, holds: Holds) -> list[str]:
        cells = self._reader.values(step.record.cells, holds)
        items = (" ".join(item.split())[:60] for cell in cells for item in _BETWEEN_ITEMS.split(cell))
        return list(dict.fromkeys(filter(None, items)))[:_MOST_ITEMS]

    def _application(self, step: Step) -> dict[str, Any]:
        if not (place := step.placement):
            return {}
        reason = self._reader.line(step.record.cells, "reason")
        return {
            "stage_id": place.stage.id,
            "status_key": place.status,
            "reason_id": self._reasons[reason] if place.status == "rejected" else None,
            "reason": reason or None,
            "entered_at": place.entered_at,
            "ended_at": place.ended_at,
        }

    def _note(self, step: Step) -> str | None:
        """Its notes, then by heading the cells that have no other place. A CV replaces skills and links."""
        reader, cells = self._reader, step.record.cells
        homeless: set[Holds] = {"extra", "skills", "links", *step.record.unread}
        if step.person and (step.person, step.job_key) in self._run.directory.imported and not step.placement:
            return None
        if not step.placement:
            homeless |= _OF_AN_APPLICATION
        elif step.placement.status == "active":
            homeless.add("reason")
        if step.fate != "new":
            homeless |= _OF_A_PERSON
        if reader.line(cells, "source") not in self._sources:
            homeless.add("source")
        rest = zip(reader.table.headings, reader.holds, cells, strict=True)
        lines = [
            *reader.values(cells, "notes"),
            *(f"{h}: {cell}" for h, holds, cell in rest if cell and holds in homeless),
        ]
        written = (id(step.person), step.job_key, hash(tuple(cells)))
        if not lines or written in self._notes:
            return None
        self._notes.add(written)
        return "\n".join(lines)[:_LONGEST_NOTE]


def _reason_ids(ctx: Context, reasons: set[str]) -> dict[str, int]:
    """A reason that is not on the company's list is filed under Other, and its words are kept."""
    entries = entries_of(ctx, "rejection_reason")
    known = {key(name): each.id for each in entries for name in (each.key, each.label)}
    return {reason: known.get(key(reason), known["other"]) for reason in reasons}
