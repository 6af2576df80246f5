"""Showing a stored score."""

from collections import defaultdict
from itertools import pairwise

from sqlalchemy import bindparam, select

from services.application.dto import OneApplication
from services.application.service import find_application
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.kernel.statements import among
from services.requisition.dto import WeightedRequirement
from services.requisition.service import requirements_of
from services.scoring.configurations import bound_to
from services.scoring.dto import CriterionView, Explanation, PastScore, PinnedInputs, Review
from services.scoring.models import ConfigRow, CriterionRow, Decision, Scored
from services.scoring.scorer import Criterion, scorer_version
from services.screening.service import readable_answers

_INPUTS = {
    "job_version_id": "a new version of the job",
    "scoring_config_version_id": "a new scoring configuration",
    "algorithm_code_version": "a new scorer",
    "vocabulary_version_id": "a new skills vocabulary",
    "parse_attempt_id": "a new CV, or a new reading of it",
}
_RESULTS = select(Scored).filter_by(job_application_id=bindparam("id")).order_by(Scored.id.desc())
_DECISIONS = select(Decision).filter_by(job_application_id=bindparam("id")).order_by(Decision.id.desc())
_COLUMNS = CriterionRow.__table__.c
_CRITERIA = select(_COLUMNS.ats_result_id, *(_COLUMNS[name] for name in Criterion._fields)).where(
    among(_COLUMNS.ats_result_id)
)


@query(Permission.SEE_SCORES, by_key=True)
def explain_score(ctx: Context, args: OneApplication) -> Explanation:
    """Explain an applicant's score: the points for each requirement, the CV's words behind them, and its history."""
    application = find_application(ctx, args)
    results = ctx.all(_RESULTS, id=application.pk)
    about = {
        "job": application.job,
        "application": application,
        "is_paused": application.status == "active"
        and bound_to(ctx, application.job.pk).algorithm_code_version != scorer_version(),
        "decisions": ctx.all(_DECISIONS, id=application.pk),
    }
    if not results:
        return Explanation.model_validate(about)
    current = results[0]
    config = ctx.get(ConfigRow, current.scoring_config_version_id)
    return Explanation.model_validate(
        about
        | {
            "score": current.overall_score,
            "band": current.band,
            "scored_at": current.created_at,
            "criteria": _view_criteria(ctx, current),
            "inputs": pinned_inputs(current, config),
            "review": view_review(current),
            "is_erased": current.text is None,
            "has_hidden_text": (current.profile or {}).get("has_hidden_text", False),
            "history": [_past(past, following) for following, past in pairwise(results)],
        }
    )


def stored_criteria(ctx: Context, result_ids: list[int]) -> dict[int, list[Criterion]]:
    criteria = defaultdict(list)
    for result_id, *values in ctx.session.execute(_CRITERIA, {"ids": result_ids}):
        criteria[result_id].append(Criterion._make(values))
    return criteria


def view_criterion(
    requirement: WeightedRequirement, criterion: Criterion, text: str | None, answer: str | None = None
) -> CriterionView:
    start, end = criterion.evidence_start, criterion.evidence_end
    span = (start, end) if text and start is not None and end is not None else None
    return CriterionView(
        requirement=requirement.label,
        kind=requirement.kind,
        term=requirement.term,
        must_have=requirement.must_have,
        finding=criterion.finding,
        months=criterion.months,
        points=float(criterion.contribution),
        out_of=float(criterion.weight_applied * 100),
        quote=text[start:end].strip() if text and span else None,
        span=span,
        answer=answer,
    )


def pinned_inputs(result: Scored, config: ConfigRow) -> PinnedInputs:
    return PinnedInputs(
        job_version=result.job_version_no,
        configuration=config.name,
        config_version=config.version_no,
        vocabulary_version=result.vocabulary_version_id,
        scorer_version=result.algorithm_code_version,
        cv=_cv_name(result),
        present_on=result.present_on,
    )


def why_replaced(past: Scored, following: Scored) -> list[str]:
    changed = [why for name, why in _INPUTS.items() if getattr(past, name) != getattr(following, name)]
    return changed or ["a new answer"]


def _view_criteria(ctx: Context, result: Scored) -> list[CriterionView]:
    stored = {criterion.job_requirement_id: criterion for criterion in stored_criteria(ctx, [result.id])[result.id]}
    cited = [each.application_answer_id for each in stored.values() if each.application_answer_id]
    answers = readable_answers(ctx, cited) if cited else {}
    return [
        view_criterion(
            wanted, found, result.text if result.is_own_cv else None, answers.get(found.application_answer_id or 0)
        )
        for wanted in requirements_of(ctx, result.job_version_id)
        for found in [stored[wanted.pk]]
    ]


def _past(past: Scored, following: Scored) -> PastScore:
    return PastScore(
        score=float(past.overall_score),
        job_version=past.job_version_no,
        cv=_cv_name(past),
        scored_at=past.created_at,
        replaced_because=why_replaced(past, following),
        review=view_review(past),
    )


def _cv_name(result: Scored) -> str:
    return result.filename if result.is_own_cv else "a CV that is no longer on their record"


def view_review(result: Scored) -> Review | None:
    fields = {
        "outcome": result.review_outcome,
        "note": result.review_note,
        "by": result.reviewed_by,
        "at": result.reviewed_at,
    }
    return Review.model_validate(fields) if result.review_outcome else None
