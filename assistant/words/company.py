"""The company's own words, as far as the actor may know them: its jobs, stages and colleagues."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Select, Text, bindparam, case, cast, column, func, select, table, true

from assistant.words.spelling import fold
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.orm import Json
from services.kernel.permissions import Permission
from services.kernel.statements import built_once, listed
from services.pipeline.service import steps_in_sight

_JOB = table(
    "v_job", *map(column, ("id", "reference_code", "title", "location", "department", "closed_as")), schema="app"
)
_USER = table("app_user", column("name"), column("email"), schema="app")

Parsed = TypeVar("Parsed")


class JobLabel(NamedTuple):
    pk: int
    code: str
    title: str
    location: str | None
    department: str | None


class Company(NamedTuple):
    jobs: tuple[JobLabel, ...]
    stages: set[str]
    colleagues: "Colleagues"


@dataclass(frozen=True)
class Colleagues:
    by_word: dict[str, dict[str, str]]
    """For each word of anyone's name, the addresses and labels of those who have it."""

    def called(self, words: set[str]) -> dict[str, str]:
        first, *others = (self.by_word.get(word, {}) for word in words)
        return {email: label for email, label in first.items() if all(email in other for other in others)}


class _Remembered(Generic[Parsed]):
    """Rows that every message needs and that seldom change. They are sent only when their digest is a new one."""

    def __init__(self, name: str, rows: Select[*tuple[Any, ...]], parse: Callable[[list[Json]], Parsed]) -> None:
        each = func.hashtextextended(cast(func.row(*rows.selected_columns), Text), 0)
        self.source = rows.with_only_columns(func.concat(func.sum(each)).label("digest")).order_by(None).cte(name)
        [digest] = self.source.c
        self.columns = digest, case((digest.is_distinct_from(bindparam(name, type_=Text)), listed(rows)))
        self.last: tuple[str | None, Parsed] = None, parse([])
        self._parse = parse

    def now(self, sent_with: tuple[str | None, Parsed], digest: str, rows: list[Json] | None) -> Parsed:
        """Another thread may have changed `last` since the statement was sent."""
        self.last = latest = sent_with if rows is None else (digest, self._parse(rows))
        return latest[1]


def company_of(ctx: Context) -> Company:
    reading, jobs = _reading(ctx.visible(Subject.JOB, _JOB.c.id, Permission.READ_JOBS), steps_in_sight(ctx))
    last_jobs, last_staff = jobs.last, _STAFF.last
    steps, *read = ctx.session.execute(reading, {"jobs": last_jobs[0], "staff": last_staff[0]}).one()
    return Company(jobs.now(last_jobs, *read[:2]), {step["label"] for step in steps}, _STAFF.now(last_staff, *read[2:]))


@built_once
def _reading(
    visible: ColumnElement[bool], steps: Select[str, str]
) -> tuple[Select[*tuple[Any, ...]], _Remembered[tuple[JobLabel, ...]]]:
    jobs = _Remembered("jobs", select(_JOB).where(visible).order_by(_JOB.c.id), _jobs)
    both = jobs.source.join(_STAFF.source, true())
    return select(listed(steps), *jobs.columns, *_STAFF.columns).select_from(both), jobs


def _jobs(rows: list[Json]) -> tuple[JobLabel, ...]:
    """A closed job gives up its title to one that is not."""
    taken = {row["title"].casefold() for row in rows if not row["closed_as"]}
    return tuple(
        JobLabel(*row.values()) for row in rows if not row.pop("closed_as") or row["title"].casefold() not in taken
    )


def _colleagues(rows: list[Json]) -> Colleagues:
    by_word: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        for word in row["name"].split():
            by_word[fold(word)][row["email"]] = f"{row['name']} ({row['email']})"
    return Colleagues(dict(by_word))


_STAFF = _Remembered("staff", select(_USER).order_by(_USER.c.email), _colleagues)
