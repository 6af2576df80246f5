"""Each report as figures and charts. A figure opens the people behind it, for a reader who may see them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from intents.blocks import Action, Bar, Chart, Fact, Facts, Row, action
from intents.registry import Drawn
from intents.wording import Viewer, counted, table
from services.analytics.dto import (
    NOBODY,
    Funnel,
    FunnelStage,
    Interval,
    Kpis,
    Offers,
    Recruiters,
    Report,
    Sources,
    TimeToHire,
)

Part = TypeVar("Part", bound=Interval)


def draw_kpis(report: Kpis, viewer: Viewer) -> Drawn:
    yield _figures(
        report,
        ("Applications", _number(report.applications), "applied"),
        ("Interviews held", _number(report.interviews), "interviewed"),
        ("Offers sent", _number(report.offers), "offered"),
        ("Hires", _number(report.hires), "hired"),
        ("Time to hire", _days(report.median_days_to_hire), "hired"),
        ("Offer acceptance", _percent(report.acceptance_percent), None),
        ("Rejected", _number(report.rejected), "rejected"),
        ("Withdrew", _number(report.withdrawn), "withdrawn"),
        ("Open jobs now", _number(report.open_jobs), None),
        ("Active applicants now", _number(report.active_applications), "active"),
    )
    yield _series(report, viewer, "Applications", report.over_time, lambda part: part.applications, "applied")
    yield _series(report, viewer, "Hires", report.over_time, lambda part: part.hires, "hired")


def draw_funnel(report: Funnel, viewer: Viewer) -> Drawn:
    bars = [
        Bar(
            label=each.stage,
            value=each.reached,
            detail=_what_became_of(each),
            action=_behind(report, each.stage, reached=each.stage) if each.reached else None,
        )
        for each in report.stages
    ]
    yield Chart(kind="funnel", title="Applications that reached each stage", bars=bars) if bars[0].value else None


def draw_time_to_hire(report: TimeToHire, viewer: Viewer) -> Drawn:
    yield _figures(
        report,
        ("Hires", _number(report.hires), "hired"),
        ("Median time to hire", _days(report.median_days_to_hire), None),
        ("Average time to hire", _days(report.average_days_to_hire), None),
        ("Median time to fill", _days(report.median_days_to_fill), None),
        ("Average time to fill", _days(report.average_days_to_fill), None),
        ("Wait for an interview", _days(report.median_days_to_interview), None),
    )
    yield _series(
        report, viewer, "Median days to hire", report.over_time, lambda part: part.median_days_to_hire, "hired"
    )
    bars = [
        Bar(
            label=each.department or "No department",
            value=each.median_days_to_hire,
            detail=_joined(counted(each.hires or 0, "hire"), _days(each.median_days_to_fill, " to fill")),
            action=_behind(report, each.department, who="hired", department=each.department)
            if each.department
            else None,
        )
        for each in report.departments
    ]
    is_telling = len(bars) > 1 and any(bar.value is not None for bar in bars)
    yield Chart(title="Median days to hire, by department", bars=bars) if is_telling else None


def draw_sources(report: Sources, viewer: Viewer) -> Drawn:
    bars = [
        Bar(
            label=each.source,
            value=each.applications,
            detail=f"{each.reached_interview:,} reached interview · {each.hires:,} hired"
            + (f", {_percent(each.hired_percent)}" if each.hires else ""),
            action=_behind(report, each.source, source=each.source),
        )
        for each in report.sources
    ]
    yield Chart(title="Applications by source", bars=bars) if bars else None


def draw_recruiters(report: Recruiters, viewer: Viewer) -> Drawn:
    by_hires = any(each.hires for each in report.recruiters)
    bars, rows = [], []
    for each in report.recruiters:
        theirs = _behind(report, each.recruiter, who="hired" if by_hires else None, recruiter=each.email or NOBODY)
        bars.append(Bar(label=each.recruiter, value=each.hires if by_hires else each.applications, action=theirs))
        counts = each.open_jobs, each.active_applications, each.applications, each.interviews, each.offers, each.hires
        rows.append(Row(cells=[each.recruiter, *map(_number, (*counts, each.median_days_to_hire))]))
    yield Chart(title=f"{'Hires' if by_hires else 'Applications'} by recruiter", bars=bars) if bars else None
    yield table(
        ["Recruiter", "Open jobs", "Active", "Applications", "Interviews", "Offers", "Hires", "Days to hire"], rows
    )


def draw_offers(report: Offers, viewer: Viewer) -> Drawn:
    if not report.sent:
        return
    yield _figures(
        report,
        ("Sent", _number(report.sent), "offered"),
        ("Accepted", _number(report.accepted), "accepted"),
        ("Declined", _number(report.declined), "declined"),
        ("Acceptance", _percent(report.acceptance_percent), None),
        ("Time to answer", _days(report.median_days_to_answer), None),
        ("Waiting", _number(report.waiting or None), None),
        ("Expired", _number(report.expired or None), None),
        ("Rescinded", _number(report.rescinded or None), None),
    )
    yield _series(report, viewer, "Offers sent", report.over_time, lambda part: part.sent, "offered")
    converted = [each for each in report.converted_pay if each not in report.pay]
    named = [(each.currency, each) for each in report.pay] + [
        (f"Converted to {each.currency}", each) for each in converted
    ]
    rows = (
        Row(
            cells=[
                label,
                f"{each.offers:,}",
                *(f"{pay:,.0f}" for pay in (each.lowest, each.median, each.highest)),
            ]
        )
        for label, each in named
    )
    yield table(["Yearly base pay in", "Accepted", "Lowest", "Median", "Highest"], rows)


def _figures(report: Report, *figures: tuple[str, str, str | None]) -> Facts:
    facts = [
        Fact(label=label, value=value, action=_behind(report, label, who=who) if who and value != "0" else None)
        for label, value, who in figures
        if value
    ]
    return Facts(facts=facts, is_headline=True)


def _series(
    report: Kpis | TimeToHire | Offers,
    viewer: Viewer,
    title: str,
    parts: Sequence[Part],
    value_of: Callable[[Part], float | None],
    who: str,
) -> Chart | None:
    day = "%b %-d" if viewer.actor.date_order == "mdy" else "%-d %b"
    bars = []
    for part in parts:
        patterns = {"month": "%b %Y", "quarter": f"Q{(part.since.month + 2) // 3} %Y", "year": "%Y"}
        label, value = part.since.strftime(patterns.get(report.unit or "", day)), value_of(part)
        opens = _behind(report, label, who=who, since=str(part.since), until=str(part.until)) if value else None
        bars.append(Bar(label=label, value=value, action=opens))
    # A count of nought draws nothing, but a median of nought is a finding.
    is_telling = any(bar.value or isinstance(bar.value, float) for bar in bars)
    return Chart(kind="series", title=f"{title}, by {report.unit}", bars=bars) if is_telling else None


def _behind(report: Report, label: str, **group: str | None) -> Action | None:
    return None if report.covers.is_aggregate else action(label, "report.people", **report.covers.filters | group)


def _what_became_of(stage: FunnelStage) -> str | None:
    went_on = _percent(stage.conversion_percent, " went on") + (
        f", after {_days(stage.median_days)}" if stage.median_days is not None and stage.conversion_percent else ""
    )
    others = (stage.active, "active"), (stage.rejected, "rejected"), (stage.withdrawn, "withdrew")
    return _joined(went_on, *(f"{count:,} {what}" for count, what in others if count))


def _joined(*parts: str) -> str | None:
    return " · ".join(filter(None, parts)) or None


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:,}".removesuffix(".0")


def _percent(number: float | None, then: str = "") -> str:
    return "" if number is None else f"{_number(number)}%{then}"


def _days(number: float | None, then: str = "") -> str:
    return "" if number is None else f"{_number(number)} day{'s' * (number != 1)}{then}"
