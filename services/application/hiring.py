"""A hire takes one of its job's vacancies, and gives it back if it does not stand."""

from collections import Counter
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import select

from services.application.dto import ApplicationsDecided, ApplicationsOpened, Consequence, Selection, Transition
from services.application.models import Application
from services.application.moving import move_selected
from services.application.selecting import announce_changes, announce_endings, position_of, select_applications
from services.kernel.context import Context
from services.kernel.errors import Changed, Conflict
from services.pipeline.service import hold_plans
from services.requisition.service import job_names, require_open, vacancies_of


def hire_applications(ctx: Context, args: Selection) -> Transition:
    selected = select_applications(ctx, args, ["active"])
    for job_id in {row.job_id for row in selected.rows}:
        require_open(ctx, job_id)
    move_selected(ctx, selected, "Hired", may_hire=True)
    for job_id, wanted in sorted(Counter(row.job_id for row in selected.rows).items()):
        # The count is taken after the wait, so it includes a hire that was confirmed at the same moment.
        ctx.serialise(f"vacancies of {job_id}")
        vacancies, hired = seats_of(ctx, job_id)
        if hired > vacancies:
            left = max(vacancies - hired + wanted, 0)
            raise Conflict(
                f"{job_names(ctx, [job_id])[job_id]} has {left or 'none'} of its vacancies left, out of {vacancies}. "
                "To hire more, raise the job's vacancies and have that approved."
            )
    return selected.report(ctx)


def seats_of(ctx: Context, job_id: int) -> tuple[int, int]:
    """The job's vacancies, and how many people are hired for it."""
    return vacancies_of(ctx, job_id), ctx.count(select(Application.id).filter_by(job_id=job_id, status_key="hired"))


def is_filled(ctx: Context, job_id: int) -> bool:
    vacancies, hired = seats_of(ctx, job_id)
    return hired >= vacancies


def withdraw_hire(ctx: Context, id: int, reason: str | None) -> Transition:
    """It has no undo, as their vacancy may be taken by then."""
    if (row := ctx.lock(Application, id)).status_key != "hired":
        raise Changed
    before = position_of(row)
    consequences = take_back_hire(ctx, id, "withdrawn", reason or "Pulled out after being hired")
    consequences += announce_endings(ctx, [row])
    return Transition(changes=announce_changes(ctx, [before]), consequences=consequences, reason=reason)


def take_back_hire(ctx: Context, id: int, status: Literal["active", "withdrawn"], reason: str) -> list[Consequence]:
    row = ctx.lock(Application, id)
    stage = hold_plans(ctx, [row.job_id])[row.job_id].stages[-2]
    ctx.because(reason)
    row.status_key, row.stage_id, row.stage_entered_at = status, stage.pk, datetime.now(UTC)
    if status == "active":
        ctx.emit(ApplicationsOpened(row.job_id, [id]))
    ctx.emit(ApplicationsDecided([id]))
    now = "withdrawn" if status == "withdrawn" else f"back in {stage.label}"
    return [
        Consequence(
            will=f"They are hired, so they will be {now} and their vacancy will be free again.",
            did=f"They are {now}, and their vacancy is free again.",
        )
    ]
