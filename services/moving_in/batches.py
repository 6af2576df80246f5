"""Past imports, and what became of each row."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import select, text

from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import NotFound
from services.kernel.permissions import Permission
from services.moving_in.dto import BatchView, Counts, Imports, ListImports, RowView
from services.moving_in.models import Batch
from services.moving_in.staging import require_whole_company

_COUNTS = text("""
    SELECT count(*) AS rows, count(*) FILTER (WHERE fate = 'new') AS new,
           count(*) FILTER (WHERE fate = 'known') AS known,
           count(*) FILTER (WHERE fate = 'repeat') AS repeat, count(*) FILTER (WHERE fate = 'already') AS already,
           count(*) FILTER (WHERE fate = 'refused') AS refused, count(job_application_id) AS applications,
           count(*) FILTER (WHERE reversal = 'removed') AS removed, count(*) FILTER (WHERE reversal = 'kept') AS kept,
           (SELECT name FROM app.app_user WHERE id = :user) AS confirmed_by
    FROM app.import_row WHERE batch_id = :batch
""")
_ROWS = """
    SELECT row_no AS row, coalesce(c.display_name, '') AS name, fate, coalesce(remark, '') AS remark, reversal,
           c.reference_code AS candidate_code, CASE WHEN :with_cells THEN payload END AS cells,
           CASE WHEN a.id IS NULL THEN '' ELSE format('%s (%s), %s, applied %s', j.title, j.reference_code,
               CASE a.status_key WHEN 'active' THEN app.stage_name(a.job_id, a.stage_id, 'infinity')
                                 ELSE a.status_key END,
               to_char(a.applied_at AT TIME ZONE :zone, 'FMDD Mon YYYY')) END AS application
    FROM (SELECT * FROM app.import_row WHERE batch_id = :batch ORDER BY {order} LIMIT :limit OFFSET :offset) r
    LEFT JOIN app.candidate c ON c.id = r.candidate_id
    LEFT JOIN app.job_application a ON a.id = r.job_application_id
    LEFT JOIN app.v_job j ON j.id = a.job_id
    LEFT JOIN app.raw_intake_payload p ON p.raw_intake_id = r.raw_intake_id
    ORDER BY {order}
"""
_REMARKABLE_FIRST = "reversal IS DISTINCT FROM 'kept', fate <> 'refused', remark IS NULL, row_no"


@query(Permission.IMPORT)
def list_imports(ctx: Context, args: ListImports) -> Imports:
    """Show past imports of spreadsheets, or how one went, row by row."""
    require_whole_company(ctx)
    if args.batch:
        batch = find_batch(ctx, args.batch)
        view, found = (
            view_batch(ctx, batch),
            _rows(ctx, batch, _REMARKABLE_FIRST, args.limit, args.offset, with_cells=False),
        )
        return Imports(batches=[view], rows=[row for row, _ in found], total=view.counts.rows, offset=args.offset)
    batches = ctx.all(select(Batch).order_by(Batch.id.desc()).offset(args.offset).limit(args.limit))
    return Imports(
        batches=[view_batch(ctx, batch) for batch in batches], total=ctx.count(select(Batch)), offset=args.offset
    )


def every_row(ctx: Context, code: str, *, with_cells: bool) -> tuple[list[str], Iterator[tuple[RowView, list[str]]]]:
    """The sheet's headings, and each row's fate with its cells."""
    batch = find_batch(ctx, code)
    ctx.audit("access", detail=f"Every row of {batch.code}")
    rows = _rows(ctx, batch, "row_no", None, 0, with_cells=with_cells)
    return batch.headings, ((row, [cells.get(each, "") for each in batch.headings]) for row, cells in rows)


def find_batch(ctx: Context, code: str | None) -> Batch:
    """By default the latest."""
    require_whole_company(ctx)
    named = select(Batch).filter_by(code=code.upper()) if code and code.lower() != "latest" else select(Batch)
    if batch := ctx.first(named.order_by(Batch.id.desc())):
        return batch
    raise NotFound(f"There is no import {code}." if code and code.lower() != "latest" else "Nothing has been imported.")


def view_batch(ctx: Context, batch: Batch) -> BatchView:
    counts = ctx.session.execute(_COUNTS, {"batch": batch.id, "user": batch.confirmed_by_user_id}).one()
    return BatchView.model_validate(
        vars(batch) | {"counts": Counts.model_validate(counts), "confirmed_by": counts.confirmed_by}
    )


def _rows(
    ctx: Context, batch: Batch, order: str, limit: int | None, offset: int, *, with_cells: bool
) -> Iterator[tuple[RowView, dict[str, Any]]]:
    values = {"batch": batch.id, "zone": ctx.actor.time_zone, "limit": limit, "offset": offset}
    statement = text(_ROWS.format(order=order)).execution_options(yield_per=2000)
    for row in ctx.session.execute(statement, values | {"with_cells": with_cells}):
        yield RowView.model_validate(row), row.cells or {}
