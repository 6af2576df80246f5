from sqlalchemy import select

from services.fairness.dto import Audit, AuditName, Fairness, Gate, RecordAudit, ShowFairness, Tally
from services.fairness.models import Dataset, DatasetRow, EvaluationRun, Metric
from services.fairness.rates import rate_tables
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.errors import NotFound
from services.kernel.permissions import Permission
from services.requisition.service import find_job, job_names
from services.scoring.service import configurations_in_use

_OTHERS_SHOWN = 50


@command(Permission.READ_FAIRNESS)
def record_audit(ctx: Context, args: RecordAudit) -> Audit:
    """Work out selection rates, scoring rates and impact ratios for an evaluation set. Only counts are kept."""
    job_id = find_job(ctx, args.job).pk if args.job else None
    dataset = ctx.add(Dataset(job_id=job_id, **args.model_dump(exclude={"job", "tallies"})))
    ctx.session.add_all(Metric(evaluation_dataset_id=dataset.id, **dict(tally)) for tally in args.tallies)
    return _view(ctx, ctx.get(DatasetRow, dataset.id))


@query(Permission.READ_FAIRNESS)
def show_fairness(ctx: Context, args: ShowFairness) -> Fairness:
    """Show the fairness evaluation of each scoring configuration in use, and the latest bias audit."""
    audits = select(DatasetRow).order_by(DatasetRow.id.desc())
    if args.job:
        audits = audits.filter_by(job_id=find_job(ctx, args.job).pk)
    shown = ctx.first(audits.filter_by(public_id=args.audit) if args.audit else audits)
    if args.audit and not shown:
        raise NotFound("I can't find that bias audit.")
    return Fairness(
        gates=[
            Gate.model_validate(vars(run) | {"configuration": str(config), "jobs": config.jobs})
            for config in configurations_in_use(ctx)
            for run in ctx.all(select(EvaluationRun).filter_by(scoring_config_version_id=config.pk))
        ],
        audit=shown and _view(ctx, shown),
        others=[AuditName.model_validate(row) for row in ctx.all(audits.limit(_OTHERS_SHOWN)) if row is not shown],
    )


def _view(ctx: Context, row: DatasetRow) -> Audit:
    metrics = ctx.all(select(Metric).filter_by(evaluation_dataset_id=row.id))
    tallies = [Tally.model_validate(metric, from_attributes=True) for metric in metrics]
    return Audit.model_validate(
        vars(row)
        | {
            "job": job_names(ctx, [row.job_id]).get(row.job_id) if row.job_id else None,
            "people": sum(tally.applicants for tally in tallies),
            "tables": list(rate_tables(tallies)),
        }
    )
