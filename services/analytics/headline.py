from collections import Counter, defaultdict

from services.analytics.dto import Activity, Filters, Kpis
from services.analytics.scope import IN_PERIOD, IN_SCOPE, PART, scope_of
from services.analytics.speed import MEDIAN_DAYS_TO_HIRE
from services.analytics.wording import COUNTED_ONCE, days, many, percent, sentence, tenths, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_DEFINITION = (
    "Each figure counts what happened in the period, whenever those people applied; open jobs and active applicants "
    "are as of now. Acceptance is the share of the period's offers that were accepted, of those answered. Time to "
    f"hire is the median from applying to being hired. {COUNTED_ONCE}"
)
_EVENTS = f"""
    SELECT kind, {PART}, count(*) FROM app.v_report_event WHERE {IN_PERIOD} AND kind <> 'active' GROUP BY 1, 2
"""
_OTHERS = f"""
    SELECT (SELECT count(*) FROM app.v_report_job WHERE {IN_SCOPE} AND is_open),
           (SELECT count(*) FROM app.v_active_application WHERE {IN_SCOPE}),
           (SELECT {MEDIAN_DAYS_TO_HIRE} FROM app.v_report_hire WHERE {IN_PERIOD})
"""


@query(Permission.READ_REPORTS)
def kpis(ctx: Context, args: Filters) -> Kpis:
    """Report the headline figures: applications, interviews, offers, hires and time to hire."""
    scope = scope_of(ctx, args)
    covers, timeline = scope.covers, scope.timeline()
    by_part: dict[str, Counter[int]] = defaultdict(Counter)
    for kind, part, count in scope.rows(_EVENTS, edges=timeline.edges):
        by_part[kind][part] = count
    total = Counter({kind: counts.total() for kind, counts in by_part.items()})
    [(open_jobs, active, days_to_hire)] = scope.rows(_OTHERS)
    if scope.hides(max([active, *total.values()])):
        return Kpis(covers=covers, headline=too_few(covers, "applications"), definition=_DEFINITION, is_withheld=True)

    answers = total["accepted"] + total["declined"]
    days_to_hire = scope.unless_few(tenths(days_to_hire), total["hired"])
    finding = f"{many(total['hired'], 'hire')} and {many(total['applied'], 'application')}"
    return Kpis(
        covers=covers,
        headline=sentence(covers, finding + (f", with {days(days_to_hire)} to hire" if days_to_hire else "")),
        definition=_DEFINITION,
        applications=total["applied"],
        interviews=total["interviewed"],
        offers=total["offered"],
        hires=total["hired"],
        rejected=scope.unless_few(total["rejected"], total["rejected"]),
        withdrawn=scope.unless_few(total["withdrawn"], total["withdrawn"]),
        acceptance_percent=scope.unless_few(percent(total["accepted"], answers), answers),
        median_days_to_hire=days_to_hire,
        open_jobs=open_jobs,
        active_applications=active,
        unit=timeline.unit,
        over_time=[
            Activity(since=since, until=until, applications=by_part["applied"][part], hires=by_part["hired"][part])
            for part, (since, until) in enumerate(timeline.parts, 1)
        ],
    )
