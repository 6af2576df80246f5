from intents.blocks import Link, Row, action
from intents.catalogue.applications import steps_for
from intents.links import candidate_page
from intents.registry import Drawn, Read
from intents.wording import Viewer, duration, heading, lead, note, points, table, warning
from services.scoring.dto import CriterionView, Explanation
from services.scoring.service import explain_score

FINDINGS = {
    "met": "Met",
    "stale": "Met, but not recently",
    "listed": "Listed, with no dated job",
    "short": "Too short",
    "missing": "Not in the CV",
}


def finding_of(criterion: CriterionView) -> str:
    return FINDINGS[criterion.finding] + (f" ({duration(criterion.months)})" if criterion.months else "")


def points_of(criterion: CriterionView) -> str:
    return f"{round(criterion.points, 1):g} of {round(criterion.out_of, 1):g}"


def _explanation(explained: Explanation, viewer: Viewer) -> Drawn:
    application, inputs = explained.application, explained.inputs
    if not inputs or not explained.scored_at:
        yield lead(f"{application.candidate} has no score for {application.job}, because there is no readable CV.")
        return
    yield lead(
        f"{application.candidate} scores {points(explained.score)} out of 100 for {application.job}: "
        f"a {explained.band} match."
    )
    rows = (
        Row(
            cells=[
                each.requirement + (" (must have)" if each.must_have else ""),
                finding_of(each),
                points_of(each),
            ],
            detail=each.quote and f"“{each.quote}”",
        )
        for each in explained.criteria
    )
    yield table(["Requirement", "Finding", "Points"], rows)
    if missed := [each.requirement for each in explained.criteria if each.must_have and each.finding == "missing"]:
        yield warning(f"Must-have not found: {', '.join(missed)}. That is a flag for you, and rejects nobody.")
    yield note(
        f"Scored {viewer.time(explained.scored_at)} from {inputs.cv}, against version {inputs.job_version} of the job."
    )
    if explained.history:
        yield heading("Earlier scores")
        past = (
            Row(cells=[viewer.time(each.scored_at), points(each.score), str(each.job_version), each.cv])
            for each in explained.history
        )
        yield table(["When", "Score", "Job version", "CV"], past)
    yield Link(label="See it beside the CV", path=candidate_page(application.candidate, application.job))


Read(
    "score.explain",
    explain_score,
    title="Explain a score",
    example="why did Dana score that?",
    show=_explanation,
    next_steps=lambda explained: [
        *steps_for(explained.application),
        action("CV", "candidate.cv", candidate=explained.application.candidate.code),
    ],
)
