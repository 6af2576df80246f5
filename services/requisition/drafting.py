"""Drafts are edited freely. Nothing refers to one, so no edit can move a score."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, select

from services.config.dto import alternatives
from services.config.service import check_currency, current_vocabulary, unit_id
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.amending import amended, with_answers_asked, with_questions_changed
from services.requisition.dto import (
    DraftJob,
    EditJob,
    JobDrafted,
    JobStatusChanged,
    Requirement,
    RequirementKind,
    RestoreDraft,
    SavedDraft,
    Terms,
    WeightedRequirement,
)
from services.requisition.models import DraftQuestion, DraftRequirement, Job, JobDraft, JobRow
from services.requisition.reading import find_job, view_job
from services.requisition.telling import hand_to
from services.requisition.terms import columns, latest, question_columns, read_terms, requirement_columns, weighted


@command(Permission.EDIT_JOBS)
def draft_job(ctx: Context, args: DraftJob) -> SavedDraft:
    """Start a new job, from its details, a pasted description or another job."""
    original = ctx.find(Job, args.copy_of) if args.copy_of else None
    terms = with_answers_asked(_overlaid(ctx, _latest_terms(ctx, original) if original else Terms(vacancies=1), args))
    if not terms.title:
        raise Invalid("title", "What is the job's title?")
    job = Job(
        business_unit_id=original and original.business_unit_id,
        department_id=original and original.department_id,
    )
    _place(ctx, job, args)
    ctx.add(job)
    _require_reach(ctx, job)
    _save(ctx, job, None, terms)
    ctx.emit(JobDrafted(job.id, original.id if original else None))
    ctx.undo_with(RestoreDraft(job=job.reference_code))
    return _saved(ctx, job, terms)


@command(Permission.EDIT_JOBS)
def edit_job(ctx: Context, args: EditJob) -> SavedDraft:
    """Change a job's draft. An open job keeps its approved version until the changes are approved."""
    job, draft = load_to_edit(ctx, args.job)
    before = _latest_terms(ctx, job)
    terms = _overlaid(ctx, _cleared(before, args.clear), args)
    terms = with_questions_changed(terms, args.add_questions, args.remove_questions)
    terms = _amended(ctx, terms, args.add_requirements, args.remove_requirements)
    ctx.undo_with(snapshot(ctx, job, draft))
    if args.brand or args.department:
        if job.current_version_id:
            raise Conflict("An approved job keeps its brand and department, because they decide who can see it.")
        _place(ctx, job, args)
        _require_reach(ctx, job)
    elif columns(terms) == columns(before):
        raise Invalid("add_requirements", f"What should change in {find_job(ctx, args.job)}?")
    was_waiting = bool(draft and draft.waiting_step_id)
    _save(ctx, job, draft, terms)
    return _saved(ctx, job, terms, ended_approval=was_waiting)


@command(Permission.EDIT_JOBS)
def restore_draft(ctx: Context, args: RestoreDraft) -> Undone:
    name = find_job(ctx, args.job)
    job, draft = load_with_draft(ctx, args.job)
    if args.terms:
        draft = _save(ctx, job, draft, args.terms)
        job.business_unit_id, job.department_id = args.business_unit_id, args.department_id
        hand_to(ctx, draft, args.waiting_step_id)
        draft.edited_by_user_id, draft.remind_at = args.edited_by_user_id, args.remind_at
        return Undone(summary=f"The draft of {name} is as it was before.", records=[name])
    if job.current_version_id:
        ctx.session.delete(draft)
    else:
        job.status_key = "discarded"
        ctx.emit(JobStatusChanged(job.id, "draft", "discarded"))
    return Undone(summary=f"The draft of {name} is discarded.", records=[name])


def current_terms(ctx: Context, reference: str) -> dict[str, Any]:
    """As a person would type them."""
    job = ctx.find(Job, reference)
    terms, row = _latest_terms(ctx, job), ctx.get(JobRow, job.id)
    place = {} if job.current_version_id else {"department": row.department, "brand": row.brand}
    phrases = [requirement.as_phrase() for requirement in terms.requirements or []]
    asked = [question.as_phrase() for question in terms.questions or []]
    return terms.model_dump(mode="json", exclude_none=True) | {"requirements": phrases, "questions": asked} | place


def proposed_requirements(
    ctx: Context, job_id: int, add: Sequence[Requirement] = (), remove: Sequence[Requirement] = ()
) -> list[WeightedRequirement]:
    """What these changes would make of the draft, or without one of the version in force. Nothing is saved."""
    terms = _amended(ctx, read_terms(ctx, latest(ctx, job_id)), add, remove)
    return weighted(terms.requirements or [], terms.questions or [])


def load_with_draft(ctx: Context, reference: str) -> tuple[Job, JobDraft | None]:
    job = ctx.load(Job, reference)
    return job, lock_draft(ctx, job.id)


def load_to_edit(ctx: Context, reference: str) -> tuple[Job, JobDraft | None]:
    job, draft = load_with_draft(ctx, reference)
    if job.status_key == "closed":
        raise Conflict(f"{find_job(ctx, reference)} is closed. Reopen it, or draft a new job as a copy of it.")
    return job, draft


def lock_draft(ctx: Context, job_id: int) -> JobDraft | None:
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    return ctx.lock(JobDraft, draft.id) if draft else None


def snapshot(ctx: Context, job: Job, draft: JobDraft | None) -> RestoreDraft:
    if draft is None:
        return RestoreDraft(job=job.reference_code)
    return RestoreDraft(
        job=job.reference_code,
        terms=read_terms(ctx, draft),
        edited_by_user_id=draft.edited_by_user_id,
        waiting_step_id=draft.waiting_step_id,
        remind_at=draft.remind_at,
        business_unit_id=job.business_unit_id,
        department_id=job.department_id,
    )


def _latest_terms(ctx: Context, job: Job) -> Terms:
    return read_terms(ctx, latest(ctx, job.id))


def _amended(ctx: Context, terms: Terms, added: Sequence[Requirement], removed: Sequence[Requirement]) -> Terms:
    requirements = amended(terms.requirements or [], added, removed, current_vocabulary(ctx)[1])
    return with_answers_asked(terms.model_copy(update={"requirements": requirements}))


def _cleared(terms: Terms, names: list[str]) -> Terms:
    for name in names:
        if name not in Terms.model_fields.keys() - {"title", "vacancies"}:
            raise Invalid(name, f"A job's {name} cannot be left empty.")
    terms = terms.model_copy(update=dict.fromkeys(names))
    return terms.model_copy(update={"currency": None}) if terms.salary_min is terms.salary_max is None else terms


def _overlaid(ctx: Context, terms: Terms, changes: Terms) -> Terms:
    given = {name: value for name in Terms.model_fields if (value := getattr(changes, name)) is not None}
    if "requirements" in given:
        given["requirements"] = amended([], given["requirements"], [], current_vocabulary(ctx)[1])
    return terms.model_copy(update=given)


def _place(ctx: Context, job: Job, args: DraftJob | EditJob) -> None:
    may_create = ctx.actor.can(Permission.EDIT_JOBS, everywhere=True)
    if args.brand:
        job.business_unit_id = unit_id(ctx, "brand", args.brand, may_create=may_create)
    if args.department:
        job.department_id = unit_id(ctx, "department", args.department, may_create=may_create)


def _require_reach(ctx: Context, job: Job) -> None:
    if not ctx.session.scalar(select(Job.id).where(Job.id == job.id, ctx.visible(Subject.JOB, Job.id))):
        scopes = ", ".join(sorted({grant.scope for grant in ctx.actor.grants if grant.scope}))
        raise Invalid("department", f"Your role covers {scopes}. Give the job that department or brand.")


def _save(ctx: Context, job: Job, draft: JobDraft | None, terms: Terms) -> JobDraft:
    """Any change takes the draft back from its approvers, and their chain starts again."""
    _check_salary(ctx, terms)
    draft = draft or JobDraft(job_id=job.id)
    for column, value in (columns(terms) | {"edited_by_user_id": ctx.actor.user_id}).items():
        setattr(draft, column, value)
    hand_to(ctx, draft, None)
    ctx.add(draft)
    ctx.session.execute(delete(DraftRequirement).filter_by(job_draft_id=draft.id))
    ctx.session.add_all(DraftRequirement(job_draft_id=draft.id, **row) for row in requirement_columns(terms))
    ctx.session.execute(delete(DraftQuestion).filter_by(job_draft_id=draft.id))
    ctx.session.add_all(DraftQuestion(job_draft_id=draft.id, **row) for row in question_columns(terms))
    return draft


def _saved(ctx: Context, job: Job, terms: Terms, *, ended_approval: bool = False) -> SavedDraft:
    _, vocabulary = current_vocabulary(ctx)
    skills = (each.term or "" for each in terms.requirements or [] if each.kind is RequirementKind.SKILL)
    unknown = [name for term in skills for name in alternatives(term) if not vocabulary.get(name)]
    return SavedDraft(**dict(view_job(ctx, job.id)), unknown_skills=unknown, ended_approval=ended_approval)


def _check_salary(ctx: Context, terms: Terms) -> None:
    amounts = [amount for amount in (terms.salary_min, terms.salary_max) if amount is not None]
    if amounts != sorted(amounts):
        raise Invalid("salary_max", "The top of the salary range is below its bottom.")
    if amounts and not terms.currency:
        raise Invalid("currency", "Which currency is the salary in?")
    if terms.currency and not amounts:
        raise Invalid("salary_min", f"What is the salary in {terms.currency}?")
    if terms.currency:
        check_currency(ctx, terms.currency)
