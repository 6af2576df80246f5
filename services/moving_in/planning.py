"""The dry run: each row's fate, worked out without writing anything."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from heapq import nsmallest
from pathlib import PurePosixPath
from urllib.parse import unquote

from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.moving_in.columns import key, map_columns
from services.moving_in.directory import Directory, Person
from services.moving_in.dto import ColumnView, Counts, Fate, ImportSheet, Plan, Question, RowView
from services.moving_in.placing import Job, Placement, Placer
from services.moving_in.records import LOST_DIGITS, Reader, Record
from services.moving_in.staging import find_sheet, require_whole_company, tables_of
from services.moving_in.tables import Table
from services.requisition.service import find_job

_ROWS_SHOWN = 10
_FILLER = ("cv", "resume", "lebenslauf")


@dataclass(slots=True)
class Step:
    record: Record
    fate: Fate = "refused"
    person: Person | None = None
    twin: Person | None = None
    """Someone with another name who has their e-mail address."""
    job: Job | None = None
    job_key: str = ""
    placement: Placement | None = None
    """Only if an application is to be added."""
    cv: str | None = None

    @property
    def remark(self) -> str:
        return self.record.problem or " ".join(self.record.remarks)

    def view(self) -> RowView:
        place = self.placement
        standing = place and (place.stage.label if place.status == "active" else place.status)
        return RowView(
            row=self.record.number,
            name=self.record.name,
            fate=self.fate,
            application=f"{self.job}, {standing}, applied {place.applied_at:%-d %b %Y}" if place else "",
            remark=self.remark,
            candidate_code=self.person and self.person.code,
        )


class DryRun:
    """Stops at the first thing that has to be asked, with the plan as far as it got."""

    reader: Reader
    placer: Placer
    directory: Directory

    def __init__(self, ctx: Context, args: ImportSheet) -> None:
        require_whole_company(ctx)
        self.sheet = find_sheet(ctx, args.sheet)
        self.plan = Plan(asked=args, filename=self.sheet.filename, job=find_job(ctx, args.job) if args.job else None)
        self.steps: list[Step] = []
        self._seen: set[tuple[Person, str]] = set()
        self._cvs = {_cv_key(name): name for name, file_id in self.sheet.cvs.items() if file_id}
        for name, times in Counter(map(_cv_key, self.sheet.cvs)).items():
            if times > 1:
                self._cvs.pop(name, None)
        try:
            self._map(ctx, args)
            self._decide(ctx)
            self._sum_up()
        except Invalid as question:
            self.plan.question = Question(field=question.field, text=str(question), options=question.options)

    def require_answers(self) -> None:
        if question := self.plan.question:
            raise Invalid(question.field, question.text, question.options)

    def _map(self, ctx: Context, args: ImportSheet) -> None:
        table = self._table(args.tab)
        self.reader = reader = Reader(table, map_columns(table.headings, args.columns, table.rows), ctx.actor.time_zone)
        self.plan.withheld = table.withheld
        for index, heading in enumerate(table.headings):
            example = next((cells[index] for _, cells in table.rows if cells[index]), "")
            self.plan.columns.append(ColumnView(heading=heading, holds=reader.holds[index], example=example[:60]))
        needed = {"names": reader.has("name", "first_name", "last_name")}
        needed["e-mail addresses or phone numbers"] = reader.has("email", "phone")
        for what in (what for what, is_there in needed.items() if not is_there):
            headings = ", ".join(f"“{heading}”" for heading in table.headings[:20])
            raise Invalid("columns", f"Which column of {self.sheet.filename} holds the {what}? It has {headings}.")
        self.placer = Placer(ctx, reader, args)
        self.plan.dates = reader.settle_dates(args.dates)

    def _table(self, wanted: str | None) -> Table:
        tables = tables_of(self.sheet)
        people = [table for table in tables if {"email", "phone"} & set(map_columns(table.headings, {}))] or tables
        self.plan.tabs = [table.title for table in tables] if len(tables) > 1 else []
        fitting = [table for table in tables if key(table.title) == key(wanted)] if wanted else people
        if len(fitting) == 1:
            return fitting[0]
        options = {table.title: f"{table.title} ({len(table.rows):,} rows)" for table in people if table.title}
        why = f"has no sheet “{wanted}”" if wanted else "has people on several sheets, which are imported one by one"
        raise Invalid("tab", f"{self.sheet.filename} {why}. Which do you want?", options)

    def _decide(self, ctx: Context) -> None:
        """Oldest first, so that someone's attempts at one job are numbered as they happened."""
        records = [self.reader.read(number, cells) for number, cells in self.reader.table.rows]
        records.sort(key=self.first_date)
        self.directory = Directory(ctx, records)
        self._namesakes = Counter(
            name for name, _ in {(key(r.name), (*r.emails, *r.phones, "")[0]) for r in records if self._cvs}
        )
        self.steps = list(map(self._step, records))

    def first_date(self, record: Record) -> datetime:
        return record.dates.get("applied_on") or min(record.dates.values(), default=self.reader.now)

    def _step(self, record: Record) -> Step:
        job = None if record.problem else self.placer.job_of(record)
        placement = self.placer.place(record, job) if job else None
        if job and placement and job.is_closed and placement.status == "active":
            record.problem = (
                f"It is still active, but {job.code} is closed. Reopen the job, or give the row an outcome."
            )
        if record.problem:
            return Step(record)
        written = self.reader.line(record.cells, "job")
        step = Step(record, "known", self.directory.find(record), job=job, job_key=job.code if job else key(written))
        if step.person is None:
            step.fate, step.twin = "new", self.directory.owner_of_address(record)
            step.person = self.directory.add(record)
        if step.twin:
            record.remarks += (f"Flagged as a possible duplicate of {step.twin}, who has the same e-mail address.",)
        if written and not job:
            record.remarks += ("Its job is not clearly one here, so its history goes into a note.",)
        self._add_application(step, step.person, placement)
        self._add_cv(step, step.person)
        return step

    def _add_application(self, step: Step, person: Person, placement: Placement | None) -> None:
        """Another application to one job counts only if it is dated after the last one ended."""
        pair, until = (person, step.job_key), person.busy_until.get(step.job.id) if step.job else None
        is_later = placement and until and step.record.dates and placement.applied_at > until + timedelta(hours=24)
        if step.job and placement and (until is None or is_later):
            step.placement = placement
            person.busy_until[step.job.id] = placement.ended_at or self.reader.now + timedelta(days=365)
        elif pair in self.directory.imported:
            step.fate, step.record.remarks = "already", ()
        elif pair in self._seen:
            step.fate = "repeat"
            step.record.remarks += ("Another row has the same person and job, so this adds at most a note.",)
        elif until:
            step.record.remarks += ("They have applied to this job here too, and that application is left as it is.",)
        self._seen.add(pair)

    def _add_cv(self, step: Step, person: Person) -> None:
        record = step.record
        if not self.sheet.cvs or person.has_cv:
            return
        named = self.reader.line(record.cells, "cv")
        names = [unquote(named.split("?")[0]).replace("\\", "/").rpartition("/")[2]] if named else []
        names += [f"{address}.cv" for address in record.emails if self.directory.owns(person, address)]
        if self._namesakes[key(record.name)] == 1:
            first, _, rest = record.name.partition(" ")
            names += [f"{record.name}.cv", f"{rest} {first}.cv"]
        step.cv = next((self._cvs.pop(each) for each in map(_cv_key, names) if each in self._cvs), None)
        person.has_cv = bool(step.cv)
        if step.cv and step.fate == "already":
            step.fate = "repeat"
            record.remarks += ("It was imported before, so this adds only the CV.",)
        elif named and not step.cv:
            record.remarks += ("Its CV is not among the files.",)

    def _sum_up(self) -> None:
        plan, steps = self.plan, self.steps
        placements = [step.placement for step in steps if step.placement]
        fates = Counter(step.fate for step in steps)
        plan.counts = Counts.model_validate({"rows": len(steps), "applications": len(placements), **fates})
        plan.outcomes = dict(Counter(each.status for each in placements).most_common())
        plan.stages, plan.jobs = self.placer.stage_views(), self.placer.job_views()
        plan.cvs = sum(bool(step.cv) for step in steps)
        first = nsmallest(_ROWS_SHOWN, steps, lambda s: (s.fate != "refused", not s.remark, s.record.number))
        plan.rows = [step.view() for step in first]
        plan.warnings = self._warnings(placements)
        digest = hashlib.sha256()
        for step in steps:
            place = step.placement and step.placement[:2]
            digest.update(f"{step.record.number} {step.fate} {step.person} {step.job_key} {place};".encode())
        plan.digest = digest.hexdigest()

    def _warnings(self, placements: list[Placement]) -> list[str]:
        adding = [step for step in self.steps if step.fate not in ("refused", "already")]
        unused = sorted(self.sheet.cvs.keys() - {step.cv for step in self.steps})
        counts = {
            "Rows whose job fits none here, or several, which get a note but no application": sum(
                bool(step.job_key and not step.job) for step in adding
            ),
            "Rows with a stage or status that I do not know, which stay active unless you map it": sum(
                step.placement.status == "active"
                and bool({"stage", "status", "rejected", "hired"} & set(step.record.unread))
                for step in adding
                if step.placement
            ),
            "Applications with no date, which count from today": sum(
                not step.record.dates for step in adding if step.placement
            ),
            "Outcomes with no date, which take the day of the application": sum(
                not each.is_end_dated for each in placements
            ),
            "Possible duplicates, which are flagged and not merged": sum(bool(step.twin) for step in adding),
            "Phone numbers that Excel has rounded, which are left out": sum(
                LOST_DIGITS in step.record.remarks for step in self.steps
            ),
            "Phone numbers of bare digits, from which Excel may have dropped a 0 or a +": sum(
                number.isdigit() and number[0] != "0" for step in adding for number in step.record.phones
            ),
            f"Files that are not used, such as {''.join(unused[:1])}, as no row without a CV fits them": len(unused),
        }
        return [f"{what}: {count:,}." for what, count in counts.items() if count]


def _cv_key(filename: str) -> str:
    """ "CV_Dana Reyes.pdf" and "dana-reyes.docx" are alike."""
    stem = key(PurePosixPath(filename).stem)
    for word in _FILLER:
        stem = stem.removeprefix(word).removesuffix(word) or stem
    return stem
