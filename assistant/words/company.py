"""The company's own words, as far as the actor may know them: its jobs, stages and colleagues."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, Text, cast, column, select, table

from assistant.words.spelling import fold
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.kernel.statements import built_once, listed
from services.pipeline.service import steps_in_sight

_JOB = table(
    "v_job", *map(column, ("id", "reference_code", "title", "location", "department", "closed_as")), schema="app"
)
_STAFF = table("app_user", column("name"), column("email"), schema="app")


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


def company_of(ctx: Context) -> Company:
    """It is read for every message, but taken apart only when its text has changed."""
    reading = _reading(ctx.visible(Subject.JOB, _JOB.c.id, Permission.READ_JOBS), steps_in_sight(ctx))
    jobs, stages, staff = ctx.session.execute(reading).one()
    return Company(_jobs(jobs), {step["label"] for step in stages}, _colleagues(staff))


@built_once
def _reading(visible: ColumnElement[bool], steps: Select[str, str]) -> Select[str, list[dict[str, str]], str]:
    jobs, staff = select(_JOB).where(visible).order_by(_JOB.c.id), select(_STAFF).order_by(_STAFF.c.email)
    return select(cast(listed(jobs), Text), listed(steps), cast(listed(staff), Text))


@lru_cache(maxsize=128)
def _jobs(text: str) -> tuple[JobLabel, ...]:
    """A closed job gives up its title to one that is not."""
    rows = json.loads(text)
    taken = {row["title"].casefold() for row in rows if not row["closed_as"]}
    return tuple(
        JobLabel(*row.values()) for row in rows if not row.pop("closed_as") or row["title"].casefold() not in taken
    )


@lru_cache(maxsize=2)
def _colleagues(text: str) -> Colleagues:
    by_word: dict[str, dict[str, str]] = defaultdict(dict)
    for row in json.loads(text):
        for word in row["name"].split():
            by_word[fold(word)][row["email"]] = f"{row['name']} ({row['email']})"
    return Colleagues(dict(by_word))
