from collections import Counter

from services.analytics.dto import Filters, Funnel, FunnelStage
from services.analytics.ladder import FELL_BACK, FURTHEST, STEP, ladder_of
from services.analytics.scope import IN_PERIOD, scope_of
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
_FURTHEST = f"""
    SELECT {FURTHEST}, status, count(*) FROM app.v_report_application a {FELL_BACK} WHERE {IN_PERIOD} GROUP BY 1, 2
"""
_STAYS = f"""
    SELECT {STEP.format(stage="stay.stage_id")}, percentile_cont(0.5) WITHIN GROUP (ORDER BY stay.days), count(*)
    FROM app.v_report_stay stay JOIN app.v_report_application a ON a.id = stay.job_application_id
    WHERE {IN_PERIOD} GROUP BY 1
"""


@query(Permission.READ_REPORTS)
def funnel(ctx: Context, args: Filters) -> Funnel:
    """Report how many applicants reached each stage, the conversion to the next, and the time spent in each."""
    scope = scope_of(ctx, args)
    covers, ladder = scope.covers, ladder_of(scope)
    stopped = Counter({(step, status): count for step, status, count in scope.rows(_FURTHEST, **ladder.values())})
    if scope.hides(stopped.total()):
        return Funnel(covers=covers, headline=too_few(covers, "applications"), definition=_DEFINITION, is_withheld=True)

    days = {step: scope.unless_few(tenths(median), n) for step, median, n in scope.rows(_STAYS, **ladder.values())}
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


def _finding(stages: list[FunnelStage]) -> str:
    if not stages[0].reached:
        return "nobody applied"
    finding = f"{many(stages[0].reached, 'application')} led to {many(stages[-1].reached, 'hire')}"
    lost, worst = max((((each.rejected or 0) + (each.withdrawn or 0), each) for each in stages), key=lambda x: x[0])
    return finding + (f". The most were lost at {worst.stage}: {lost:,} of {worst.reached:,}" if lost else "")
