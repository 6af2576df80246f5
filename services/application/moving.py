"""Moves between stages, by the rules of each job's pipeline."""

from collections import defaultdict
from datetime import UTC, datetime

from sqlalchemy import select

from services.application.dto import MoveApplications, Transition
from services.application.finding import view_applications
from services.application.models import Application, StageVisit
from services.application.selecting import Selected, change_alike, select_applications
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.detours import Rerouted
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.pipeline.dto import Stage, StagePlan
from services.pipeline.service import hold_plans
from services.requisition.service import job_names


@command(Permission.MANAGE_APPLICATIONS, by_key=True)
def move_applications(ctx: Context, args: MoveApplications) -> Transition:
    """Move one or several applicants to another stage."""
    selected = select_applications(ctx, args, ["active"])
    if not move_selected(ctx, selected, args.stage, may_hire=False):
        whom = args.model_dump(mode="json", exclude_defaults=True, exclude={"stage"})
        raise Rerouted("That would hire them, which is a step of its own.", "Hire", "application.hire", **whom)
    return selected.report(ctx)


def move_selected(ctx: Context, selected: Selected, name: str | None, *, may_hire: bool) -> bool:
    """Leaves in the selection those who moved. Says whether any did: if not, every move would have been a hire."""
    plans = hold_plans(ctx, {row.job_id for row in selected.rows}, as_previewed=True)
    passed = _stages_passed(ctx, [row.id for row in selected.rows if plans[row.job_id].rules])
    moves, to_stage = [], defaultdict(list)
    for row, stage in _allowed_moves(ctx, selected, name, plans, passed):
        if stage.is_terminal and not may_hire:
            selected.held_back[row.id] = "a hire is confirmed on its own"
            continue
        to_stage[stage.pk, "hired" if stage.is_terminal else "active"].append(row)
        moves.append(row)
    for (stage_id, status), rows in to_stage.items():
        change_alike(ctx, rows, stage_id=stage_id, stage_entered_at=datetime.now(UTC), status_key=status)
    selected.rows = moves
    return bool(moves)


def _allowed_moves(
    ctx: Context, selected: Selected, name: str | None, plans: dict[int, StagePlan], passed: dict[int, list[int]]
) -> list[tuple[Application, Stage]]:
    """Of several, those whom a rule stops are held back. If nobody can move, that is a refusal."""

    def choices(row: Application) -> list[str]:
        plan = plans[row.job_id]
        return [stage.label for stage in plan.moves_from(_current(plan, row), passed[row.id])]

    targets = {job_id: plan.find(name or "") for job_id, plan in plans.items()}
    moves, stopped = [], []
    for row in selected.rows:
        plan = plans[row.job_id]
        source = _current(plan, row)
        target = plan.after(source) if name and name.lower() == "next" else targets[row.job_id]
        if target is None:
            job = job_names(ctx, [row.job_id])[row.job_id]
            question = f"{job} has no stage called {name}. To which stage?" if name else "To which stage?"
            labels = choices(row) if len(selected.rows) == 1 else plan.labels
            raise Invalid("stage", question, {label: label for label in labels})
        if target is source:
            continue
        if rule := plan.objection(source, target, passed[row.id]):
            selected.held_back[row.id] = rule
            stopped.append((row, target))
        else:
            moves.append((row, target))
    if stopped and not moves:
        row, target = stopped[0]
        raise _forbidden(ctx, selected, row, target, choices(row))
    if not moves:
        [found] = view_applications(ctx, [selected.rows[0].id])
        who = f"{found.candidate} is" if len(selected.rows) == 1 else "They are all"
        raise Conflict(f"{who} already in {found.stage} for {found.job}.")
    return moves


def _current(plan: StagePlan, row: Application) -> Stage:
    stage = plan.with_id(row.stage_id)
    assert stage, "The database keeps an active application in its job's pipeline."
    return stage


def _forbidden(ctx: Context, selected: Selected, row: Application, target: Stage, allowed: list[str]) -> Conflict:
    [found] = view_applications(ctx, [row.id])
    onward = " or ".join(filter(None, (", ".join(allowed[:-1]), *allowed[-1:])))
    return Conflict(
        "None of them can be moved there. " * (len(selected.rows) > 1)
        + f"{found.candidate} cannot go from {found.stage} to {target.label}: on {found.job}, "
        + f"{selected.held_back[row.id]}. "
        + (f"From {found.stage} they can go to {onward}." if allowed else "The rules allow them no move from there.")
    )


def _stages_passed(ctx: Context, ids: list[int]) -> dict[int, list[int]]:
    """A move that was undone does not count."""
    passed: dict[int, list[int]] = defaultdict(list)
    visits = select(StageVisit.job_application_id, StageVisit.stage_id, StageVisit.is_undo).order_by(StageVisit.id)
    for id, stage_id, is_undo in (
        ctx.session.execute(visits.where(StageVisit.job_application_id.in_(ids))) if ids else ()
    ):
        passed[id] = passed[id][:-1] if is_undo else [*passed[id], stage_id]
    return passed
