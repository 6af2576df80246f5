from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from services.analytics.dto import Filters, Funnel, FunnelStage
from services.analytics.ladder import STEP, Ladder, ladder_of
from services.analytics.scope import IN_PERIOD, Scope, scope_of
from services.analytics.wording import COUNTED_ONCE, many, percent, sentence, tenths, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_DEFINITION = (
    "It follows those who applied in the period, up to now. Someone has reached a stage if they have been in it or in "
    "a later one, and is shown as active, rejected or withdrawn at the furthest. Days are the median stay of those "
    "who moved to another stage, less any time that their application was ended. An undone move never happened. "
    f"Several jobs are compared by kind of stage. {COUNTED_ONCE}"
)
_STANDING = f"SELECT stage_id, status, count(*) FROM app.v_report_application WHERE {IN_PERIOD} GROUP BY 1, 2"
# The same reading of everyone's history finds those who have moved back, which a join to `FELL_BACK` would repeat.
_STAYS = f"""
    SELECT step, percentile_cont(0.5) WITHIN GROUP (ORDER BY days) AS days, count(*) AS stays,
           json_agg(json_build_array(id, step_now, status)) FILTER (WHERE step > step_now) AS fell_back
    FROM (SELECT a.id, status, days, {STEP.format(stage="stay.stage_id")} AS step,
                 {STEP.format(stage="a.stage_id")} AS step_now
          FROM app.v_report_stay stay JOIN app.v_report_application a ON a.id = stay.job_application_id
          WHERE {IN_PERIOD}) stay
    GROUP BY 1 ORDER BY 1
"""


@query(Permission.READ_REPORTS)
def funnel(ctx: Context, args: Filters) -> Funnel:
    """Report how many applicants reached each stage, the conversion to the next, and the time spent in each."""
    scope = scope_of(ctx, args)
    covers, ladder = scope.covers, ladder_of(scope)
    stays = scope.rows(_STAYS, **ladder.values())
    stopped = _furthest(scope, ladder, stays)
    if scope.hides(stopped.total()):
        return Funnel(covers=covers, headline=too_few(covers, "applications"), definition=_DEFINITION, is_withheld=True)

    days = {row.step: scope.unless_few(tenths(row.days), row.stays) for row in stays}
    last = len(ladder.labels) - 1
    reached = [sum(count for (at, _), count in stopped.items() if at >= step) for step in range(last + 2)]
    stages = [
        FunnelStage(
            stage=label,
            reached=reached[step],
            conversion_percent=scope.unless_few(percent(reached[step + 1], reached[step]), reached[step])
            if step < last
            else None,
            median_days=days.get(step) if step < last else None,
            **{
                status: scope.unless_few(stopped[step, status], reached[step] - reached[step + 1])
                for status in ("active", "rejected", "withdrawn")
            },
        )
        for step, label in enumerate(ladder.labels)
    ]
    return Funnel(covers=covers, headline=sentence(covers, _finding(stages)), definition=_DEFINITION, stages=stages)


def _furthest(scope: Scope, ladder: Ladder, stays: Sequence[Row[*tuple[Any, ...]]]) -> Counter[tuple[int, str]]:
    """How many got no further than each step, by their status."""
    stopped = Counter[tuple[int, str]]()
    for stage_id, status, count in scope.rows(_STANDING):
        stopped[ladder.steps[stage_id], status] += count
    fell_back = {id: (row.step, now, status) for row in stays for id, now, status in row.fell_back or ()}
    for furthest, now, status in fell_back.values():
        stopped[now, status] -= 1
        stopped[furthest, status] += 1
    return stopped


def _finding(stages: list[FunnelStage]) -> str:
    if not stages[0].reached:
        return "nobody applied"
    finding = f"{many(stages[0].reached, 'application')} led to {many(stages[-1].reached, 'hire')} so far"
    lost, worst = max((((each.rejected or 0) + (each.withdrawn or 0), each) for each in stages), key=lambda x: x[0])
    return finding + (f". The most were lost at {worst.stage}: {lost:,} of {worst.reached:,}" if lost else "")
