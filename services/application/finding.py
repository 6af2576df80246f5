"""Which applications someone means."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import ColumnElement, Select, bindparam, column, false, func, or_, select, table, true

from services.application.by_answer import answered
from services.application.dto import ApplicationView, Criteria, OneApplication, Status
from services.application.models import DELETED, Application, ApplicationRow, CurrentScore
from services.application.sources import came_by
from services.candidate.service import find_candidate
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.dto import CandidateName, JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.orm import id_or_code
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role
from services.kernel.statements import among, built_once
from services.pipeline.dto import KINDS, name_key
from services.pipeline.service import plans_of, visible_plans
from services.requisition.service import find_job

_JOB = table("job", column("id"), column("current_primary_recruiter_id"), schema="app")
_OWN_OWNER = table("v_own_owner", column("id"), column("user_id"), schema="app")
_NOES = table("v_triage_no", column("job_application_id"), column("user_id"), schema="app")
_OF_PERSON = ApplicationRow.candidate_id == bindparam("person")
_BY_ID = select(ApplicationRow).where(among(ApplicationRow.id))
_IS_LIVE = ApplicationRow.id.not_in(DELETED)
_ORDERS: dict[str, tuple[Any, ...]] = {
    "best": (CurrentScore.overall_score.desc().nulls_last(), Application.id),
    "worst": (CurrentScore.overall_score.asc().nulls_last(), Application.id),
    "newest": (Application.applied_at.desc(), Application.id.desc()),
    "longest_waiting": (Application.stage_entered_at, Application.id),
}


class Matches(NamedTuple):
    """Queries of ids."""

    in_order: Select[int]
    to_count: Select[int]
    """Without the scores, if only the order needs them."""
    unscored: Select[int]


def find_application(ctx: Context, args: OneApplication, prefer: Sequence[Status] = ("active",)) -> ApplicationView:
    """The latest attempt. Without a job, those with a preferred status come first, and a tie is asked about."""
    person = find_candidate(ctx, args.candidate)
    job = find_job(ctx, args.job) if args.job else None
    return the_one_meant(person, job, applications_of(ctx, person), prefer)


def the_one_meant(
    person: CandidateName, job: JobName | None, theirs: list[ApplicationView], prefer: Sequence[Status] = ("active",)
) -> ApplicationView:
    in_turn = sorted(theirs, key=lambda found: (found.status == "active", found.attempt_no))
    latest = {found.job.pk: found for found in in_turn if not job or found.job.pk == job.pk}
    if not latest:
        raise Conflict(f"{person} has not applied to {job or 'any job that you work on'}.")
    likely = [found for found in latest.values() if found.status in prefer] or list(latest.values())
    if len(likely) > 1:
        options = {found.job.code: f"{found.job}, {standing(found)}" for found in likely}
        raise Invalid("job", f"{person} has applied to {len(likely)} jobs. Which one?", options)
    return likely[0]


def applications_of(ctx: Context, person: CandidateName) -> list[ApplicationView]:
    return _visible(ctx, _OF_PERSON, person=person.pk)


def applicants_named(ctx: Context, references: Collection[str]) -> list[tuple[CandidateName, list[ApplicationView]]]:
    """`find_candidate` and `applications_of` for many people in one query, in the order given."""
    keys = {reference: id_or_code(reference) for reference in references}
    codes, ids = ([key for key in keys.values() if isinstance(key, kind)] for kind in (str, UUID))
    named = ApplicationRow.candidate_code.in_(codes) | ApplicationRow.candidate_public_id.in_(ids)
    found: dict[str | UUID, list[ApplicationView]] = defaultdict(list)
    for application in _visible(ctx, named) if keys else ():
        found[application.candidate.code].append(application)
        found[application.candidate.id].append(application)
    people = []
    for reference, key in keys.items():
        # What is left is an error, someone with no application, or the old code of someone merged.
        person = found[key][0].candidate if found[key] else find_candidate(ctx, reference)
        people.append((person, found[key] or applications_of(ctx, person)))
    return people


def view_applications(ctx: Context, ids: Sequence[int]) -> list[ApplicationView]:
    """In the order given."""
    rows = {row.id: row for row in ctx.all(_BY_ID, ids=list(ids))} if ids else {}
    return [_view(rows[id]) for id in ids]


def hold_application(ctx: Context, id: int) -> ApplicationView:
    """As it is once nobody else can change it, until this transaction ends."""
    ctx.session.execute(select(Application.id).where(Application.id == id).with_for_update(read=True))
    return view_applications(ctx, [id])[0]


def standing(application: ApplicationView) -> str:
    return application.stage if application.status == "active" else application.status


def matching(ctx: Context, criteria: Criteria, job: JobName | None, statuses: Sequence[str]) -> Matches:
    # Checking the jobs is far quicker than checking each application, and the same for all but interviewers.
    assert ctx.permission not in ROLE_PERMISSIONS[Role.INTERVIEWER]
    ids = select(Application.id).where(Application.status_key.in_(statuses), _on_jobs(ctx, job))
    if set(statuses) != {"active"}:
        ids = ids.where(Application.id.not_in(DELETED))
    if criteria.stage:
        ids = ids.where(_in_stage(ctx, criteria.stage, job))
    # Only recruiters own applications. Anyone else's are simply the ones that they can see.
    if criteria.mine and ctx.actor.can(Permission.MANAGE_APPLICATIONS):
        ids = ids.where(_is_mine(ctx))
    if criteria.noes:
        noes = select(_NOES.c.job_application_id).where(_NOES.c.user_id == ctx.actor.user_id)
        ids = ids.where(Application.id.in_(noes))
    if criteria.question or criteria.answer:
        ids = ids.where(answered(ctx, job, criteria.question, criteria.answer))
    if criteria.source:
        ids = ids.where(came_by(ctx, criteria.source))
    if criteria.applied_since:
        ids = ids.where(Application.applied_at >= ctx.actor.start_of(criteria.applied_since))
    if criteria.waiting_days is not None:
        ids = ids.where(Application.stage_entered_at <= func.now() - timedelta(days=criteria.waiting_days))

    # A hidden score must not show in the order either, so it is left out of the join.
    may_see = _on_jobs(ctx, job, Permission.SEE_SCORES)
    scored = ids.outerjoin(CurrentScore, (CurrentScore.job_application_id == Application.id) & may_see)
    score, bounds = CurrentScore.overall_score, []
    if criteria.score_at_least is not None:
        bounds.append(score >= _least_shown_as(criteria.score_at_least))
    if criteria.score_below is not None:
        bounds.append(score < _least_shown_as(criteria.score_below))
    if bounds:
        ctx.actor.require(Permission.SEE_SCORES)
    order = criteria.order or ("best" if job or bounds else "newest")
    within = scored.where(*bounds) if bounds else ids
    ranked = scored if order in ("best", "worst") and not bounds else within
    return Matches(ranked.order_by(*_ORDERS[order]), within, scored.where(score.is_(None)))


def _visible(ctx: Context, which: ColumnElement[bool], **parameters: object) -> list[ApplicationView]:
    live = () if ctx.permission is Permission.HANDLE_PRIVACY else (_IS_LIVE,)
    rows = _unmerged(which, ctx.visible(Subject.APPLICATION, ApplicationRow.id), *live)
    return [_view(row) for row in ctx.all(rows, **parameters)]


@built_once
def _unmerged(*conditions: ColumnElement[bool]) -> Select[ApplicationRow]:
    """A merged application lives on in the one that it was merged into."""
    return select(ApplicationRow).where(*conditions, ApplicationRow.status_key != "merged").order_by(ApplicationRow.id)


def _is_mine(ctx: Context) -> ColumnElement[bool]:
    """Joining `v_application_owner` would work out the owner of every application."""
    me, assigned = ctx.actor.user_id, select(_OWN_OWNER.c.id)
    jobs = ctx.session.scalars(select(_JOB.c.id).where(_JOB.c.current_primary_recruiter_id == me)).all()
    through_job = Application.job_id.in_(jobs) & Application.id.not_in(assigned)
    return through_job | Application.id.in_(assigned.where(_OWN_OWNER.c.user_id == me))


def _in_stage(ctx: Context, name: str, job: JobName | None) -> ColumnElement[bool]:
    """The name of a kind also finds the stages of that kind: across jobs, or in a job with no stage of that name."""
    plans = plans_of(ctx, [job.pk]) if job else visible_plans(ctx)
    key, jobs_by_stage = name_key(name), defaultdict(list)
    for job_id, plan in plans.items():
        named = plan.find(name)
        for stage in plan.stages:
            if stage is named or (stage.kind == key and not (job and named)):
                jobs_by_stage[stage.pk].append(job_id)
    if not jobs_by_stage and (job or key not in KINDS):
        labels = {label: label for plan in plans.values() for label in plan.labels}
        raise Invalid("stage", f"{job or 'Your pipeline'} has no stage called {name}.", labels)
    return or_(
        false(),
        *((Application.stage_id == id) & Application.job_id.in_(jobs) for id, jobs in jobs_by_stage.items()),
    )


def _on_jobs(ctx: Context, job: JobName | None, permission: Permission | None = None) -> ColumnElement[bool]:
    """The jobs in scope are looked up first, so that the planner knows how many applications to expect."""
    jobs = ctx.job_scopes()(permission or ctx.scope)
    if job:
        return Application.job_id == job.pk if jobs is None or job.pk in jobs else false()
    return true() if jobs is None else Application.job_id.in_(sorted(jobs))


def _least_shown_as(points: float) -> Decimal:
    """Scores are compared as people see them, rounded to whole points."""
    return math.ceil(points) - Decimal("0.5")


def _view(row: ApplicationRow) -> ApplicationView:
    person = CandidateName(
        pk=row.candidate_id, id=row.candidate_public_id, code=row.candidate_code, name=row.candidate_name
    )
    job = JobName(pk=row.job_id, id=row.job_public_id, code=row.job_code, title=row.job_title)
    renamed = {"pk": row.id, "id": row.public_id, "code": row.reference_code, "status": row.status_key}
    return ApplicationView.model_validate(
        vars(row) | renamed | {"candidate": person, "job": job, "title": row.current_title, "is_scored": bool(row.band)}
    )
