"""What scores would be. Nothing here is stored."""

from collections import Counter
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Text, cast, column, select, table

from services.candidate.dto import Profile
from services.candidate.service import candidate_names
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.dto import WeightedRequirement
from services.requisition.service import current_version_id, find_job, proposed_requirements, requirements_of
from services.scoring.configurations import bound_to, scorer_for
from services.scoring.dto import Band, Estimate, Move, PreviewScores, RankingPreview
from services.scoring.explaining import view_criterion
from services.scoring.models import AtsResult, Scorable
from services.scoring.rescoring import BEST_FIRST
from services.scoring.results import answers_for
from services.scoring.scorer import Scorer

_BATCH = 1000
_CV = table("v_cv", *map(column, ("candidate_id", "text", "profile", "received_on")), schema="app")


class _Tried(NamedTuple):
    application_id: int
    candidate_id: int
    score: Decimal
    band: Band
    score_now: Decimal
    band_now: Band


def scorer_of(ctx: Context, job_id: int) -> Scorer:
    """For the version in force, or for the draft of a job that has none."""
    version_id = current_version_id(ctx, job_id)
    requirements = requirements_of(ctx, version_id) if version_id else proposed_requirements(ctx, job_id)
    return _trying(ctx, job_id, requirements)


def estimate(ctx: Context, job_id: int, candidate_ids: Collection[int]) -> dict[int, Estimate]:
    """Leaves out people with no readable CV. The caller checks who may see the result."""
    scorer, estimates = scorer_of(ctx, job_id), {}
    for cv in ctx.session.execute(select(_CV).where(_CV.c.candidate_id.in_(candidate_ids), _CV.c.text.is_not(None))):
        made = scorer.score(cv.text, Profile.model_validate(cv.profile), cv.received_on)
        criteria = [view_criterion(*pair, cv.text) for pair in zip(scorer.requirements, made.criteria, strict=True)]
        estimates[cv.candidate_id] = Estimate(score=float(made.total), band=made.band, criteria=criteria)
    return estimates


@query(Permission.SEE_SCORES)
def preview_scores(ctx: Context, args: PreviewScores) -> RankingPreview:
    """Show how a job's ranking would change under its draft or with other requirements. No score is stored."""
    job = find_job(ctx, args.job)
    find_job(ctx.under(Permission.READ_PIPELINE), args.job)
    if (version_id := current_version_id(ctx, job.pk)) is None:
        raise Conflict(f"{job} has not been approved yet, so it has no applicants to rank.")
    now = requirements_of(ctx, version_id)
    proposed = proposed_requirements(ctx, job.pk, args.add_requirements, args.remove_requirements)
    if _terms(proposed) == _terms(now):
        raise Invalid("add_requirements", f"Those are the requirements that {job} has now. What should I try?")
    tried = list(_try_on_applicants(ctx, job.pk, _trying(ctx, job.pk, proposed)))
    before = sorted(tried, key=lambda each: (-each.score_now, each.application_id))
    after = sorted(tried, key=lambda each: (-each.score, each.application_id))
    rank_now, rank = ({each: place for place, each in enumerate(order, 1)} for order in (before, after))
    end = args.offset + args.limit
    shown, leaving = after[args.offset : end], [each for each in before[args.offset : end] if rank[each] > end]
    names = candidate_names(ctx, [each.candidate_id for each in (*shown, *leaving)])

    def move(each: _Tried) -> Move:
        places = {"rank": rank[each], "rank_now": rank_now[each]}
        return Move.model_validate(each._asdict() | places | {"candidate": names[each.candidate_id]})

    steps = [BEST_FIRST.index(each.band_now) - BEST_FIRST.index(each.band) for each in tried]
    return RankingPreview(
        job=job,
        requirements=proposed,
        requirements_now=now,
        changes=args.model_dump(mode="json", include={"add_requirements", "remove_requirements"}, exclude_unset=True),
        ranking=list(map(move, shown)),
        dropping_out=list(map(move, leaving)),
        bands=dict.fromkeys(BEST_FIRST, 0) | Counter(each.band for each in tried),
        bands_now=dict.fromkeys(BEST_FIRST, 0) | Counter(each.band_now for each in tried),
        rising=sum(step > 0 for step in steps),
        falling=sum(step < 0 for step in steps),
        total=len(tried),
        offset=args.offset,
    )


def _trying(ctx: Context, job_id: int, requirements: list[WeightedRequirement]) -> Scorer:
    if not requirements:
        raise Conflict("That leaves the job no requirements to score against.")
    return scorer_for(ctx, requirements, bound_to(ctx, job_id).id)


def _try_on_applicants(ctx: Context, job_id: int, scorer: Scorer) -> Iterator[_Tried]:
    counts = AtsResult.is_current & AtsResult.review_outcome.is_distinct_from("disregard")
    scored = (
        select(Scorable.id, Scorable.candidate_id, Scorable.text, cast(Scorable.profile, Text), Scorable.received_on)
        .add_columns(AtsResult.overall_score, AtsResult.band)
        .join(AtsResult, (AtsResult.job_application_id == Scorable.id) & counts)
    )
    ids = iter(ctx.session.scalars(select(Scorable.id).filter_by(job_id=job_id)).all())
    while batch := list(islice(ids, _BATCH)):
        answers = answers_for(ctx, scorer, batch)
        for id, candidate_id, text, profile, present, total, band in ctx.session.execute(
            scored.where(Scorable.id.in_(batch))
        ):
            made = scorer.score(text, Profile.model_validate_json(profile), present, answers.get(id, {}))
            yield _Tried(id, candidate_id, made.total, made.band, total, band)


def _terms(requirements: list[WeightedRequirement]) -> list[object]:
    return [each.model_dump() for each in requirements]
