from services.analytics.dto import Filters, Source, Sources
from services.analytics.ladder import FELL_BACK, FURTHEST, KINDS, ladder_of
from services.analytics.scope import IN_PERIOD, Scope, scope_of
from services.analytics.wording import COUNTED_ONCE, many, percent, sentence, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_DEFINITION = (
    "It follows those who applied in the period, up to now, by the way in which each application arrived. "
    f"Interview counts everyone who reached a stage of that kind or a later one. {COUNTED_ONCE}"
)
_INTERVIEW = KINDS.index("interview")
_SOURCES = f"""
    SELECT label, applications, interviewed, hires
    FROM (SELECT i.channel_key AS key, count(*) AS applications,
                 count(*) FILTER (WHERE {FURTHEST} >= {_INTERVIEW}) AS interviewed,
                 count(*) FILTER (WHERE status = 'hired') AS hires
          FROM app.v_report_application a JOIN (SELECT id, channel_key FROM app.raw_intake) i ON i.id = a.raw_intake_id
          {FELL_BACK}
          WHERE {IN_PERIOD} GROUP BY 1) counted
    JOIN ref.source_channel USING (key)
    ORDER BY applications DESC, label
"""


@query(Permission.READ_REPORTS)
def sources(ctx: Context, args: Filters) -> Sources:
    """Report where applicants came from, and how many from each source were interviewed and hired."""
    scope = scope_of(ctx, args)
    covers, ladder = scope.covers, ladder_of(scope, by_kind=True)
    found = [_source(*row) for row in scope.rows(_SOURCES, **ladder.values(_INTERVIEW))]
    if scope.hides(sum(each.applications for each in found)):
        headline = too_few(covers, "applications")
        return Sources(covers=covers, headline=headline, definition=_DEFINITION, is_withheld=True)
    found = _pooled(scope, found)
    return Sources(covers=covers, headline=sentence(covers, _finding(found)), definition=_DEFINITION, sources=found)


def _source(label: str, applications: int, interviewed: int, hires: int) -> Source:
    return Source(
        source=label,
        applications=applications,
        reached_interview=interviewed,
        hires=hires,
        hired_percent=percent(hires, applications),
    )


def _pooled(scope: Scope, found: list[Source]) -> list[Source]:
    """Leaving a small source out would not hide it, since it is the total less the others."""
    pool: list[Source] = []
    while found and (scope.hides(found[-1].applications) or scope.hides(sum(each.applications for each in pool))):
        pool.append(found.pop())
    sums = map(sum, zip(*((each.applications, each.reached_interview, each.hires) for each in pool), strict=True))
    return [*found, _source("Other sources", *sums)] if pool else found


def _finding(found: list[Source]) -> str:
    if not found:
        return "nobody applied"
    most, best = max(found, key=lambda each: each.applications), max(found, key=lambda each: each.hires)
    applications, hires = sum(each.applications for each in found), sum(each.hires for each in found)
    finding = f"{most.source} brought {most.applications:,} of {many(applications, 'application')}"
    return finding + (f". {best.source} led to {best.hires:,} of {many(hires, 'hire')}" if hires else "")
