from collections import Counter
from typing import get_args

from sqlalchemy import func, select

from services.application.dto import Applications, ListApplications, Pipeline, Pipelines, ShowPipeline, Status
from services.application.finding import matching, view_applications
from services.application.models import DELETED, Application
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.permissions import Permission
from services.kernel.statements import among
from services.pipeline.dto import KINDS, StagePlan, name_key
from services.pipeline.service import plans_of
from services.requisition.service import find_job, open_jobs

_GROUPS = Application.job_id, Application.status_key, Application.stage_id
_COUNTS = (
    select(*_GROUPS, func.count()).where(among(Application.job_id), Application.id.not_in(DELETED)).group_by(*_GROUPS)
)


@query(Permission.READ_PIPELINE, by_key=True)
def list_applications(ctx: Context, args: ListApplications) -> Applications:
    """List or rank applicants, by job, stage, status, score or date."""
    job = find_job(ctx, args.job) if args.job else None
    statuses = [each for each in get_args(Status) if each != "merged"] if args.status == "any" else [args.status]
    if args.stage and name_key(args.stage) == "hired":
        statuses = ["hired"]
    if not job:
        ctx.plan_afresh()
    matches = matching(ctx, args, job, statuses)
    ids = ctx.session.scalars(matches.in_order.offset(args.offset).limit(args.limit)).all()
    by_score = args.score_at_least is not None or args.score_below is not None
    return Applications(
        job=job,
        applications=view_applications(ctx, ids),
        total=ctx.total(matches.to_count, args, ids),
        offset=args.offset,
        is_mine=args.mine,
        unscored=ctx.count(matches.unscored) if by_score else 0,
    )


@query(Permission.READ_PIPELINE, by_key=True)
def show_pipeline(ctx: Context, args: ShowPipeline) -> Pipelines:
    """Count the applicants in each stage of a job, or of every open job."""
    jobs = [find_job(ctx, args.job)] if args.job else open_jobs(ctx)
    if not args.job:
        ctx.plan_afresh()
    counts: dict[int, Counter[int | str]] = {job.pk: Counter() for job in jobs}
    for job_id, status, stage_id, count in ctx.session.execute(_COUNTS, {"ids": list(counts)}):
        counts[job_id][stage_id if status in ("active", "hired") else status] += count
    plans = plans_of(ctx, counts)
    distinct = {plan.pk: plan for plan in plans.values()}
    moves = {pk: _moves(plan) for pk, plan in distinct.items()}
    return Pipelines(pipelines=[_counted(job, plans[job.pk], counts[job.pk], moves[plans[job.pk].pk]) for job in jobs])


def _moves(plan: StagePlan) -> dict[str, list[str]]:
    return {stage.label: [other.label for other in plan.moves_from(stage)] for stage in plan.stages}


def _counted(job: JobName, plan: StagePlan, counts: Counter[int | str], moves: dict[str, list[str]]) -> Pipeline:
    return Pipeline(
        job=job,
        stages={stage.label: counts[stage.pk] for stage in plan.stages},
        kinds={kind: sum(counts[stage.pk] for stage in plan.stages if stage.kind == kind) for kind in KINDS},
        moves=moves,
        rejected=counts["rejected"],
        withdrawn=counts["withdrawn"],
        transferred=counts["transferred"],
    )
