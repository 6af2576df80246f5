"""Applications that both records made to one job."""

from collections.abc import Collection, Iterator

from sqlalchemy import column, select, table, text

from services.application.dto import ApplicationView
from services.application.service import view_applications
from services.duplicate_review.dto import Attempt, Collision
from services.kernel.context import Context

_APPLICATION = table("job_application", column("id"), column("candidate_id"), schema="app")
_POSITIONS = text("""
    SELECT a.id, a.terminal_at, s.position FROM app.job_application a
    LEFT JOIN app.v_job_stage s USING (job_id, stage_id) WHERE a.id = ANY (:ids)
""")
_PASSED_OVER = text("""
    SELECT question FROM app.v_answer lost WHERE job_application_id = :loser AND NOT EXISTS (
        SELECT FROM app.v_answer kept WHERE kept.job_application_id = :winner
           AND lower(kept.question) = lower(lost.question) AND kept.value = lost.value)
    ORDER BY id
""")


def applications_of(ctx: Context, people: Collection[int]) -> list[ApplicationView]:
    """Locked, oldest first."""
    ids = select(_APPLICATION.c.id).where(_APPLICATION.c.candidate_id.in_(people)).order_by(_APPLICATION.c.id)
    return view_applications(ctx, ctx.session.scalars(ids.with_for_update(key_share=True)).all())


def settle_collisions(
    ctx: Context, people: Collection[int], preferred: int | None
) -> tuple[list[Collision], dict[int, int]]:
    """Also returns each application that gives way, with the one that it gives way to."""
    collisions, superseded = [], {}
    for attempts in _on_shared_jobs(applications_of(ctx, people)):
        winner, loser = _contest(ctx, attempts, preferred) or (None, None)
        questions: list[str] = []
        if winner and loser:
            superseded[loser.pk] = winner.pk
            questions += ctx.session.scalars(_PASSED_OVER, {"loser": loser.pk, "winner": winner.pk})
        collisions.append(
            Collision(
                job=attempts[0].job,
                kept=[
                    Attempt.model_validate(each) for each in attempts if each is not loser and each.status != "merged"
                ],
                superseded=Attempt.model_validate(loser) if loser else None,
                answers_passed_over=questions,
            )
        )
    return collisions, superseded


def _on_shared_jobs(applications: list[ApplicationView]) -> Iterator[list[ApplicationView]]:
    for job_id in sorted({each.job.pk for each in applications}):
        attempts = [each for each in applications if each.job.pk == job_id]
        if len({each.candidate.pk for each in attempts}) > 1:
            yield attempts


def _contest(
    ctx: Context, attempts: list[ApplicationView], preferred: int | None
) -> tuple[ApplicationView, ApplicationView] | None:
    """One person has one live application to a job, and none that was still open when they were hired for it."""
    rows = {row.id: row for row in ctx.session.execute(_POSITIONS, {"ids": [each.pk for each in attempts]})}
    active = [each for each in attempts if each.status == "active"]
    active.sort(key=lambda each: (each.candidate.pk != preferred, -rows[each.pk].position, each.applied_at))
    if len(active) == 2:
        return active[0], active[1]
    for hire in (each for each in attempts if active and each.status == "hired"):
        if hire.candidate.pk != active[0].candidate.pk and active[0].applied_at < rows[hire.pk].terminal_at:
            return hire, active[0]
    return None
