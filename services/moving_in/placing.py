"""Which job a row is for, and where its application stands."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from sqlalchemy import text

from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.moving_in.columns import key
from services.moving_in.dto import NO_JOB, Choices, Holds, ValueView
from services.moving_in.records import Reader, Record
from services.moving_in.stages import KINDS, OUTCOMES, Standing, standing_of
from services.requisition.service import find_job, require_approved

_STAGES = text("""
    SELECT j.id, reference_code, title, j.location, closed_as IS NOT NULL, stage_id, label, kind
    FROM app.v_job j JOIN app.v_job_stage ON job_id = j.id WHERE current_version_id IS NOT NULL ORDER BY j.id, position
""")
_CODE = re.compile(r"\bJOB-\d+\b", re.I)
_YES = re.compile(r"(?:yes|true|ja|oui|s[ií]|wahr)\b(?! ?\?)|[y1x]$|[✓✔✅☑√]", re.I)
_NO = re.compile(r"(?:no|n|not yet|false|0|nein|non|falsch|☐)$", re.I)
_MOST_SHOWN = 100
_TICK = timedelta(microseconds=1)


class Stage(NamedTuple):
    id: int
    label: str
    kind: str


@dataclass
class Job:
    id: int
    code: str
    title: str
    is_closed: bool
    stages: list[Stage] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.title} ({self.code})"

    def stage_of_kind(self, kind: str) -> Stage:
        """In a pipeline without that kind, the last stage before it."""
        order = (*KINDS, "hired")
        earlier = [each for each in self.stages if order.index(each.kind) <= order.index(kind)]
        return next((each for each in self.stages if each.kind == kind), (earlier or self.stages)[-1 if earlier else 0])


class Placement(NamedTuple):
    stage: Stage
    status: str
    applied_at: datetime
    entered_at: datetime
    ended_at: datetime | None
    is_end_dated: bool


def job_choices(ctx: Context) -> dict[str, str]:
    """Those that have been approved, by their codes."""
    return {row.reference_code: f"{row.title} ({row.reference_code})" for row in ctx.session.execute(_STAGES)}


class Placer:
    def __init__(self, ctx: Context, reader: Reader, choices: Choices) -> None:
        self._reader = reader
        self.jobs: dict[str, Job] = {}
        self._by_title: defaultdict[str, set[str]] = defaultdict(set)
        for id, code, title, location, is_closed, *stage in ctx.session.execute(_STAGES):
            self.jobs.setdefault(code, Job(id, code, title, is_closed)).stages.append(Stage(*stage))
            for name in (title, f"{title} {location}"):
                self._by_title[key(name)].add(code)
        self._default = self._named(ctx, choices.job)
        self._job_choices = {key(value): self._named(ctx, code) for value, code in choices.jobs.items()}
        self._stage_choices = self._checked(choices.stages)
        self._job_counts: Counter[str] = Counter()
        self._stage_counts: Counter[str] = Counter()
        self._stage_meanings: dict[str, str | None] = {}
        self._key = cache(key)

    def job_of(self, record: Record) -> Job | None:
        written = self._reader.line(record.cells, "job")
        self._job_counts[written] += bool(written)
        return self._find_job(written)

    def place(self, record: Record, job: Job) -> Placement:
        stage, ending = None, None
        for holds in ("stage", "status"):
            if written := self._reader.line(record.cells, holds):
                named, standing = self._read_stage(written, job)
                stage, ending = stage or named, standing.ending if ending in (None, "archived") else ending
                if not standing.is_understood:
                    record.remarks += (f"Its {holds} is not one that I know.",)
                    record.unread += (holds,)
        status = self._status(record, ending)
        stage = job.stage_of_kind("hired") if status == "hired" else stage or job.stages[0]
        return self._dated(record, stage, status)

    def job_views(self) -> list[ValueView]:
        return [
            ValueView(value=value, rows=rows, becomes=str(job) if (job := self._find_job(value)) else None)
            for value, rows in (+self._job_counts).most_common(_MOST_SHOWN)
        ]

    def stage_views(self) -> list[ValueView]:
        return [
            ValueView(value=value, rows=rows, becomes=self._stage_meanings[value])
            for value, rows in self._stage_counts.most_common(_MOST_SHOWN)
        ]

    def _named(self, ctx: Context, reference: str | None) -> Job | None:
        if reference is None or reference.lower() == NO_JOB:
            return None
        job = find_job(ctx, reference)
        require_approved(ctx, job.pk)
        return self.jobs[job.code]

    def _checked(self, choices: Mapping[str, str]) -> dict[str, str]:
        labels = {key(stage.label) for job in self.jobs.values() for stage in job.stages}
        for wanted in choices.values():
            if key(wanted) not in {*labels, *KINDS, *OUTCOMES}:
                raise Invalid("stages", f"“{wanted}” is neither a stage here nor hired, rejected or withdrawn.")
        return {key(value): wanted for value, wanted in choices.items()}

    def _find_job(self, written: str) -> Job | None:
        """A closed job gives up its title to one that is not. One that several jobs still have stands for none."""
        if (name := self._key(written)) in self._job_choices:
            return self._job_choices[name]
        codes = {code.upper() for code in _CODE.findall(written)} or self._by_title.get(name, set())
        codes = {code for code in codes if code in self.jobs and not self.jobs[code].is_closed} or codes
        return (self.jobs.get(min(codes)) if len(codes) == 1 else None) or self._default

    def _read_stage(self, written: str, job: Job) -> tuple[Stage | None, Standing]:
        meant = self._stage_choices.get(self._key(written), written)
        stage = next((each for each in job.stages[:-1] if self._key(each.label) == self._key(meant)), None)
        standing = Standing() if stage else standing_of(meant)
        stage = stage or (job.stage_of_kind(standing.kind) if standing.kind else None)
        self._stage_counts[written] += 1
        meaning = standing.ending or (stage.label if stage else "active" if standing.is_understood else None)
        self._stage_meanings[written] = meaning and meaning[0].upper() + meaning[1:]
        return stage, standing

    def _status(self, record: Record, ending: str | None) -> str:
        """Lever and Ashby archive hires too, and Greenhouse rejects those who withdrew. Their reason tells."""
        reason = self._reader.line(record.cells, "reason")
        by_reason = standing_of(reason).ending if reason else None
        if ending in ("hired", "withdrawn"):
            return ending
        if ending == "rejected" or "rejected_on" in record.dates or self._is_ticked(record, "rejected"):
            return "withdrawn" if by_reason == "withdrawn" else "rejected"
        if "hired_on" in record.dates or self._is_ticked(record, "hired"):
            return "hired"
        is_archived = ending or (reason and ("ended_on" in record.dates or (not self._reader.has("status")
                                             and self._key(self._reader.heading("reason")) != "reason")))  # fmt: skip
        return (by_reason if by_reason in OUTCOMES else "rejected") if is_archived else "active"

    def _is_ticked(self, record: Record, holds: Holds) -> bool:
        """Anything but a plain yes or no also goes into the note."""
        written = self._reader.line(record.cells, holds)
        if not written or _NO.match(written):
            return False
        is_yes = bool(_YES.match(written)) or standing_of(written).ending == holds
        record.unread += () if _YES.fullmatch(written) else (holds,)
        record.remarks += () if is_yes else (f"Its “{self._reader.heading(holds)}” is neither yes nor no.",)
        return is_yes

    def _dated(self, record: Record, stage: Stage, status: str) -> Placement:
        dates = record.dates
        applied = dates.get("applied_on") or min(dates.values(), default=self._reader.now)
        entered = max(applied, dates.get("moved_on", applied))
        if status == "active":
            return Placement(stage, status, applied, entered, None, is_end_dated=True)
        stated = dates.get("hired_on" if status == "hired" else "rejected_on") or dates.get("ended_on")
        if stated and stated < applied - timedelta(days=1):
            record.problem = "It ended before the day of the application. Check its dates."
        known = stated or dates.get("updated_on") or dates.get("moved_on")
        ended = max(known or applied, applied + _TICK)
        return Placement(
            stage, status, applied, ended if status == "hired" else min(entered, ended), ended, bool(known)
        )
