"""Which jobs and which days a report covers for this reader, and what it must leave out for them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any, Literal, TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Row, column, exists, func, or_, select, table, text

from services.analytics.dto import FEWEST, USUAL_PERIODS, Covered, Filters
from services.analytics.wording import days_in_words
from services.config.service import unit_id
from services.kernel.access import Actor, Subject
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Forbidden, Invalid
from services.kernel.periods import Period, Unit, divide, read_period, whole
from services.kernel.permissions import Permission, Role
from services.requisition.service import find_job

Figure = TypeVar("Figure")

IN_SCOPE = "job_id = ANY (CAST(:jobs AS bigint[]))"
IN_PERIOD = f"{IN_SCOPE} AND occurred_at >= CAST(:start AS timestamptz) AND occurred_at < CAST(:end AS timestamptz)"
PART = "width_bucket(occurred_at, CAST(:edges AS timestamptz[]))"
"""Which of a `Timeline`'s parts a row is in, from 1."""

_JOB = table("job", column("id"), column("department_id"), column("current_primary_recruiter_id"), schema="app")
_NAME = table("v_job", column("id"), column("reference_code"), column("title"), schema="app")
_TEAM = table("job_assignment", column("job_id"), column("user_id"), column("valid_to"), schema="app")
_GRANT = table("v_grant", column("id"), column("job_id"), schema="app")
_USER = table("app_user", column("id"), column("name"), column("email"), schema="app")
_DEPARTMENT = table("department", column("id"), column("label"), schema="ref")
_EARLIEST = f"""
    SELECT least((SELECT min(applied_at) FROM app.job_application WHERE {IN_SCOPE}),
                 (SELECT min(moved.applied_at) FROM app.v_report_transfer moved JOIN app.job_application USING (id)
                  WHERE {IN_SCOPE}))
"""
_CHOICES = """
    SELECT j.reference_code AS code, j.title, j.department, j.owner, u.email
    FROM app.v_job j LEFT JOIN app.app_user u ON u.id = j.owner_id
    WHERE j.id = ANY (CAST(:jobs AS bigint[])) AND j.current_version_id IS NOT NULL
    ORDER BY j.status_key = 'closed', j.id
"""


@dataclass(frozen=True)
class Timeline:
    unit: Unit
    parts: list[tuple[date, date]]
    edges: list[datetime]


@dataclass(frozen=True)
class Scope:
    ctx: Context
    jobs: list[int]
    covers: Covered

    def rows(self, query: str, **values: object) -> Sequence[Row[*tuple[Any, ...]]]:
        """The query may use `IN_SCOPE` and `IN_PERIOD`."""
        since, until, start_of = self.covers.since, self.covers.until, self.ctx.actor.start_of
        start = start_of(since) if since else "-infinity"
        end = start_of(until + timedelta(days=1)) if until else "infinity"
        return self.ctx.session.execute(text(query), {"jobs": self.jobs, "start": start, "end": end} | values).all()

    def timeline(self) -> Timeline:
        """An open period runs from the first application, and none runs past today."""
        today, first = self.ctx.actor.today, self.covers.since
        if first is None:
            [(earliest,)] = self.rows(_EARLIEST)
            first = earliest.astimezone(ZoneInfo(self.covers.time_zone)).date() if earliest else today
            first = first.replace(day=1) if self.covers.is_aggregate else first
        unit, parts = divide(first, min(self.covers.until or today, today), is_monthly=self.covers.is_aggregate)
        return Timeline(unit, parts, [self.ctx.actor.start_of(since) for since, _ in parts])

    def hides(self, people: int) -> bool:
        return self.covers.is_aggregate and 0 < people < FEWEST

    def unless_few(self, figure: Figure, people: int) -> Figure | None:
        return None if self.hides(people) else figure

    def jobs_with(self, permission: Permission) -> list[int]:
        allowed = self.ctx.job_scopes()(permission)
        return [job for job in self.jobs if allowed is None or job in allowed]


def scope_of(ctx: Context, args: Filters) -> Scope:
    ctx = ctx.under(Permission.READ_REPORTS)
    # One job and the whole company want very different plans.
    ctx.session.execute(select(func.set_config("plan_cache_mode", "force_custom_plan", True)))
    actor, sees_people = ctx.actor, ctx.actor.can(Permission.READ_PIPELINE)
    if (args.job or args.owner) and not sees_people:
        raise _too_narrow()
    job = find_job(ctx.under(Permission.READ_JOBS), args.job) if args.job else None
    department = _department(ctx, args.department) if args.department else None
    owner = colleague(ctx, "owner", args.owner) if args.owner else None

    overseer = replace(actor, grants=tuple(grant for grant in actor.grants if grant.role is not Role.RECRUITER))
    jobs = select(_JOB.c.id, ctx.visible(Subject.JOB, _JOB.c.id, Permission.READ_PIPELINE)).where(
        or_(overseer.can_on(Permission.READ_REPORTS, Subject.JOB, _JOB.c.id), _is_own(ctx)),
        *([_JOB.c.id == job.pk] if job else []),
        *([_JOB.c.department_id == department.id] if department else []),
        *([_JOB.c.current_primary_recruiter_id == owner.id] if owner else []),
    )
    seen = dict(ctx.session.execute(jobs).all())
    is_own_jobs = not overseer.can(Permission.READ_REPORTS)
    is_aggregate = not (sees_people and all(seen.values()))
    if (job or owner) and is_aggregate:
        raise _too_narrow()
    if not seen and (is_own_jobs and (job or department or (owner and owner.id != actor.user_id))):
        raise Forbidden(f"Your role reports only on the jobs that you work on, and {_none_of(job)}.")
    if not seen and job and not (department or owner):
        raise Forbidden(f"Your role does not let you see reports on {job}.")

    since, until = _period(actor, args, is_aggregate=is_aggregate)
    named: dict[str, object] = {"since": since, "until": until, "job": job and job.code}
    named |= {"department": department and department.label, "owner": owner and owner.email}
    covers = Covered(
        since=since,
        until=until,
        time_zone=actor.time_zone,
        job=job,
        namesakes=_namesakes(ctx, job) if job else [],
        department=department.label if department else None,
        owner=owner.name if owner else None,
        is_own_jobs=is_own_jobs,
        is_aggregate=is_aggregate,
        words="",
        filters={name: str(value) for name, value in named.items() if value},
    )
    covers.words = f"{_jobs_in_words(actor, covers)}, {days_in_words(since, until, actor.date_order)}"
    return Scope(ctx, sorted(seen), covers)


def filter_choices(ctx: Context) -> dict[str, dict[str, str]]:
    """For a page's filters: each value that would show this reader something, with its label."""
    scope = scope_of(ctx, Filters())
    jobs = scope.rows(_CHOICES)
    choices = {
        "department": {
            job.department: job.department
            for job in sorted(jobs, key=lambda job: job.department or "")
            if job.department
        }
    }
    if not scope.covers.is_aggregate:
        choices["job"] = {job.code: f"{job.title} ({job.code})" for job in jobs}
        choices["owner"] = dict(sorted({job.email: job.owner for job in jobs if job.email}.items()))
    return choices


def _jobs_in_words(actor: Actor, covers: Covered) -> str:
    if covers.job:
        return str(covers.job)
    is_theirs = covers.owner == actor.name or (covers.is_own_jobs and not covers.owner)
    is_everywhere = actor.can(Permission.READ_REPORTS, everywhere=True)
    whose = "your jobs" if is_theirs else f"{covers.owner}'s jobs" if covers.owner else None
    if covers.department:
        return f"{whose} in {covers.department}" if whose else covers.department
    return whose or ("all jobs" if is_everywhere else "the jobs that you oversee")


def colleague(ctx: Context, field: Literal["owner", "recruiter"], words: str) -> Row[*tuple[Any, ...]]:
    """By address, by whole or first name, or "me"."""
    words, name = words.lower(), func.lower(_USER.c.name)
    named = or_(_USER.c.email == words, name == words, func.split_part(name, " ", 1) == words)
    found = ctx.session.execute(
        select(_USER).where(_USER.c.id == ctx.actor.user_id if words in ("me", "my", "mine") else named)
    ).all()
    if len(found) != 1:
        question = f"Which {words.title()}?" if found else f"I can't find a colleague called “{words}”. Who is it?"
        raise Invalid(field, question, {each.email: f"{each.name} ({each.email})" for each in found})
    return found[0]


def _department(ctx: Context, name: str) -> Row[*tuple[Any, ...]]:
    department_id = unit_id(ctx, "department", name, may_create=False)
    return ctx.session.execute(select(_DEPARTMENT).where(_DEPARTMENT.c.id == department_id)).one()


def _namesakes(ctx: Context, job: JobName) -> list[str]:
    same = (func.lower(_NAME.c.title) == job.title.lower(), _NAME.c.id != job.pk)
    codes = select(_NAME.c.reference_code).where(*same, ctx.visible(Subject.JOB, _NAME.c.id, Permission.READ_JOBS))
    return list(ctx.session.scalars(codes.order_by(_NAME.c.id.desc())))


def _is_own(ctx: Context) -> ColumnElement[bool]:
    """A recruiter's own jobs are those whose team they are on, and any that their role was given for by name."""
    is_on_team = exists().where(
        _TEAM.c.job_id == _JOB.c.id, _TEAM.c.user_id == ctx.actor.user_id, _TEAM.c.valid_to.is_(None)
    )
    as_recruiter = [grant.id for grant in ctx.actor.grants if grant.role is Role.RECRUITER]
    was_given = exists().where(_GRANT.c.job_id == _JOB.c.id, _GRANT.c.id.in_(as_recruiter))
    return was_given | (is_on_team & ctx.visible(Subject.JOB, _JOB.c.id))


def _period(actor: Actor, args: Filters, *, is_aggregate: bool) -> Period:
    said = read_period(args.period, actor.today) if args.period else Period(None, None)
    if said is None:
        question = f"“{args.period}” is not a period that I can read. Which do you mean?"
        raise Invalid("period", question, {example: example.capitalize() for example in USUAL_PERIODS})
    since, until = args.since or said.since, args.until or said.until
    if since and until and since > until:
        raise Invalid("until", f"That period ends on {until:%-d %b %Y}, before it starts. When should it end?")
    if is_aggregate:
        return Period(since and whole("month", since)[0], until and whole("month", until)[1])
    return Period(since, until)


def _none_of(job: JobName | None) -> str:
    return f"{job} is not one of them" if job else "none of them fits that"


def _too_narrow() -> Forbidden:
    return Forbidden(
        "Your role sees totals for the company or a department. One job or one recruiter's jobs could single "
        "someone out."
    )
