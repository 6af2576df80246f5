from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlencode

from intents import charting
from intents.blocks import Action, File, Link, Row, Text, action
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, facts, lead, note, shown_of, table, warning
from services.analytics.dto import FEWEST, PAGE, TITLES, Covered, Export, People, Report, ScheduleChange, Schedules
from services.analytics.service import (
    REPORTS,
    export_report,
    list_people,
    list_schedules,
    restore_schedules,
    schedule_report,
)

_ONLY_TOTALS = (
    f"For your role, periods are whole months, and rates and times for fewer than {FEWEST} people are left out."
)


def _namesakes(covers: Covered) -> Text | None:
    latest = ", ".join(covers.namesakes[:5]) + " and more" * (len(covers.namesakes) > 5)
    return note(f"Other jobs with this title are not counted: {latest}. Ask by code for one.") if latest else None


def _declare(name: str, draw: Callable[[Any, Viewer], Drawn], title: str, example: str) -> None:
    def show(report: Report, viewer: Viewer) -> Drawn:
        yield lead(report.headline)
        yield _namesakes(report.covers)
        yield from () if report.is_withheld else draw(report, viewer)
        yield note(f"{report.definition} Days are those of {report.covers.time_zone}.")
        yield note(_ONLY_TOTALS) if report.covers.is_aggregate else None
        yield Link(label="Open in Reports", path=f"{PAGE}?{urlencode({'show': name} | report.covers.filters)}")

    def next_steps(report: Report) -> Iterator[Action]:
        filters = report.covers.filters
        if not report.is_withheld:
            yield action("Export to Excel", "report.export", report=name, **filters)
            yield action("Export as CSV", "report.export", report=name, format="csv", **filters)
        jobs = {key: value for key, value in filters.items() if key not in ("since", "until")}
        yield action("Send it to me weekly", "report.schedule", report=name, **jobs)

    Read(f"report.{name}", REPORTS[name], title=title, example=example, show=show, next_steps=next_steps)


def _people(found: People, viewer: Viewer) -> Drawn:
    shown = shown_of(len(found.people), found.total, found.offset)
    yield lead(f"{found.described[0].upper()}{found.described[1:]} for {found.covers.words}: {found.total:,}.{shown}")
    rows = (
        Row(
            cells=[
                str(each.candidate),
                "" if found.covers.job else str(each.job),
                each.stage if each.status == "active" else each.status.capitalize(),
                each.source,
                "" if found.who == "active" else viewer.day(each.occurred_at),
            ],
            action=action("Open", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.people
    )
    when = "Offered" if found.who in ("accepted", "declined") else found.who.capitalize()
    yield table(["Candidate", "Job", "Now", "Source", when], rows, found.offset + 1)


def _after_people(found: People) -> Iterator[Action]:
    if found.may_export and found.total:
        yield action("Export to Excel", "report.export", report="people", **found.group)


def _export(export: Export, viewer: Viewer) -> Drawn:
    if viewer.is_preview:
        yield facts(
            {
                "File": export.filename,
                "Rows": export.people and f"{export.people:,}",
                "Columns": ", ".join(export.columns),
            }
        )
        yield (
            warning("It holds personal data, which is out of TalentFlow's reach once downloaded.")
            if export.people
            else None
        )
        yield note("Only you can download it, for 24 hours. The export and each download go into the audit trail.")
        return
    path = f"{PAGE}/exports/{export.id}"
    yield File(filename=export.filename, media_type=export.media_type, byte_size=None, path=path)
    yield note(f"Only you can download it, until {viewer.time(export.expires_at)}.")


def _schedules(found: Schedules, viewer: Viewer) -> Drawn:
    count = len(found.schedules)
    yield lead(f"You have {count or 'no'} scheduled report{'s' * (count != 1)}.")
    rows = (
        Row(
            cells=[each.what, each.when, f"By {each.by}", "" if each.is_own else f"To {each.recipient}"],
            detail=f"Next on {viewer.time(each.next_at)}",
            action=action("Stop", "report.schedule", stop=True, schedule=str(each.id)),
        )
        for each in found.schedules
    )
    yield table(["Report", "When", "How", "Recipient"], rows)
    yield None if count else note("Ask for one in your own words, such as “send me the funnel every Monday at 8”.")
    yield Link(label="Schedule a report", path="/forms/report.schedule") if not count else None


def _in_words(change: ScheduleChange) -> str:
    if len(change.schedules) > 1:
        return f"{len(change.schedules)} scheduled reports"
    [one] = change.schedules
    return f"the {one.what[0].lower()}{one.what[1:]} to {'you' if one.is_own else one.recipient} {one.when}"


def _change(change: ScheduleChange, viewer: Viewer) -> Drawn:
    first = change.schedules[0]
    if len(change.schedules) > 1:
        yield table(["Report", "When", "To"], (Row(cells=[x.what, x.when, x.recipient]) for x in change.schedules))
    elif not change.is_stopped:
        how = "A mail, with a workbook attached" if first.by == "mail" else "A notification"
        yield facts({"First": viewer.time(first.next_at), "As": how})
        yield None if first.is_own else note(f"Each shows only what the role of {first.recipient} allows at the time.")


_declare("kpis", charting.draw_kpis, TITLES["kpis"], "how many hires did we make last quarter?")
_declare("funnel", charting.draw_funnel, "Funnel report", "where are we losing people?")
_declare("time_to_hire", charting.draw_time_to_hire, "Time to hire and to fill", "time to hire in the last 12 months")
_declare("sources", charting.draw_sources, "Sources report", "where do our hires come from?")
_declare("recruiters", charting.draw_recruiters, "Recruiters report", "hires by recruiter last year")
_declare("offers", charting.draw_offers, "Offers report", "what is our offer acceptance rate?")
Read(
    "report.people",
    list_people,
    title="The people behind a number",
    example="who did we hire last quarter?",
    show=_people,
    next_steps=_after_people,
)
Confirm(
    "report.export",
    export_report,
    title="Export",
    example="export the sources report to Excel",
    ask=lambda export: f"Export {export.what} for {export.covers.words}?",
    done=lambda export: f"Here is the export of {export.what} for {export.covers.words}.",
    show=_export,
)
Write(
    "report.schedule",
    schedule_report,
    undo=restore_schedules,
    title="Schedule or stop a report",
    example="send me the funnel report every Monday at 8am",
    ask=lambda change: f"{'Stop sending' if change.is_stopped else 'Send'} {_in_words(change)}?",
    done=lambda change: f"{'I have stopped sending' if change.is_stopped else 'I will send'} {_in_words(change)}.",
    show=_change,
    next_steps=lambda _: [action("Scheduled reports", "report.schedules")],
    preview_when=lambda change: len(change.schedules) > 1 or not (change.is_stopped or change.schedules[0].is_own),
)
Read("report.schedules", list_schedules, title="Scheduled reports", example="which reports do I get?", show=_schedules)
