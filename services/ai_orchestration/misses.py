from sqlalchemy import select

from services.ai_orchestration.dto import Capability, Miss, Misses
from services.ai_orchestration.models import RunContent, RunRow
from services.audit.dto import LogFilter
from services.audit.service import log_conditions
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_SHOWN = 300


@query(Permission.MANAGE_SETTINGS)
def list_misses(ctx: Context, args: LogFilter) -> Misses:
    """List the messages of the last 30 days that the assistant was unsure of or could not help with."""
    missed = (
        select(RunRow.status, RunRow.user_name, RunRow.created_at, RunContent.input, RunContent.output)
        .join(RunContent, RunContent.run_id == RunRow.id)
        .where(RunRow.capability_key == Capability.INTENT_CLASSIFICATION, RunRow.status != "succeeded")
        .where(*log_conditions(ctx, args, RunRow.subjects, RunRow.user_id, RunRow.created_at))
    )
    rows = ctx.session.execute(missed.order_by(RunRow.created_at.desc()).offset(args.offset).limit(args.limit))
    misses = [
        Miss(
            text=row.input["text"][:_SHOWN],
            was_declined=row.status == "failed",
            likely=row.output["likely"],
            user_name=row.user_name,
            created_at=row.created_at,
        )
        for row in rows
    ]
    return Misses(misses=misses, total=ctx.count(missed), offset=args.offset)
