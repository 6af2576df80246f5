"""Showing a stored score, and checking that it still follows from its pinned inputs."""

from collections import defaultdict
from functools import cache

from sqlalchemy import select

from services.application.dto import OneApplication
from services.application.service import find_application
from services.candidate.dto import Profile
from services.config.service import stored_vocabulary
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.requisition.dto import WeightedRequirement
from services.requisition.service import requirements_of
from services.scoring.dto import CriterionView, Explanation, PastScore, PinnedInputs, ReplayCheck
from services.scoring.models import ConfigVersion, CriterionRow, Scored
from services.scoring.scorer import Criterion, Scorer
from services.scoring.scoring import scorer_for, scorer_version

_REPLAY_BATCH = 2000


@query(Permission.SEE_SCORES)
def explain_score(ctx: Context, args: OneApplication) -> Explanation:
    """Explain an applicant's score: the points for each requirement, the CV's words behind them, and its history."""
    application = find_application(ctx, args)
    results = ctx.all(select(Scored).filter_by(job_application_id=application.pk).order_by(Scored.id.desc()))
    if not results:
        return Explanation(application=application)
    current, *earlier = results
    stored = {criterion.job_requirement_id: criterion for criterion in _criteria(ctx, [current.id])[current.id]}
    return Explanation.model_validate(
        {
            "application": application,
            "score": current.overall_score,
            "band": current.band,
            "scored_at": current.created_at,
            "criteria": [
                _view(requirement, stored[requirement.pk], current.text)
                for requirement in requirements_of(ctx, current.job_version_id)
            ],
            "inputs": PinnedInputs(
                job_version=current.job_version_no,
                config_version=ctx.get(ConfigVersion, current.scoring_config_version_id).version_no,
                vocabulary_version=current.vocabulary_version_id,
                scorer_version=current.algorithm_code_version,
                cv=current.filename,
                present_on=current.present_on,
            ),
            "history": [
                PastScore(
                    score=float(past.overall_score),
                    job_version=past.job_version_no,
                    cv=past.filename,
                    scored_at=past.created_at,
                )
                for past in earlier
            ],
        }
    )


def replay_scores(ctx: Context) -> ReplayCheck:
    @cache
    def scorer(job_version_id: int, config_id: int, vocabulary_id: int) -> Scorer:
        return scorer_for(ctx, job_version_id, ctx.get(ConfigVersion, config_id), vocabulary(vocabulary_id))

    vocabulary = cache(lambda version: stored_vocabulary(ctx, version))
    check, last_id = ReplayCheck(), 0
    while batch := ctx.all(select(Scored).where(Scored.id > last_id).order_by(Scored.id).limit(_REPLAY_BATCH)):
        last_id, criteria = batch[-1].id, _criteria(ctx, [result.id for result in batch])
        for result in batch:
            stored = criteria[result.id]
            if not _adds_up(result, stored):
                check.faults.append(f"Score {result.public_id} is not the sum of its weighted criteria.")
            elif result.algorithm_code_version != scorer_version() or result.text is None:
                check.arithmetic_only += 1
            else:
                pinned = scorer(result.job_version_id, result.scoring_config_version_id, result.vocabulary_version_id)
                again = pinned.score(result.text, Profile.model_validate(result.profile), result.present_on)
                check.replayed += 1
                if (again.band, set(again.criteria)) != (result.band, set(stored)):
                    check.faults.append(f"Score {result.public_id} comes out differently from its pinned inputs.")
    return check


def _criteria(ctx: Context, result_ids: list[int]) -> dict[int, list[Criterion]]:
    columns = CriterionRow.__table__.c
    rows = select(columns.ats_result_id, *(columns[name] for name in Criterion._fields))
    criteria = defaultdict(list)
    for result_id, *values in ctx.session.execute(rows.where(columns.ats_result_id.in_(result_ids))):
        criteria[result_id].append(Criterion._make(values))
    return criteria


def _adds_up(result: Scored, criteria: list[Criterion]) -> bool:
    weighted = all(c.contribution == round(c.normalised_score * c.weight_applied * 100, 3) for c in criteria)
    is_whole = sum(criterion.weight_applied for criterion in criteria) == 1
    return weighted and is_whole and sum(criterion.contribution for criterion in criteria) == result.overall_score


def _view(requirement: WeightedRequirement, criterion: Criterion, text: str | None) -> CriterionView:
    start, end = criterion.evidence_start, criterion.evidence_end
    span = (start, end) if text and start is not None and end is not None else None
    return CriterionView(
        requirement=requirement.label,
        must_have=requirement.must_have,
        finding=criterion.finding,
        months=criterion.months,
        points=float(criterion.contribution),
        out_of=float(criterion.weight_applied * 100),
        quote=text[start:end].strip() if text and span else None,
        span=span,
    )
