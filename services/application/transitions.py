"""Every change of stage or status. The database refuses an ending unless a person makes it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import aliased

from services.application.dto import (
    ApplicationsOpened,
    ChangeStatus,
    MoveApplications,
    RejectApplications,
    RestorePositions,
    Transition,
)
from services.application.finding import standing, view_applications
from services.application.models import Application
from services.application.selecting import position_of, select_applications
from services.config.dto import protected_trait_in
from services.config.service import rejection_reason_id, rejection_reasons
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.pipeline.service import stage_named, stages
from services.requisition.service import require_open

_SCORE_WORDS = re.compile(
    r"\b(?:scor\w*|rank\w*|ats|ai|threshold|cut-?off|algorithm|computer|system|model|bot|assistant|talentflow)\b", re.I
)
_FILLER = re.compile(
    r"\b(?:low\w*|poor\w*|bad\w*|weak|too|very|under|below|less|than|only|not|high|good|enough|match|points?|"
    r"(?:said|says?)(?: no)?|so|told|me|us|it|by|per|as|according|recommend\w*|suggest\w*|decided|decision|reject\w*|"
    r"the|an?|his|her|their|he|she|they|is|was|are|were|of|due|to|because|has|have|had)\b|[\W\d]",
    re.I,
)


def open_application(
    ctx: Context, candidate_id: int, job_id: int, raw_intake_id: int, override_reason: str | None = None
) -> tuple[int, bool]:
    """Returns their active application to the job, and whether it is new. Its errors name nobody."""
    require_open(ctx, job_id)
    ctx.serialise(f"applications of {candidate_id}")
    attempts = select(Application).filter_by(candidate_id=candidate_id, job_id=job_id)
    previous = ctx.first(attempts.order_by(Application.attempt_no.desc()))
    if previous and previous.status_key == "active":
        return previous.id, False
    new = Application(candidate_id=candidate_id, job_id=job_id, raw_intake_id=raw_intake_id, stage_id=stages(ctx)[0].id)
    if previous and previous.reapply_from and previous.reapply_from > datetime.now(UTC):
        if not override_reason:
            raise Invalid(
                "override_reason",
                f"This person was {previous.status_key} for this job on {previous.terminal_at:%-d %b %Y} and can apply "
                f"again from {previous.reapply_from:%-d %b %Y}. To add them now, give a reason for the exception.",
            )
        new.cooling_off_override_by_user_id, new.override_reason = ctx.actor.user_id, override_reason
        ctx.because(f"Cooling-off period overridden: {override_reason}")
    ctx.add(new)
    ctx.undo_with(RestorePositions(positions=[position_of(new).model_copy(update={"status_key": "withdrawn"})]))
    ctx.emit(ApplicationsOpened(job_id, [new.id]))
    return new.id, True


@command(Permission.MANAGE_APPLICATIONS)
def move_applications(ctx: Context, args: MoveApplications) -> Transition:
    """Move one or several applicants to another stage."""
    pipeline = stages(ctx)
    target = stage_named(pipeline, args.stage) if args.stage and args.stage.lower() != "next" else None
    selected = select_applications(ctx, args, ["active"], not_in_stage=target.id if target else None)
    if not args.stage:
        raise Invalid("stage", "To which stage?", {stage.label: stage.label for stage in pipeline})
    following = {stage.id: after for stage, after in pairwise(pipeline)}
    for row in selected.rows:
        stage = target or following[row.stage_id]
        if stage.id == row.stage_id:
            [found] = view_applications(ctx, [row.id])
            raise Conflict(f"{found.candidate} is already in {stage.label} for {found.job}.")
        if stage.is_terminal:
            ctx.actor.require(Permission.DECIDE)
            row.status_key = "hired"
        row.stage_id, row.stage_entered_at = stage.id, datetime.now(UTC)
    return selected.report(ctx)


@command(Permission.DECIDE)
def reject_applications(ctx: Context, args: RejectApplications) -> Transition:
    """Reject one or several applicants, with a reason. No message is sent to them."""
    selected = select_applications(ctx, args, ["active"])
    if not args.reason or (objection := _objection_to(args.reason)):
        question = f"{objection} What is missing for the job?" if args.reason else "What is the reason?"
        raise Invalid("reason", question, {label: label for label in rejection_reasons(ctx)})
    reason_id = rejection_reason_id(ctx, args.reason)
    ctx.because(args.reason)
    for row in selected.rows:
        row.status_key, row.rejection_reason_id = "rejected", reason_id
    return selected.report(ctx, args.reason)


@command(Permission.DECIDE)
def withdraw_applications(ctx: Context, args: ChangeStatus) -> Transition:
    """Record that a candidate has pulled out."""
    selected = select_applications(ctx, args, ["active"])
    ctx.because(args.reason)
    for row in selected.rows:
        row.status_key = "withdrawn"
    return selected.report(ctx, args.reason)


@command(Permission.MANAGE_APPLICATIONS)
def reinstate_applications(ctx: Context, args: ChangeStatus) -> Transition:
    """Bring a rejected or withdrawn application back, to the stage where it ended."""
    selected = select_applications(ctx, args, ["rejected", "withdrawn"])
    _check_reopening(ctx, selected.rows)
    ctx.because(args.reason)
    for row in selected.rows:
        row.status_key, row.rejection_reason_id = "active", None
    _announce_reopened(ctx, selected.rows)
    return selected.report(ctx, args.reason)


@command(Permission.MANAGE_APPLICATIONS)
def restore_positions(ctx: Context, args: RestorePositions) -> Undone:
    positions = {position.id: position for position in args.positions}
    allowed = select(Application.id).where(
        Application.id.in_(positions), ctx.visible(Subject.APPLICATION, Application.id)
    )
    rows = ctx.lock_unchanged(Application, ctx.session.scalars(allowed).all())
    if len(rows) < len(positions):
        raise Changed
    reopened = [row for row in rows if row.status_key != "active" and positions[row.id].status_key == "active"]
    _check_reopening(ctx, reopened)
    ctx.because("Undone")
    for row in rows:
        for name, value in positions[row.id]:
            setattr(row, name, value)
    _announce_reopened(ctx, reopened)
    views = view_applications(ctx, list(positions))
    first = views[0]
    state = f"back in {first.stage}" if first.status == "active" else standing(first)
    return Undone(
        summary=f"{first.candidate} is {state} for {first.job}."
        if len(views) == 1
        else f"{len(views):,} applications are back where they were.",
        records=[record for view in views for record in (view.candidate, view.job)],
        ends_application=any(view.status != "active" for view in views),
    )


def _objection_to(reason: str) -> str | None:
    if sum(map(str.isalpha, reason)) < 2:
        return "A reason needs words."
    if _SCORE_WORDS.search(reason) and not _FILLER.sub("", _SCORE_WORDS.sub("", reason)):
        return "A score alone is not a reason."
    if trait := protected_trait_in(reason):
        return f"“{trait}” is about a protected trait, such as age, sex or origin, so it cannot be a reason."
    return None


def _check_reopening(ctx: Context, rows: list[Application]) -> None:
    for job_id in {row.job_id for row in rows}:
        require_open(ctx, job_id)
    later = aliased(Application)
    same = (later.candidate_id == Application.candidate_id) & (later.job_id == Application.job_id)
    overtaken = select(Application.id).join(later, same & (later.attempt_no > Application.attempt_no))
    if first := ctx.session.scalar(overtaken.where(Application.id.in_(row.id for row in rows)).limit(1)):
        [found] = view_applications(ctx, [first])
        raise Conflict(f"{found.candidate} has applied to {found.job} again since, so the earlier attempt stays ended.")


def _announce_reopened(ctx: Context, rows: Iterable[Application]) -> None:
    by_job = defaultdict(list)
    for row in rows:
        by_job[row.job_id].append(row.id)
    for job_id, ids in sorted(by_job.items()):
        ctx.emit(ApplicationsOpened(job_id, ids))
