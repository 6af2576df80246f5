from contextlib import suppress

from sqlalchemy import select

from services.application.dto import ApplicationView, OneApplication
from services.application.service import view_applications
from services.candidate.service import show_cv
from services.kernel.context import Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.pipeline.dto import Stage
from services.pipeline.service import plans_of
from services.scoring.service import explain_score
from services.triage.dto import Card
from services.triage.models import OpinionRow, StandingVerdict
from services.triage.opinions import view_opinions
from services.triage.scope import holds, sorts


def card_of(ctx: Context, application_id: int, *, is_asked: bool) -> Card:
    [application] = view_applications(ctx, [application_id])
    job, me = application.job, ctx.actor.user_id
    named = OneApplication(candidate=application.candidate.code, job=job.code)
    is_sorting = not is_asked and sorts(ctx, job)
    cv = explanation = None
    with suppress(Conflict):  # There is none on file.
        cv = show_cv.function(ctx, named)
    if holds(ctx, Permission.SEE_SCORES, job):
        explanation = explain_score.function(ctx, named)
    about = {"job_application_id": application_id}
    earlier = ctx.first(select(StandingVerdict).filter_by(**about, user_id=me, is_opinion=not is_sorting))
    rows = ctx.all(select(OpinionRow).filter_by(**about).order_by(OpinionRow.id))
    requests = [row for row in rows if is_asked and row.user_id == me and not row.answer]
    return Card.model_validate(
        {
            "job": job,
            "application": application,
            "cv": cv,
            "explanation": explanation if explanation and explanation.inputs else None,
            "yes_moves_to": next_stage(ctx, application).label if is_sorting else None,
            "earlier": earlier and earlier.answer,
            "earlier_comment": earlier and earlier.comment,
            "request": next(iter(view_opinions(ctx, requests)), None),
            "opinions": view_opinions(ctx, [row for row in rows if row.answer and is_sorting]),
        }
    )


def next_stage(ctx: Context, application: ApplicationView) -> Stage:
    plan = plans_of(ctx, [application.job.pk])[application.job.pk]
    return plan.after(plan.named(application.stage, "stage"))
