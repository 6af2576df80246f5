"""Users saying whether an answer was right."""

from sqlalchemy import select

from services.ai_orchestration.dto import Capability, MarkAnswer, MarkedAnswer, RestoreVerdict
from services.ai_orchestration.models import RunRow, RunVerdict
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import Undone
from services.kernel.errors import NotFound
from services.kernel.permissions import Permission

_ANSWERS = (Capability.CONVERSATION, Capability.INTENT_CLASSIFICATION)


def pin_answer(caller: Caller, args: MarkAnswer) -> MarkAnswer:
    """Settles which answer is the latest now, because confirming a preview would itself give a later one."""
    with caller.transaction("ai.feedback") as ctx:
        return MarkAnswer(verdict=args.verdict, run=_answer(ctx, args).public_id)


@command(Permission.USE)
def mark_answer(ctx: Context, args: MarkAnswer) -> MarkedAnswer:
    """Mark an answer of the assistant's as right or wrong."""
    run = _answer(ctx, args)
    earlier = ctx.first(select(RunVerdict).filter_by(run_id=run.id))
    mark = ctx.lock(RunVerdict, earlier.id) if earlier else ctx.add(RunVerdict(run_id=run.id, verdict=None))
    ctx.undo_with(RestoreVerdict.model_validate({"id": mark.id, "verdict": mark.verdict}))
    mark.verdict = args.verdict
    return MarkedAnswer(run=run.public_id, verdict=args.verdict)


@command(Permission.USE)
def restore_verdict(ctx: Context, args: RestoreVerdict) -> Undone:
    ctx.lock(RunVerdict, args.id).verdict = args.verdict
    return Undone(summary=f"The answer is marked {args.verdict} again." if args.verdict else "The answer is unmarked.")


def _answer(ctx: Context, args: MarkAnswer) -> RunRow:
    own = select(RunRow).where(RunRow.user_id == ctx.actor.user_id, RunRow.capability_key.in_(_ANSWERS))
    # Understanding "that was wrong" is itself a run, and not the one that is meant.
    meant = RunRow.public_id == args.run if args.run else RunRow.request_id != ctx.caller.request_id
    if run := ctx.first(own.where(meant).order_by(RunRow.created_at.desc())):
        return run
    raise NotFound("I can't find an answer of mine to you that could be marked.")
