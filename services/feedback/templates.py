"""What a job's interviewers rate. Until someone sets that, it follows the job's requirements."""

import re
from collections.abc import Iterable
from typing import Any

from sqlalchemy import select

from services.feedback.dto import MAX_CRITERIA, ConfigureTemplate, Criterion, ShowTemplate, TemplateView
from services.feedback.models import TemplateVersion
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.requisition.dto import WeightedRequirement
from services.requisition.service import current_version_id, draft_requirements, find_job, requirements_of

_MOST_BY_DEFAULT = 8
# The other kinds are facts to check, not things to rate, and an answer may be about pay.
_GUIDANCE = {
    "skill": "Ask for a recent piece of work that used {term}: their own part, and what was hard.",
    "language": "Hold part of the conversation in {term}.",
    "title": "Ask what they were responsible for as {term}, and for a decision that was theirs.",
    "experience": "Ask for the hardest problem that they have owned from start to finish.",
}
_FOR_ANY_JOB = Criterion(name="Ability to do the job", guidance=_GUIDANCE["experience"])


@query(Permission.READ_FEEDBACK)
def show_template(ctx: Context, args: ShowTemplate) -> TemplateView:
    """Show what a job's interviewers rate, now or in an earlier version."""
    job = find_job(ctx, args.job)
    current = current_template(ctx, job.pk)
    if args.version in (None, current.version_no):
        return _view(job, current, current)
    earlier = ctx.first(select(TemplateVersion).filter_by(job_id=job.pk, version_no=args.version))
    if earlier is None:
        raise NotFound(f"The scorecard for {job} has no version {args.version}. Its latest is {current.version_no}.")
    return _view(job, earlier, current)


@command(Permission.EDIT_JOBS)
def configure_template(ctx: Context, args: ConfigureTemplate) -> TemplateView:
    """Change what a job's interviewers rate. Scorecards that are already in keep the version that they used."""
    job = find_job(ctx, args.job)
    before = pinned_template(ctx, job.pk)
    ctx.versions.require_as_previewed("scorecard", {"version": str(before.version_no)})
    start = criteria_of(before)
    is_reset = args.reset or "criteria" in args.clear
    if is_reset:
        start = _from_requirements(ctx, job.pk)
    elif args.copy_of:
        start = criteria_of(current_template(ctx, find_job(ctx, args.copy_of).pk))
    criteria = _as_stored(_changed(args.criteria or start, args))
    follows_job = is_reset and criteria == _as_stored(start)
    if criteria == before.criteria and (before.follows_job or not follows_job):
        if is_reset:
            raise Conflict(f"The scorecard for {job} already follows the job's requirements.")
        raise Invalid("criteria", f"What should interviewers rate for {job}?")
    after = TemplateVersion(job_id=job.pk, version_no=before.version_no + 1, criteria=criteria, follows_job=follows_job)
    after.created_by_user_id = ctx.actor.user_id
    return _view(job, ctx.add(after), after)


def current_criteria(ctx: Context, job: str) -> dict[str, Any]:
    criteria = criteria_of(current_template(ctx, find_job(ctx, job).pk))
    return {"criteria": [each.as_phrase() for each in criteria]}


def current_template(ctx: Context, job_id: int) -> TemplateVersion:
    """One that follows the job is stored only once something refers to it."""
    latest = ctx.first(select(TemplateVersion).filter_by(job_id=job_id).order_by(TemplateVersion.version_no.desc()))
    if latest and not latest.follows_job:
        return latest
    criteria = _as_stored(_from_requirements(ctx, job_id))
    if latest and latest.criteria == criteria:
        return latest
    version_no = latest.version_no + 1 if latest else 1
    return TemplateVersion(job_id=job_id, version_no=version_no, criteria=criteria, follows_job=True)


def pinned_template(ctx: Context, job_id: int) -> TemplateVersion:
    ctx.serialise(f"scorecard template {job_id}")
    template = current_template(ctx, job_id)
    return template if template.id else ctx.add(template)


def criteria_of(template: TemplateVersion) -> list[Criterion]:
    return list(map(Criterion.model_validate, template.criteria))


def skills_of(ctx: Context, job_id: int) -> set[str | None]:
    return {each.term for each in _requirements(ctx, job_id) if each.kind == "skill"}


def criterion_named(words: str, criteria: Iterable[Criterion]) -> Criterion | None:
    """By its whole name, or by words that begin those of only one: "postgres" is PostgreSQL."""
    said, names = _words(words), [(each, _words(each.name)) for each in criteria]
    fitting = [each for each, name in names if name == said] or [
        each for each, name in names if said and all(any(_begins(word, part) for part in name) for word in said)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[+#])+", text.casefold())


def _begins(word: str, whole: str) -> bool:
    """Java is not JavaScript, so little may be missing."""
    return word == whole or (len(word) > 2 and whole.startswith(word) and len(whole) - len(word) <= 3)


def _requirements(ctx: Context, job_id: int) -> list[WeightedRequirement]:
    version_id = current_version_id(ctx, job_id)
    return list(requirements_of(ctx, version_id) if version_id else draft_requirements(ctx, job_id) or ())


def _from_requirements(ctx: Context, job_id: int) -> list[Criterion]:
    criteria: dict[str, Criterion] = {}
    for each in sorted(_requirements(ctx, job_id), key=lambda each: (not each.must_have, -each.weight)):
        if guidance := _GUIDANCE.get(each.kind):
            name = each.term or "Depth of experience"
            criterion = Criterion(name=name, required=each.must_have, guidance=guidance.format(term=each.term))
            criteria.setdefault(name.casefold(), criterion)
    return list(criteria.values())[:_MOST_BY_DEFAULT] or [_FOR_ANY_JOB]


def _changed(start: list[Criterion], args: ConfigureTemplate) -> list[Criterion]:
    criteria = {each.name.casefold(): each for each in start}
    for name in args.remove:
        if not (gone := criterion_named(name, criteria.values())):
            has = ", ".join(each.name for each in criteria.values())
            raise Invalid("remove", f"The scorecard has no criterion called {name}. It has: {has}.")
        del criteria[gone.name.casefold()]
    for each in args.add:
        old = criteria.get(each.name.casefold(), each)
        criteria[each.name.casefold()] = Criterion(
            name=old.name, required=each.required, guidance=each.guidance or old.guidance
        )
    if not 0 < len(criteria) <= MAX_CRITERIA:
        raise Invalid("criteria", f"A scorecard has from 1 to {MAX_CRITERIA} criteria; that makes {len(criteria)}.")
    return list(criteria.values())


def _as_stored(criteria: list[Criterion]) -> list[Any]:
    return [each.model_dump() for each in criteria]


def _view(job: JobName, template: TemplateVersion, latest: TemplateVersion) -> TemplateView:
    return TemplateView(
        job=job,
        version_no=template.version_no,
        latest_version_no=latest.version_no,
        follows_job=template.follows_job,
        criteria=criteria_of(template),
    )
