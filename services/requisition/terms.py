"""A job's terms, to and from the rows of a draft or a version."""

import hashlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from services.kernel.context import Context
from services.requisition.dto import Salary, Terms, TermsView, WeightedRequirement
from services.requisition.models import DraftRequirement, JobDraft, JobRequirement, JobVersion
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


def read_terms(ctx: Context, row: JobDraft | JobVersion) -> Terms:
    fields = {name: getattr(row, column) for name, column in _COLUMNS.items()}
    return Terms(**fields, requirements=[_requirement(found) for found in _requirement_rows(ctx, row)])


def view_terms(ctx: Context, row: JobDraft | JobVersion) -> TermsView:
    currency = row.salary_currency_code
    return TermsView.model_validate(
        {name: getattr(row, column) for name, column in _COLUMNS.items()}
        | {
            "salary": currency and Salary(min=row.salary_min_amount, max=row.salary_max_amount, currency=currency),
            "requirements": weighted_requirements(ctx, row),
        }
    )


def weighted_requirements(ctx: Context, row: JobDraft | JobVersion) -> list[WeightedRequirement]:
    rows = _requirement_rows(ctx, row)
    draft_weights = shares([found.importance for found in rows])
    return [
        WeightedRequirement(
            pk=found.id,
            label=str(requirement := _requirement(found)),
            weight=found.weight if isinstance(found, JobRequirement) else weight,
            **requirement.model_dump(exclude={"weight"}),
        )
        for found, weight in zip(rows, draft_weights, strict=True)
    ]


def columns(terms: Terms) -> dict[str, Any]:
    values = {column: getattr(terms, name) for name, column in _COLUMNS.items()}
    content = [list(values.values()), [list(row.values()) for row in requirement_columns(terms)]]
    return values | {"content_hash": hashlib.sha256(repr(_canonical(content)).encode()).digest()}


def requirement_columns(terms: Terms) -> list[dict[str, Any]]:
    return [
        {
            "kind": requirement.kind.value,
            "term": requirement.term,
            "years": requirement.years,
            "is_mandatory": requirement.must_have,
            "importance": requirement.importance,
            "display_order": order,
        }
        for order, requirement in enumerate(terms.requirements or [])
    ]


def _requirement_rows(ctx: Context, row: JobDraft | JobVersion) -> Sequence[DraftRequirement | JobRequirement]:
    if isinstance(row, JobDraft):
        return ctx.all(select(DraftRequirement).filter_by(job_draft_id=row.id).order_by("display_order"))
    return ctx.all(select(JobRequirement).filter_by(job_version_id=row.id).order_by("display_order"))


def _requirement(row: DraftRequirement | JobRequirement) -> Requirement:
    # Not validated again: what an earlier release accepted must stay readable.
    return Requirement.model_construct(
        kind=RequirementKind(row.kind),
        term=row.term,
        years=row.years,
        must_have=row.is_mandatory,
        weight=row.importance,
    )


def _canonical(value: Any) -> Any:
    """So that 2 and 2.00 hash alike."""
    if isinstance(value, list):
        return [_canonical(item) for item in value]
    return f"{value.normalize():f}" if isinstance(value, Decimal) else value
