from typing import Any

from sqlalchemy import Row

from services.analytics.dto import Filters, Speed, SpeedInDepartment, SpeedInInterval, TimeToHire
from services.analytics.scope import IN_PERIOD, PART, Scope, scope_of
from services.analytics.wording import days, many, sentence, tenths, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

MEDIAN_DAYS_TO_HIRE = "percentile_cont(0.5) WITHIN GROUP (ORDER BY days_to_hire)"

_DEFINITION = (
    "It covers those who were hired in the period, in calendar days. Time to hire runs from applying, or from the "
    "first application of someone who was transferred, to being hired. Time to fill runs from the job's first "
    "approval to each hire. The wait for an interview runs from entering an interview stage to the first interview, "
    "for those held in the period."
)
_SPEEDS = f"""
    SELECT grouping(department) = 0 AS is_department, department, part, count(*) AS hires,
           {MEDIAN_DAYS_TO_HIRE} AS median_days_to_hire, avg(days_to_hire) AS average_days_to_hire,
           percentile_cont(0.5) WITHIN GROUP (ORDER BY days_to_fill) AS median_days_to_fill,
           avg(days_to_fill) AS average_days_to_fill
    FROM (SELECT *, {PART} AS part FROM app.v_report_hire WHERE {IN_PERIOD}) hire
    GROUP BY GROUPING SETS ((), department, part) ORDER BY hires DESC, department
"""
_WAIT = f"""
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY days), count(*)
    FROM app.v_report_interview_wait WHERE {IN_PERIOD}
"""


@query(Permission.READ_REPORTS)
def time_to_hire(ctx: Context, args: Filters) -> TimeToHire:
    """Report how long it takes to hire someone, to fill a job and to get a first interview."""
    scope = scope_of(ctx, args)
    covers, timeline = scope.covers, scope.timeline()
    rows = scope.rows(_SPEEDS, edges=timeline.edges)
    by_part = {row.part: row for row in rows if not row.is_department}
    if scope.hides(by_part[None].hires):
        return TimeToHire(covers=covers, headline=too_few(covers, "hires"), definition=_DEFINITION, is_withheld=True)
    overall = _speed(scope, by_part[None])
    [(wait, waited)] = scope.rows(_WAIT)
    return TimeToHire(
        covers=covers,
        headline=sentence(covers, _finding(Speed(**overall))),
        definition=_DEFINITION,
        **overall,
        median_days_to_interview=scope.unless_few(tenths(wait), waited),
        departments=[
            SpeedInDepartment(department=row.department, **_speed(scope, row)) for row in rows if row.is_department
        ],
        unit=timeline.unit,
        over_time=[
            SpeedInInterval(since=since, until=until, **_speed(scope, by_part.get(part)))
            for part, (since, until) in enumerate(timeline.parts, 1)
        ],
    )


def _speed(scope: Scope, row: Row[*tuple[Any, ...]] | None) -> dict[str, Any]:
    if row is None:
        return {"hires": 0}
    shown = [name for name in Speed.model_fields if "days" in name and not scope.hides(row.hires)]
    # Two averages and their counts give away the value of the one person by whom they differ.
    shown = [name for name in shown if "average" not in name or not scope.covers.is_aggregate]
    return {"hires": row.hires} | {name: tenths(getattr(row, name)) for name in shown}


def _finding(speed: Speed) -> str:
    if not speed.hires or speed.median_days_to_hire is None or speed.median_days_to_fill is None:
        return "nobody was hired"
    to_hire, to_fill = days(speed.median_days_to_hire), days(speed.median_days_to_fill)
    return f"a median of {to_hire} to hire and {to_fill} to fill, over {many(speed.hires, 'hire')}"
