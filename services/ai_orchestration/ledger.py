from datetime import timedelta

from sqlalchemy import bindparam, delete, func, select, text
from sqlalchemy.dialects.postgresql import JSONB

from services.ai_orchestration.dto import AiRun, Capability, ListRuns, Runs, RunView
from services.ai_orchestration.models import RunContent, RunRow, RunVerdict
from services.audit.service import log_conditions
from services.kernel.command import query
from services.kernel.context import Caller, Context
from services.kernel.metrics import AI_RUNS, AI_TOKENS
from services.kernel.permissions import Permission
from services.kernel.queue import task

_CHAT_KEPT_FOR = timedelta(days=30)
_RECORD = text("""
    WITH run AS (
        INSERT INTO ai.run (capability_key, model_version_id, prompt_version_id, subjects, status, summary, latency_ms,
                            input_tokens, output_tokens, cost_amount, cost_currency_code)
        VALUES (:capability, ai.model_version_id(:model, :model_version), ai.prompt_version_id(:capability, :prompt),
                :subjects, :status, :summary, :milliseconds, :input_tokens, :output_tokens, :cost_usd, :currency)
        RETURNING id
    ), content AS (INSERT INTO ai.run_content SELECT id, :input, :output FROM run WHERE :has_content)
    SELECT id FROM run
""").bindparams(*(bindparam(name, type_=JSONB(none_as_null=True)) for name in ("input", "output")))
_EXPIRING = (Capability.CONVERSATION, Capability.TEXT_READING, Capability.CV_QUESTION, Capability.CV_SECOND_READING)


def record_run(ctx: Context, run: AiRun) -> int:
    """Commit this before using the run's result, so that the run is kept even if what follows rolls back."""
    derived = {
        "milliseconds": round(run.seconds * 1000),
        "currency": None if run.cost_usd is None else "USD",
        "has_content": bool(run.input or run.output),
    }
    run_id: int = ctx.session.connection().execute(_RECORD, vars(run) | derived).scalar_one()
    AI_RUNS.labels(run.capability, run.status).inc()
    AI_TOKENS.labels(run.capability).inc((run.input_tokens or 0) + (run.output_tokens or 0))
    return run_id


@query(Permission.READ_AUDIT)
def list_runs(ctx: Context, args: ListRuns) -> Runs:
    """List what AI has done, newest first, with the model and version behind each step."""
    conditions = log_conditions(ctx, args, RunRow.subjects, RunRow.user_id, RunRow.created_at)
    if args.capability:
        conditions.append(RunRow.capability_key == args.capability)
    if args.status:
        conditions.append(RunRow.status == args.status)
    if args.verdict:
        conditions.append(RunRow.id.in_(select(RunVerdict.run_id).filter_by(verdict=args.verdict)))
    counted = select(RunRow.capability, func.count()).where(*conditions).group_by(RunRow.capability)
    counts = dict(ctx.session.execute(counted.order_by(RunRow.capability)).all())
    newest = select(RunRow).where(*conditions).order_by(RunRow.created_at.desc())
    rows = ctx.all(newest.offset(args.offset).limit(args.limit))
    marked = select(RunVerdict.run_id, RunVerdict.verdict).where(RunVerdict.run_id.in_([row.id for row in rows]))
    verdicts = dict(ctx.session.execute(marked).all())
    return Runs(
        runs=[RunView.model_validate(row).model_copy(update={"verdict": verdicts.get(row.id)}) for row in rows],
        by_capability=counts,
        total=sum(counts.values()),
        offset=args.offset,
    )


@task("maintenance", cron="27 3 * * *")
def forget_old_prompts(caller: Caller) -> None:
    """What was said, and the copies of CVs that were sent, expire like chat text. The runs themselves stay."""
    old = select(RunRow.id).where(RunRow.capability_key.in_(_EXPIRING), RunRow.created_at < func.now() - _CHAT_KEPT_FOR)
    with caller.transaction("ai.forget") as ctx:
        ctx.session.execute(delete(RunContent).where(RunContent.run_id.in_(old)))
