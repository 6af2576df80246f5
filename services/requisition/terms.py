"""A job's terms, to and from the rows of a draft or a version."""

import hashlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import bindparam, select

from services.kernel.context import Context
from services.requisition.dto import AskedQuestion, Question, Salary, Terms, TermsView, WeightedRequirement
from services.requisition.models import (
    DraftQuestion,
    DraftRequirement,
    JobDraft,
    JobQuestion,
    JobRequirement,
    JobVersion,
)
from services.requisition.requirement import Requirement, RequirementKind, shares

_COLUMNS = {
    "title": "title",
    "location": "location",
    "description": "description",
    "employment_type": "employment_type_key",
    "vacancies": "vacancies",
    "salary_min": "salary_min_amount",
    "salary_max": "salary_max_amount",
    "currency": "salary_currency_code",
}
_REQUIRED = select(JobRequirement).filter_by(job_version_id=bindparam("version")).order_by("display_order")


def read_terms(ctx: Context, row: JobDraft | JobVersion) -> Terms:
    fields = {name: getattr(row, column) for name, column in _COLUMNS.items()}
    # Not validated again: what an earlier release accepted must stay readable.
    return Terms.model_construct(
        **fields,
        requirements=[_requirement(found) for found in _requirement_rows(ctx, row)],
        questions=[AskedQuestion.model_construct(**found.model_dump()) for found in questions(ctx, row)],
    )


def view_terms(ctx: Context, row: JobDraft | JobVersion) -> TermsView:
    currency = row.salary_currency_code
    return TermsView.model_validate(
        {name: getattr(row, column) for name, column in _COLUMNS.items()}
        | {
            "salary": currency and Salary(min=row.salary_min_amount, max=row.salary_max_amount, currency=currency),
            "requirements": weighted_requirements(ctx, row),
            "questions": questions(ctx, row),
        }
    )


def weighted_requirements(ctx: Context, row: JobDraft | JobVersion) -> list[WeightedRequirement]:
    rows = _requirement_rows(ctx, row)
    has_answers = any(found.kind == RequirementKind.ANSWER for found in rows)
    listed = weighted(list(map(_requirement, rows)), questions(ctx, row) if has_answers else [])
    for each, found in zip(listed, rows, strict=True):
        each.pk, each.weight = found.id, found.weight if isinstance(found, JobRequirement) else each.weight
    return listed


def weighted(requirements: list[Requirement], asked: Sequence[Question | AskedQuestion]) -> list[WeightedRequirement]:
    """Everyone who sees a job sees its labels, so a label never gives a figure of pay."""
    about_pay = {(RequirementKind.ANSWER, question.wording) for question in asked if question.is_about_pay}
    return [
        WeightedRequirement(
            is_about_pay=(is_about_pay := (each.kind, each.term) in about_pay),
            label=f"Answers as wanted to “{each.term}”" if is_about_pay else str(each),
            weight=weight,
            **each.model_dump(exclude={"weight"}),
        )
        for each, weight in zip(requirements, shares([each.importance for each in requirements]), strict=True)
    ]


def questions(ctx: Context, row: JobDraft | JobVersion) -> list[Question]:
    rows: Sequence[DraftQuestion | JobQuestion]
    if isinstance(row, JobDraft):
        rows = ctx.all(select(DraftQuestion).filter_by(job_draft_id=row.id).order_by("display_order"))
    else:
        rows = ctx.all(select(JobQuestion).filter_by(job_version_id=row.id).order_by("display_order"))
    return [Question.model_validate(vars(found) | {"pk": found.id}) for found in rows]


def latest(ctx: Context, job_id: int) -> JobDraft | JobVersion:
    """The draft, or without one the version in force."""
    draft = ctx.first(select(JobDraft).filter_by(job_id=job_id))
    row = draft or ctx.first(select(JobVersion).filter_by(job_id=job_id).order_by(JobVersion.version_no.desc()))
    assert row
    return row


def add_version(ctx: Context, version: JobVersion, terms: Terms) -> None:
    for column, value in columns(terms).items():
        setattr(version, column, value)
    ctx.add(version)
    ctx.session.add_all(JobQuestion(job_version_id=version.id, **row) for row in question_columns(terms))
    ctx.session.flush()
    rows = requirement_columns(terms)
    for row, weight in zip(rows, shares([row["importance"] for row in rows]), strict=True):
        ctx.session.add(JobRequirement(job_version_id=version.id, weight=weight, **row))


def changed_parts(old: Terms, new: Terms) -> list[str]:
    changed = (name for name in Terms.model_fields if getattr(old, name) != getattr(new, name))
    parts = ("salary" if name.startswith(("salary", "currency")) else name.replace("_", " ") for name in changed)
    return list(dict.fromkeys(parts))


def columns(terms: Terms) -> dict[str, Any]:
    values = {column: getattr(terms, name) for name, column in _COLUMNS.items()}
    rows = (values, *requirement_columns(terms), *question_columns(terms))
    content = [list(row.values()) for row in rows]
    return values | {"content_hash": hashlib.sha256(repr(_canonical(content)).encode()).digest()}


def requirement_columns(terms: Terms) -> list[dict[str, Any]]:
    return [
        {
            "kind": requirement.kind.value,
            "term": requirement.term,
            "threshold": requirement.threshold,
            "years": requirement.years,
            "is_mandatory": requirement.must_have,
            "importance": requirement.importance,
            "display_order": order,
        }
        for order, requirement in enumerate(terms.requirements or [])
    ]


def question_columns(terms: Terms) -> list[dict[str, Any]]:
    return [question.model_dump() | {"display_order": order} for order, question in enumerate(terms.questions or [])]


def _requirement_rows(ctx: Context, row: JobDraft | JobVersion) -> Sequence[DraftRequirement | JobRequirement]:
    if isinstance(row, JobDraft):
        return ctx.all(select(DraftRequirement).filter_by(job_draft_id=row.id).order_by("display_order"))
    return ctx.all(_REQUIRED, version=row.id)


def _requirement(row: DraftRequirement | JobRequirement) -> Requirement:
    return Requirement.model_construct(
        kind=RequirementKind(row.kind),
        term=row.term,
        threshold=row.threshold,
        years=row.years,
        must_have=row.is_mandatory,
        weight=row.importance,
    )


def _canonical(value: Any) -> Any:
    """So that 2 and 2.00 hash alike."""
    if isinstance(value, list):
        return [_canonical(item) for item in value]
    return f"{value.normalize():f}" if isinstance(value, Decimal) else value
