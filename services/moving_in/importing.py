"""Starting an import or its reversal, and carrying either out a part at a time."""

from collections.abc import Iterator

from sqlalchemy import delete, func, select, text

from services.duplicate_review.service import scan_for_duplicates
from services.intake.dto import FileReceived
from services.kernel.command import command, query
from services.kernel.context import Caller, Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.moving_in.batches import find_batch, view_batch
from services.moving_in.dto import BatchView, ImportSheet, Plan, Reversal, ReverseImport, RowView
from services.moving_in.freezing import freeze
from services.moving_in.models import Batch, StagedSheet
from services.moving_in.planning import DryRun
from services.moving_in.staging import ACTION

_AT_ONCE = 1000
_STAYERS_SHOWN = 50
_UNDER_WAY = ("importing", "reversing")
_HAS_STEPS = text("SELECT EXISTS (SELECT FROM staging.import_step WHERE batch_id = :batch)")
_DROP_STEPS = text("DELETE FROM staging.import_step WHERE batch_id = :batch")
_LEAVE_INBOX = text("""
    UPDATE app.raw_intake SET state = 'set_aside', problem = :problem WHERE id = :id AND state = 'needs_review'
""")
_TO_REVERSE = text("""
    WITH made AS (SELECT * FROM app.import_row
                  WHERE batch_id = :batch AND fate NOT IN ('already', 'refused') AND reversal IS NULL),
         staying (id) AS (SELECT DISTINCT *
                          FROM app.worked_on_since(:batch, ARRAY(SELECT DISTINCT candidate_id FROM made)))
    SELECT count(*) FILTER (WHERE fate = 'new'), count(job_application_id), (SELECT count(*) FROM staying),
           ARRAY(SELECT format('%s (%s)', display_name, reference_code) FROM app.candidate JOIN staying USING (id)
                 ORDER BY id LIMIT :shown)
    FROM made WHERE candidate_id NOT IN (SELECT id FROM staying)
""")


@query(Permission.IMPORT)
def plan_import(ctx: Context, args: ImportSheet) -> Plan:
    """What an import would do, as far as can be told without more answers."""
    return DryRun(ctx, args).plan


def every_planned_row(ctx: Context, args: ImportSheet) -> tuple[list[str], Iterator[tuple[RowView, list[str]]]]:
    """The sheet's headings, and each row's fate with its cells."""
    run = DryRun(ctx.under(Permission.IMPORT), args)
    run.require_answers()
    ctx.audit("access", detail="Every row of a dry run")
    steps = sorted(run.steps, key=lambda step: step.record.number)
    return run.reader.table.headings, ((step.view(), step.record.cells) for step in steps)


@command(Permission.IMPORT)
def import_sheet(ctx: Context, args: ImportSheet) -> Plan:
    """Import candidates and their applications from a spreadsheet, with their dates, notes and outcomes."""
    _require_none_under_way(ctx)
    run = DryRun(ctx, args)
    run.require_answers()
    ctx.require_as_previewed(run.plan)
    if not _is_confirmed(ctx):
        return run.plan
    sheet, kept = run.sheet, [each.heading for each in run.plan.columns if each.holds != "ignore"]
    batch = ctx.add(Batch(filename=sheet.filename, headings=kept, row_count=len(run.steps)))
    freeze(ctx, batch, run)
    ctx.session.execute(_LEAVE_INBOX, {"id": sheet.raw_intake_id, "problem": f"Imported as {batch.code}."})
    ctx.session.execute(delete(StagedSheet).filter_by(id=sheet.id))
    _begin(ctx, batch)
    run.plan.batch = view_batch(ctx, batch)
    return run.plan


@command(Permission.IMPORT)
def reverse_import(ctx: Context, args: ReverseImport) -> Reversal:
    """Take an import back: remove the people, applications and notes that it added, unless worked on since."""
    batch = find_batch(ctx, args.batch)
    _require_none_under_way(ctx)
    if ctx.lock(Batch, batch.id).state == "reversed":
        raise Conflict(f"{batch.code} has already been reversed.")
    counted = ctx.session.execute(_TO_REVERSE, {"batch": batch.id, "shown": _STAYERS_SHOWN}).one()
    people, applications, staying, examples = counted
    reversal = Reversal(
        batch=view_batch(ctx, batch), people=people, applications=applications, staying=staying, examples=examples
    )
    ctx.require_as_previewed(reversal)
    if _is_confirmed(ctx):
        batch.state, batch.reversed_by_user_id = "reversing", ctx.actor.user_id
        _begin(ctx, batch)
        reversal.batch = view_batch(ctx, batch)
    return reversal


def carry_on(caller: Caller, code: str) -> BatchView:
    """Does the next part. It can work beside the worker."""
    with caller.transaction(ACTION) as ctx:
        batch = find_batch(ctx, code)
        _advance(ctx, batch.id)
        return view_batch(ctx, batch)


def _stop(caller: Caller, batch_id: int) -> None:
    """What was done stays done. Importing the sheet again, or reversing again, does the rest."""
    with caller.transaction(ACTION) as ctx:
        if (batch := ctx.lock(Batch, batch_id)).state in _UNDER_WAY:
            batch.state = "stopped"
            ctx.session.execute(_DROP_STEPS, {"batch": batch_id})


@task("maintenance", give_up=_stop)
def continue_import(caller: Caller, batch_id: int) -> None:
    """Each part queues the next in its own transaction, so a crash loses nothing and repeats nothing."""
    with caller.transaction(ACTION) as ctx:
        if _advance(ctx, batch_id):
            continue_import.defer(ctx, batch_id=batch_id)


def _is_confirmed(ctx: Context) -> bool:
    """Until then it only plans: rehearsing an import would take as long as the import."""
    return ctx.versions.expected is not None


def _require_none_under_way(ctx: Context) -> None:
    if _is_confirmed(ctx):
        ctx.serialise("imports")
    if busy := ctx.first(select(Batch).where(Batch.state.in_(_UNDER_WAY))):
        raise Conflict(f"{busy.code} is still {busy.state}. Try again when it has finished.")


def _begin(ctx: Context, batch: Batch) -> None:
    """A small one is over by the time of the reply."""
    ctx.session.flush()
    if batch.row_count > _AT_ONCE or _advance(ctx, batch.id):
        continue_import.defer(ctx, batch_id=batch.id)


def _advance(ctx: Context, batch_id: int) -> bool:
    [batch] = ctx.all(select(Batch).filter_by(id=batch_id).with_for_update(key_share=True))
    if batch.state == "importing":
        for intake_id in ctx.session.scalars(select(func.app.import_rows(batch.id, _AT_ONCE))).all():
            ctx.emit(FileReceived(intake_id, again=True))
        if not ctx.session.scalar(_HAS_STEPS, {"batch": batch.id}):
            batch.state = "imported"
            scan_for_duplicates.defer(ctx, after=0)
    elif batch.state == "reversing":
        ctx.session.execute(select(func.app.reverse_import_rows(batch.id, _AT_ONCE)))
        counts = view_batch(ctx, batch).counts
        if counts.removed + counts.kept == counts.new + counts.known + counts.repeat:
            batch.state = "reversed"
    ctx.session.flush()
    return batch.state in _UNDER_WAY
