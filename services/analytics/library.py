"""The reports by name, and any of them as the sheets of a file."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from services.analytics.dto import TITLES, Covered, Filters, Report
from services.analytics.funnel import funnel
from services.analytics.headline import kpis
from services.analytics.offers import offers
from services.analytics.recruiters import recruiters
from services.analytics.sources import sources
from services.analytics.speed import time_to_hire
from services.kernel.command import Command
from services.kernel.dto import Result
from services.kernel.workbooks import Sheet

REPORTS: dict[str, Command[Filters, Any]] = {
    "kpis": kpis,
    "funnel": funnel,
    "time_to_hire": time_to_hire,
    "sources": sources,
    "recruiters": recruiters,
    "offers": offers,
}


def sheets_of(name: str, report: Report) -> Iterator[Sheet]:
    """Its single figures, each of its lists, and what they mean."""
    own = {field: value for field, value in report if field not in (*Report.model_fields, "unit")}
    if figures := [(_heading(field), value) for field, value in own.items() if not isinstance(value, list)]:
        yield Sheet("Figures", ["Figure", "Value"], figures)
    for field, rows in own.items():
        if isinstance(rows, list) and rows:
            yield _sheet(field, rows)
    yield about(TITLES[name], report.covers, Summary=report.headline, Definition=report.definition)


def about(title: str, covers: Covered, **more: str) -> Sheet:
    made = datetime.now(ZoneInfo(covers.time_zone))
    lines = {"Covers": covers.words, **more, "Time zone": covers.time_zone, "Made": f"{made:%Y-%m-%d %H:%M}"}
    return Sheet("About", ["Report", title], list(lines.items()))


def filename_of(name: str, covers: Covered, extension: str) -> str:
    parts = name.replace("_", "-"), covers.job and covers.job.code, datetime.now(ZoneInfo(covers.time_zone)).date()
    return f"talentflow-{'-'.join(str(part) for part in parts if part)}.{extension}"


def _sheet(field: str, rows: list[Result]) -> Sheet:
    columns = list(map(_heading, type(rows[0]).model_fields))
    return Sheet(_heading(field), columns, [[value for _, value in row] for row in rows])


def _heading(field: str) -> str:
    return field.replace("_percent", " (%)").replace("_", " ").capitalize()
