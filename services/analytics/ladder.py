"""The steps of a funnel, and how far up them each application has been."""

from dataclasses import dataclass

from services.analytics.scope import IN_SCOPE, Scope
from services.kernel.errors import Invalid

KINDS = ("applied", "screening", "assessment", "interview", "offer", "hired")

STEP = "(CAST(:steps AS integer[]))[{stage}]"
"""A stage's step, from 0."""
FELL_BACK = f"""
    LEFT JOIN (SELECT past.job_application_id, max({STEP.format(stage="past.stage_id")}) AS step
               FROM app.v_report_stay past JOIN app.job_application now ON now.id = past.job_application_id
               WHERE now.{IN_SCOPE} AND past.stage_id = ANY (CAST(:later_stages AS bigint[]))
                 AND {STEP.format(stage="past.stage_id")} > {STEP.format(stage="now.stage_id")}
               GROUP BY 1) fell_back ON fell_back.job_application_id = a.id
"""
"""To join to applications called `a`. Few people move back, so this is far smaller than everyone's history."""
FURTHEST = f"coalesce(fell_back.step, {STEP.format(stage='a.stage_id')})"

_STAGES = """
    SELECT s.id, s.order_index - 1, own.label FROM ref.pipeline_stage s
    LEFT JOIN app.v_job_stage own ON (own.job_id, own.stage_id) = (:job, s.id)
    ORDER BY own.position
"""


@dataclass(frozen=True)
class Ladder:
    labels: list[str]
    steps: dict[int, int]
    """By stage."""

    def values(self, lowest: int = 1) -> dict[str, list[int]]:
        """For `STEP` and `FELL_BACK`. The lowest step that matters spares reading the history below it."""
        return {
            "steps": [self.steps.get(stage_id, 0) for stage_id in range(1, max(self.steps) + 1)],
            "later_stages": [stage_id for stage_id, step in self.steps.items() if step >= lowest],
        }


def ladder_of(scope: Scope, *, by_kind: bool = False) -> Ladder:
    """One job has its own stages, and a removed one counts as the last of its kind or before. Others go by kind."""
    job = None if by_kind else scope.covers.job
    stages = scope.rows(_STAGES, job=job.pk if job else 0)
    if not job:
        return Ladder([kind.capitalize() for kind in KINDS], {stage_id: kind for stage_id, kind, _ in stages})
    own = [stage for stage in stages if stage.label]
    nearest = {
        stage_id: max((step for step, (_, other, _) in enumerate(own) if other <= kind), default=0)
        for stage_id, kind, _ in stages
    }
    return Ladder([stage.label for stage in own], nearest | {stage.id: step for step, stage in enumerate(own)})


def step_called(scope: Scope, name: str) -> tuple[Ladder, int]:
    """A job's own name for a stage, or else a kind."""
    ladders = ladder_of(scope), ladder_of(scope, by_kind=True)
    for ladder in ladders:
        if name.casefold() in (labels := [label.casefold() for label in ladder.labels]):
            return ladder, labels.index(name.casefold())
    raise Invalid("reached", f"There is no stage called {name}. Which?", {label: label for label in ladders[0].labels})
