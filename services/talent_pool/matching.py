"""People on file who fit a job. SQL makes a shortlist, and the scorer judges it without storing anything."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Row,
    Select,
    all_,
    any_,
    case,
    column,
    exists,
    func,
    literal,
    select,
    table,
)

from services.application.service import view_applications
from services.candidate.service import Candidate, summary_of
from services.config.dto import alternatives
from services.config.service import current_vocabulary
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Caller, Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.requisition.dto import JobView, RequirementKind, ShowJob, TermsView
from services.requisition.service import show_job
from services.scoring.dto import Estimate
from services.scoring.service import estimate
from services.search.dto import Meaning
from services.search.service import meaning_of, nearest_people
from services.talent_pool.dto import Match, Matches, PreparedRematch, Rematch
from services.talent_pool.finding import POOL_MEMBER, find_group, in_scope, members_of, pooled

_BY_SKILLS, _BY_MEANING = 70, 30
_FEW = 3000
"""Up to this many people are ranked one by one. Beyond it, the index of skills is quicker."""
_APPLICATION = table(
    "job_application",
    *map(column, ("id", "candidate_id", "job_id", "status_key", "terminal_at", "reapply_from")),
    schema="app",
)
_NOT_TO_APPROACH = table("v_not_to_approach", column("candidate_id"), schema="app")
_SKILL = table("candidate_skill", column("candidate_id"), column("label"), schema="app")


def understand_job(caller: Caller, args: Rematch) -> PreparedRematch:
    with caller.transaction("pool.rematch") as ctx:
        _, terms = job_to_fill(ctx.under(Permission.USE_POOLS), args.job)
    words = ", ".join([terms.title, *(each.term for each in terms.requirements if each.term)])
    return PreparedRematch(**dict(args), meaning=meaning_of(caller, words))


@query(Permission.USE_POOLS)
def rematch(ctx: Context, args: PreparedRematch) -> Matches:
    """Find past candidates who fit a job and are not active on it, among everyone on file or in one pool."""
    job, terms = job_to_fill(ctx, args.job)
    group = find_group(ctx, args.pool) if args.pool else None
    among = members_of(ctx, group) if group else pooled(ctx) if args.pooled_only else in_scope(ctx)
    people = shortlist(ctx, job, terms, among, args.meaning)
    # Without the right to see scores, neither the order nor who is left out may come from them.
    if may_see_scores(ctx, job.job.pk):
        fits = estimate(ctx, job.job.pk, people)
        best = sorted((id for id in people if id in fits and fits[id].band != "weak"), key=lambda id: -fits[id].score)
    else:
        fits, best = {}, _by_skills(ctx, terms, people)
    return Matches(
        job=job.job,
        takes_applicants=job.status == "open",
        pool=group.name if group else None,
        is_pooled_only=args.pooled_only,
        considered=len(people),
        matches=_matches(ctx, job, terms, best[: args.limit], fits),
    )


def job_to_fill(ctx: Context, reference: str) -> tuple[JobView, TermsView]:
    job = show_job.function(ctx, ShowJob(job=reference))
    terms = job.approved or job.draft
    if not terms or not terms.requirements:
        raise Conflict(f"{job.job} has no requirements yet, so there is nothing to match people to.")
    return job, terms


def may_see_scores(ctx: Context, job_id: int) -> bool:
    return bool(ctx.session.scalar(select(ctx.visible(Subject.JOB, literal(job_id), Permission.SEE_SCORES))))


def shortlist(ctx: Context, job: JobView, terms: TermsView, among: Select[int], meaning: Meaning | None) -> list[int]:
    """All, if they are few. Else those with the weightiest of the job's skills, and those nearest to it in meaning."""
    theirs = _APPLICATION.c.candidate_id == Candidate.id
    is_in_process = (_APPLICATION.c.job_id == job.job.pk) & (_APPLICATION.c.status_key == "active")
    unwilling = ctx.session.scalars(select(_NOT_TO_APPROACH.c.candidate_id)).all()  # Once, for the four queries below.
    free = among.where(
        Candidate.current_document_id.is_not(None),
        Candidate.id != all_(literal(unwilling, ARRAY(BigInteger))),
        ~exists().where(theirs, is_in_process | (_APPLICATION.c.status_key == "hired")),
    )
    few = list(ctx.session.scalars(free.limit(_FEW + 1)))
    if len(few) <= _BY_SKILLS + _BY_MEANING:
        return sorted(few, reverse=True)
    people = _by_skills(ctx, terms, few if len(few) <= _FEW else free) or sorted(few)[-_BY_SKILLS:]
    if meaning:
        # Without the OFFSET, the planner would list everyone who is free in order to check a hundred.
        people += [near.candidate_id for near in nearest_people(ctx, meaning, free.offset(0), _BY_MEANING)]
    return list(dict.fromkeys(people))


def _by_skills(ctx: Context, terms: TermsView, among: list[int] | Select[int]) -> list[int]:
    wanted = _wanted_skills(ctx, terms)
    met = (func.max(case((_SKILL.c.label.in_(labels), weight), else_=0)) for labels, weight in wanted)
    weight = sum(met, literal(0)).label("weight")
    holders = select(_SKILL.c.candidate_id, weight).where(_is_wanted(wanted)).group_by(_SKILL.c.candidate_id)
    if isinstance(among, list):
        holders = holders.where(_SKILL.c.candidate_id == any_(literal(among, ARRAY(BigInteger))))
    # Sorted in a subquery of its own, so that only the first few hundred are checked for scope and standing.
    ranked = holders.order_by(weight.desc(), _SKILL.c.candidate_id.desc()).offset(0).subquery().c
    best = select(ranked.candidate_id).order_by(ranked.weight.desc(), ranked.candidate_id.desc()).limit(_BY_SKILLS)
    if not isinstance(among, list):
        best = best.where(among.where(Candidate.id == ranked.candidate_id).scalar_subquery().is_not(None))
    return list(ctx.session.scalars(best))


def _wanted_skills(ctx: Context, terms: TermsView) -> list[tuple[list[str], int]]:
    """For each requirement, the labels that would meet it, and its weight in hundredths of a point."""
    _, vocabulary = current_vocabulary(ctx)
    wanted = []
    for each in terms.requirements:
        if each.kind is RequirementKind.SKILL:
            skills = map(vocabulary.resolve, alternatives(each.term or ""))
            labels = [other.label for skill in skills for other in (skill, *vocabulary.implying(skill))]
            wanted.append((labels, int(each.weight * 10_000)))
    return wanted


def _is_wanted(wanted: list[tuple[list[str], int]]) -> ColumnElement[bool]:
    return _SKILL.c.label.in_(sorted({label for labels, _ in wanted for label in labels}))


def _matches(ctx: Context, job: JobView, terms: TermsView, ids: list[int], fits: dict[int, Estimate]) -> list[Match]:
    people = {person.id: person for person in ctx.all(select(Candidate).where(Candidate.id.in_(ids)))}
    wanted = select(_SKILL).where(_SKILL.c.candidate_id.in_(ids), _is_wanted(_wanted_skills(ctx, terms)))
    skills = ctx.session.execute(wanted.order_by(_SKILL.c.label)).all()
    pools = ctx.session.execute(
        select(POOL_MEMBER).where(POOL_MEMBER.c.candidate_id.in_(ids)).order_by(POOL_MEMBER.c.name)
    ).all()
    past = _past_applications(ctx, job, ids)
    views = {view.candidate.pk: view for view in view_applications(ctx, [row.id for row in past.values()])}
    now = datetime.now(UTC)
    waits = {id: row.reapply_from for id, row in past.items() if row.job_id == job.job.pk and row.reapply_from}
    return [
        Match(
            **dict(summary_of(people[id])),
            skills=[label for whose, label in skills if whose == id],
            fit=fits.get(id),
            before=views.get(id),
            ended_at=past[id].terminal_at if id in past else None,
            cooling_off_until=waits[id] if waits.get(id, now) > now else None,
            pools=[name for whose, name in pools if whose == id],
        )
        for id in ids
    ]


def _past_applications(ctx: Context, job: JobView, ids: Sequence[int]) -> dict[int, Row[*tuple[Any, ...]]]:
    """For each person, their latest to this job, or else to any that the actor may see."""
    theirs = select(_APPLICATION).where(
        _APPLICATION.c.candidate_id.in_(ids),
        _APPLICATION.c.status_key != "merged",
        ctx.visible(Subject.APPLICATION, _APPLICATION.c.id),
    )
    rows = ctx.session.execute(theirs.order_by(_APPLICATION.c.job_id == job.job.pk, _APPLICATION.c.id))
    return {row.candidate_id: row for row in rows}
