"""Past imports, and the page on which a sheet's mapping is corrected before it is imported."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import APIRouter, Response

from api.web.downloads import Downloading
from api.web.records import PAGE_SIZE, Offset
from api.web.visit import Posted, SignedIn, Visit
from intents.catalogue.moving_in import HOLDS, IMPORTS_PAGE, STATES, fate_of, row_table, sheet_address, tally
from intents.forms import read_form, validate
from intents.registry import INTENTS
from services.kernel.workbooks import MEDIA_TYPES, Sheet, write_csv
from services.moving_in.dto import NO_JOB, Imports, ImportSheet, RowView
from services.moving_in.service import every_planned_row, every_row, job_choices, plan_import
from services.pipeline.service import stage_names

_ACTION = "intake.import"
_SHEET = IMPORTS_PAGE + "/sheets/{sheet}"
_WORDING = {"STATES": STATES, "HOLDS": HOLDS, "tally": tally, "row_table": row_table, "home": IMPORTS_PAGE}

router = APIRouter()


@router.get(IMPORTS_PAGE)
def imports(visit: SignedIn, offset: Offset = 0) -> Response:
    found = visit.read(Imports, "intake.imports", limit=PAGE_SIZE, offset=offset)
    return visit.page("imports", found=found, size=PAGE_SIZE, **_WORDING)


@router.get(_SHEET)
def mapping(visit: SignedIn, sheet: str) -> Response:
    return _mapping_page(visit, _asked(sheet, visit.request.query_params))


@router.post(_SHEET)
def check_again(visit: SignedIn, sheet: str, fields: Posted) -> Response:
    """A post only because a mapping can be too long for an address. It changes nothing."""
    return _mapping_page(visit, _asked(sheet, fields))


@router.get(_SHEET + "/rows.csv")
def dry_run(visit: Downloading, sheet: str) -> Response:
    with visit.caller.transaction(_ACTION) as ctx:
        return _csv("dry-run", *every_planned_row(ctx, _asked(sheet, visit.request.query_params)))


@router.get(IMPORTS_PAGE + "/{batch}")
def one_import(visit: SignedIn, batch: str, offset: Offset = 0) -> Response:
    found = visit.read(Imports, "intake.imports", batch=batch, limit=PAGE_SIZE, offset=offset)
    return visit.page("import", found=found, batch=found.batches[0], size=PAGE_SIZE, **_WORDING)


@router.get(IMPORTS_PAGE + "/{batch}/rows.csv")
def report(visit: Downloading, batch: str) -> Response:
    [found] = visit.read(Imports, "intake.imports", batch=batch, limit=1).batches
    with visit.caller.transaction("intake.imports") as ctx:
        return _csv(found.code, *every_row(ctx, found.code, with_cells=True))


def _asked(sheet: str, fields: Mapping[str, Any]) -> ImportSheet:
    return validate(ImportSheet, read_form(INTENTS[_ACTION], fields) | {"sheet": sheet})


def _mapping_page(visit: Visit, asked: ImportSheet) -> Response:
    with visit.caller.transaction(_ACTION) as ctx:
        plan = plan_import(ctx, asked)
        jobs, stages = job_choices(ctx), stage_names(ctx.under(INTENTS[_ACTION].permission))
    return visit.page(
        "import_mapping",
        plan=plan,
        jobs=jobs,
        tabs={tab: tab for tab in plan.tabs},
        no_job={NO_JOB: "No job"},
        stages={name: name for name in (*stages, "Rejected", "Withdrawn")},
        download=sheet_address(asked.model_dump(mode="json"), "/rows.csv"),
        back=IMPORTS_PAGE,
        **_WORDING,
    )


def _csv(name: str, headings: list[str], rows: Iterable[tuple[RowView, list[str]]]) -> Response:
    lines = [[row.row, fate_of(row), row.remark, row.candidate_code, row.application, *cells] for row, cells in rows]
    columns = ["Row", "Fate", "Why", "Candidate code", "Application here", *headings]
    return Response(
        write_csv([Sheet(name, columns, lines)]),
        media_type=MEDIA_TYPES["csv"],
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )
