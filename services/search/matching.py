"""Who matches, as SQL. Every query starts from the index, which holds nobody merged or erased, and is scoped."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Select,
    SQLColumnExpression,
    Subquery,
    and_,
    any_,
    cast,
    func,
    literal,
    literal_column,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.sql import operators

from services.candidate.service import last_digits
from services.config.dto import Vocabulary, alternatives
from services.kernel.access import Subject
from services.kernel.context import Context, JobScopes
from services.kernel.dto import JobName
from services.kernel.errors import Invalid
from services.kernel.periods import read_period
from services.kernel.permissions import Permission
from services.pipeline.service import stages_called
from services.requisition.service import find_job
from services.search.dto import Wanted
from services.search.models import IDENTIFIER, LABEL, Applied, Entry
from services.search.terms import ANYONE, Terms, terms_of

_PHONE = re.compile(r"[+(]*(?:\d[ ()./-]*){7,}")
_CODE = re.compile(r"CAN[- ]?(\d+)", re.I)
_EMAIL = re.compile(r"(?:mailto:|<)?([^@\s<>]+@[^@\s<>]+)>?")
# For a common word the planner prefers reading every CV's vector, which is ten times slower than the index.
# A plan that is reused for other words parses them again for every row.
_PLANNING = text(
    "SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)"
)


@dataclass(frozen=True)
class Matching:
    ctx: Context
    wanted: Wanted
    terms: Terms
    job: JobName | None
    applying: list[ColumnElement[bool]]
    """What one of their applications must be like."""
    identifier: tuple[str, str] | None
    jobs_with: JobScopes

    def rows(self) -> Subquery:
        """Those who match if the order of words is ignored: the index first, then the filters and the scope."""
        found = select(Entry.candidate_id, Entry.last_seen_on, Entry.summary, Entry.document)
        if self.identifier:
            kind, value = self.identifier
            reached = select(IDENTIFIER.c.candidate_id).filter_by(kind=kind, value=value)
            found = found.where(Entry.candidate_id.in_(reached))
        found = found.where(*self._years())
        if self.terms.loose != f"({ANYONE})":
            found = found.where(matches(Entry.document, self.terms.loose))
        return found.where(*self._elsewhere(Entry.candidate_id)).subquery()

    def in_jobs_with(self, permission: Permission) -> ColumnElement[bool]:
        """For `Applied`. A list is quicker to plan with than the scope itself."""
        return _in(self.jobs_with(permission))

    def applications_of(self, people: Iterable[int]) -> ColumnElement[bool]:
        """Those that the actor may see and that fit the filters. IS TRUE makes the planner start from the people."""
        fitting = and_(self.in_jobs_with(Permission.READ_PIPELINE), *self.applying)
        return one_of(Applied.candidate_id, people) & fitting.self_group(against=operators.is_).is_(True)

    def in_order(self, document: SQLColumnExpression[Any]) -> list[ColumnElement[bool]]:
        """Only a phrase needs whole CVs read, which is slow, so this is checked last."""
        return [] if self.terms.exact == self.terms.loose else [matches(document, self.terms.exact)]

    def ids(self) -> Select[int]:
        rows = (self.rows() if self.terms.exact == self.terms.loose else first(select(self.rows()))).c
        return select(rows.candidate_id).where(*self.in_order(rows.document))

    @property
    def is_everyone(self) -> bool:
        """Whom the actor may see."""
        return not self.wanted.given()

    def includes(self, person: ColumnElement[int]) -> ColumnElement[bool]:
        return may_see(self.ctx, person) if self.is_everyone else person.in_(self.ids()).is_(True)

    def _years(self) -> Iterable[ColumnElement[bool]]:
        if self.wanted.min_years:
            yield Entry.experience_months >= self.wanted.min_years * 12
        if self.wanted.max_years is not None:
            yield Entry.experience_months < (self.wanted.max_years + 1) * 12

    def _elsewhere(self, person: SQLColumnExpression[int]) -> Iterable[ColumnElement[bool]]:
        """IS TRUE keeps each from becoming a join, which would read whole CVs' vectors in place of the index."""
        if self.applying:
            # Whoever may see an application may see its applicant.
            yield person.in_(select(Applied.candidate_id).where(*self.applying)).is_(True)
        else:
            yield may_see(self.ctx, person)
        labels = [("tag", tag) for tag in self.wanted.tags] + [("pool", self.wanted.pool)] * bool(self.wanted.pool)
        for kind, label in labels:
            keys = [func.app.label_key(each) for each in (label, *alternatives(label or ""))]
            yield person.in_(select(LABEL.c.candidate_id).where(LABEL.c.kind == kind, LABEL.c.label_key.in_(keys))).is_(
                True
            )
        if labels:
            yield self.ctx.under(Permission.USE_POOLS).visible(Subject.CANDIDATE, person)


def matching(ctx: Context, wanted: Wanted, vocabulary: Vocabulary) -> Matching:
    ctx = ctx.under(Permission.READ_CANDIDATES)
    if (wanted.min_years or 0) > (99 if wanted.max_years is None else wanted.max_years):
        raise Invalid("max_years", f"The most years cannot be fewer than the least, {wanted.min_years}.")
    plan_for_the_index(ctx)
    job = find_job(ctx, wanted.job) if wanted.job else None
    identifier = identifier_in(wanted.query or "")
    terms = terms_of(ctx, wanted.without("query", None) if identifier else wanted, vocabulary)
    jobs_with = ctx.job_scopes()
    return Matching(ctx, wanted, terms, job, _applying(ctx, wanted, job, jobs_with), identifier, jobs_with)


def plan_for_the_index(ctx: Context) -> None:
    ctx.session.execute(_PLANNING)


def identifier_in(query: str) -> tuple[str, str] | None:
    """Its kind and its value, if the query is just a code, an e-mail address or a phone number."""
    if code := _CODE.fullmatch(query):
        return "code", f"CAN-{code[1]}"
    if email := _EMAIL.fullmatch(query):
        return "email", email[1].lower()
    return ("phone", last_digits(query)) if _PHONE.fullmatch(query) else None


def may_see(ctx: Context, person: SQLColumnExpression[int]) -> ColumnElement[bool]:
    return ctx.visible(Subject.CANDIDATE, person, Permission.READ_CANDIDATES)


def matches(document: SQLColumnExpression[Any], query: str) -> ColumnElement[bool]:
    return and_(document.bool_op("@@")(cast(query, TSQUERY)))


def one_of(column: SQLColumnExpression[Any], ids: Iterable[int]) -> ColumnElement[bool]:
    """One parameter, where IN would take one for each."""
    return column == any_(cast(literal("{" + ",".join(map(str, ids)) + "}"), ARRAY(BigInteger)))


def first(rows: Select[*tuple[Any, ...]]) -> Subquery:
    """Keeps the planner from merging these rows' conditions with those applied to them afterwards."""
    return rows.offset(literal_column("0")).subquery()


def _applying(ctx: Context, wanted: Wanted, job: JobName | None, jobs_with: JobScopes) -> list[ColumnElement[bool]]:
    conditions = [Applied.job_id == job.pk] if job else []
    if not (wanted.stage or wanted.status or wanted.period):
        return [*conditions, ctx.visible(Subject.APPLICATION, Applied.id)] if job else []
    ctx = ctx.under(Permission.READ_PIPELINE)
    if wanted.stage or wanted.status:
        conditions.append(Applied.status.in_([wanted.status] if wanted.status else ["active", "hired"]))
    if wanted.period:
        conditions += _within(ctx, Applied.ended_at if wanted.has_ended else Applied.applied_at, wanted.period)
    if wanted.stage:
        conditions.append(Applied.stage.in_(stages_called(ctx, wanted.stage)))
    return [*conditions, _in(jobs_with(Permission.READ_PIPELINE))]


def _within(ctx: Context, instant: SQLColumnExpression[Any], words: str) -> Iterable[ColumnElement[bool]]:
    if (period := read_period(words, ctx.actor.today)) is None:
        raise Invalid("period", f"“{words}” is not a period that I can read. Try last year or the last 3 months.")
    if period.since:
        yield instant >= ctx.actor.start_of(period.since)
    if period.until:
        yield instant < ctx.actor.start_of(period.until + timedelta(days=1))


def _in(jobs: set[int] | None) -> ColumnElement[bool]:
    return true() if jobs is None else one_of(Applied.job_id, jobs)
