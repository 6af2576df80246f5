"""An export is confirmed once, and its file is made each time that its requester fetches it."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import delete, func

from services.analytics.dto import TITLES, Covered, Export, ExportedFile, ExportReport, Filters
from services.analytics.library import REPORTS, about, filename_of, sheets_of
from services.analytics.models import StoredExport
from services.analytics.people import OF_PEOPLE, Chosen, choose
from services.analytics.scope import scope_of
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.downloads import own_download
from services.kernel.errors import Conflict, Forbidden, Invalid, TooLarge
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.kernel.workbooks import MEDIA_TYPES, Sheet, write_csv, write_xlsx

LIFETIME = timedelta(hours=24)
MAX_PEOPLE = 200_000
_CODES_AN_EVENT = 1000
_COLUMNS = ["Code", "Name", "Job code", "Job", "Source", "Stage", "Status", "Reason", "Applied", "Ended", "Counted on"]


@command(Permission.READ_REPORTS)
def export_report(ctx: Context, args: ExportReport) -> Export:
    """Export a report, or the people behind one of its numbers, as an Excel workbook or a CSV file."""
    ids = None
    if args.report == "people":
        chosen = _people(ctx, args)
        covers, what, ids = chosen.scope.covers, chosen.described, chosen.ids()
        if not ids:
            raise Conflict(f"There are no {what} to export for {covers.words}.")
        if len(ids) > MAX_PEOPLE:
            raise TooLarge(f"That is {len(ids):,} people. Export at most {MAX_PEOPLE:,}, such as a year at a time.")
    else:
        if narrowing := next(iter(args.model_dump(include=OF_PEOPLE, exclude_defaults=True)), None):
            raise Invalid("report", f"Only people are chosen by “{narrowing}”.", {"people": "Export those people"})
        covers, what = scope_of(ctx, args).covers, f"the {TITLES[args.report].lower()} report"
    fixed = args.model_dump(mode="json", exclude_defaults=True, exclude=set(Filters.model_fields)) | covers.filters
    expires_at = datetime.now(UTC) + LIFETIME
    stored = ctx.add(
        StoredExport(user_id=ctx.actor.user_id, arguments=fixed, application_ids=ids, expires_at=expires_at)
    )
    return Export(
        id=stored.public_id,
        covers=covers,
        what=what,
        people=ids and len(ids),
        columns=_COLUMNS if ids else [],
        filename=filename_of(args.report, covers, args.format),
        media_type=MEDIA_TYPES[args.format],
        expires_at=expires_at,
    )


def fetch_export(caller: Caller, id: str) -> ExportedFile:
    """Someone else's and an expired one are like a missing one. The trail lists everyone who is in the file."""
    with caller.transaction("report.download") as ctx:
        stored = own_download(ctx, StoredExport, id)
        args = ExportReport.model_validate(stored.arguments)
        if stored.application_ids is None:
            report = REPORTS[args.report](ctx, Filters.model_validate(args.model_dump(include={*Filters.model_fields})))
            covers, sheets = report.covers, list(sheets_of(args.report, report))
        else:
            covers, sheets = _sheets_of_people(ctx, args, stored.application_ids)
    content = write_xlsx(sheets) if args.format == "xlsx" else write_csv(sheets)
    filename = filename_of(args.report, covers, args.format)
    return ExportedFile(filename=filename, media_type=MEDIA_TYPES[args.format], content=content)


@task("maintenance", cron="23 3 * * *")
def forget_old_exports(caller: Caller) -> None:
    with caller.transaction("report.forget") as ctx:
        ctx.session.execute(delete(StoredExport).where(StoredExport.expires_at < func.now()))


def _people(ctx: Context, args: ExportReport) -> Chosen:
    if not ctx.actor.can(Permission.EXPORT):
        raise Forbidden("Your role lets you export reports, but not lists of people. An HR administrator can do that.")
    return choose(ctx, args)


def _sheets_of_people(ctx: Context, args: ExportReport, ids: list[int]) -> tuple[Covered, list[Sheet]]:
    chosen, zone = _people(ctx, args).among(ids), ZoneInfo(ctx.actor.time_zone)
    _, people = chosen.page(MAX_PEOPLE)
    codes = list({row.candidate_code: None for row in people})
    for start in range(0, len(codes) or 1, _CODES_AN_EVENT):
        ctx.audit("access", codes[start : start + _CODES_AN_EVENT], f"Downloaded in an export of {len(people):,} rows")
    rows = [
        (
            *(row.candidate_code, row.candidate_name, row.job_code, row.job_title),
            *(row.source, row.stage, row.status_key, row.rejection_reason),
            *(at and at.astimezone(zone).date() for at in (row.applied_at, row.terminal_at, row.occurred_at)),
        )
        for row in people
    ]
    covers, table = chosen.scope.covers, Sheet("People", _COLUMNS, rows)
    # As CSV it is one table, for another program to read.
    return covers, [table] if args.format == "csv" else [table, about("People", covers, Rows=chosen.described)]
