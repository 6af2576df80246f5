"""Opening, ending and reinstating, and undoing any change. The database refuses an ending unless a person makes it."""

import re
from collections import defaultdict
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import aliased

from services.application.dto import (
    FILLED,
    ApplicationsDecided,
    ApplicationsOpened,
    ApplicationsReopened,
    ApplicationView,
    ChangeStatus,
    Consequence,
    OneApplication,
    Position,
    RejectApplications,
    RestorePositions,
    Transition,
)
from services.application.finding import find_application, standing, view_applications
from services.application.hiring import is_filled, withdraw_hire
from services.application.models import Application
from services.application.selecting import announce_endings, change_alike, position_of, select_applications
from services.candidate.service import find_candidate, likely_duplicates
from services.config.dto import protected_trait_in
from services.config.service import rejection_reason_id, rejection_reasons
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.detours import Unfinished
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.pipeline.service import hold_plans
from services.requisition.service import require_open

UNDONE = "Undone"
"""The reason in the history of an undo. `app.v_stage_visit` knows it too."""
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
    attempts = (
        select(Application)
        .filter_by(candidate_id=candidate_id, job_id=job_id)
        .where(Application.status_key != "merged")
    )
    previous = ctx.first(attempts.order_by(Application.status_key != "active", Application.attempt_no.desc()))
    if previous and previous.status_key == "active":
        return previous.id, False
    first = hold_plans(ctx, [job_id])[job_id].stages[0]
    new = Application(candidate_id=candidate_id, job_id=job_id, raw_intake_id=raw_intake_id, stage_id=first.pk)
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


@command(Permission.DECIDE)
def reject_applications(ctx: Context, args: RejectApplications) -> Transition:
    """Reject one or several applicants, with a reason."""
    selected = select_applications(ctx, args, ["active"])
    if not args.reason and all(is_filled(ctx, job_id) for job_id in {row.job_id for row in selected.rows}):
        args = args.model_copy(update={"reason": FILLED})
    if args.reason and (objection := _objection_to(args.reason)):
        raise Invalid("reason", f"{objection} What is missing for the job?", _reasons(ctx))
    ctx.because(args.reason)
    reason_id = rejection_reason_id(ctx, args.reason or "")
    change_alike(ctx, selected.rows, status_key="rejected", rejection_reason_id=reason_id)
    rejected = selected.report(ctx, args.reason)
    if len(rejected.changes) == 1:
        person = {"person": rejected.changes[0].application.candidate.pk}
        rejected.likely_duplicates = list(ctx.session.scalars(likely_duplicates(ctx), person))
    if not args.reason:
        raise Unfinished("reason", f"What is the reason for rejecting {rejected.who_on_what}?", _reasons(ctx), rejected)
    return rejected


@command(Permission.DECIDE)
def withdraw_applications(ctx: Context, args: ChangeStatus) -> Transition:
    """Record that a candidate has pulled out, even after being hired."""
    if args.candidate and not args.candidates and not args.matching:
        found = find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))
        if found.status == "hired":
            return withdraw_hire(ctx, found.pk, args.reason)
    selected = select_applications(ctx, args, ["active"])
    ctx.because(args.reason)
    change_alike(ctx, selected.rows, status_key="withdrawn")
    return selected.report(ctx, args.reason)


@command(Permission.MANAGE_APPLICATIONS)
def reinstate_applications(ctx: Context, args: ChangeStatus) -> Transition:
    """Bring a rejected or withdrawn application back, to the stage where it ended or the nearest one left."""
    selected = select_applications(ctx, args, ["rejected", "withdrawn"])
    _check_reopening(ctx, selected.rows)
    ctx.because(args.reason)
    _mend_stages(ctx, selected.rows)
    for row in selected.rows:
        row.status_key, row.rejection_reason_id = "active", None
    consequences = _announce_reopened(ctx, selected.rows)
    return selected.report(ctx, args.reason).model_copy(update={"consequences": consequences})


@command(Permission.MANAGE_APPLICATIONS)
def restore_positions(ctx: Context, args: RestorePositions) -> Undone:
    views, consequences = put_back(ctx, args.positions)
    first = views[0]
    state = f"back in {first.stage}" if first.status == "active" else standing(first)
    several = f"{len(views):,} applications are back where they were."
    summary = f"{first.candidate} is {state} for {first.job}." if len(views) == 1 else several
    return Undone(
        summary=" ".join([summary, *(each.did for each in consequences)]),
        records=[record for view in views for record in (view.candidate, view.job)],
        ends_application=any(view.status != "active" for view in views),
    )


def split_positions(ctx: Context, moved: RestorePositions, candidate: str) -> tuple[RestorePositions, RestorePositions]:
    """Those of one candidate, and the rest."""
    person = find_candidate(ctx, candidate)
    ids = set(ctx.session.scalars(select(Application.id).filter_by(candidate_id=person.pk)))
    theirs, rest = ([each for each in moved.positions if (each.id in ids) is wanted] for wanted in (True, False))
    if not theirs:
        raise Conflict(f"{person} is not among those whom that change moved, or is already back.")
    return RestorePositions(positions=theirs), RestorePositions(positions=rest)


def put_back(ctx: Context, earlier: list[Position]) -> tuple[list[ApplicationView], list[Consequence]]:
    """No rule of a pipeline stops an undo, but the database refuses a stage that has been removed since."""
    positions = {position.id: position for position in earlier}
    allowed = select(Application.id).where(
        Application.id.in_(positions), ctx.visible(Subject.APPLICATION, Application.id)
    )
    rows = ctx.lock_unchanged(Application, ctx.session.scalars(allowed).all())
    if len(rows) < len(positions):
        raise Changed
    reopened = [row for row in rows if row.status_key != "active" and positions[row.id].status_key == "active"]
    _check_reopening(ctx, reopened)
    were_active = [row for row in rows if row.status_key == "active"]
    ctx.because(UNDONE)
    for row in rows:
        for name, value in positions[row.id]:
            setattr(row, name, value)
    consequences = _announce_reopened(ctx, reopened) + announce_endings(ctx, were_active)
    ctx.emit(ApplicationsDecided(list(positions)))
    return view_applications(ctx, list(positions)), consequences


def _reasons(ctx: Context) -> dict[str, str]:
    return {label: label for label in rejection_reasons(ctx)}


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
    is_later = (later.status_key == "active") | (later.attempt_no > Application.attempt_no)
    overtaken = select(Application.id).join(later, same & is_later & (later.status_key != "merged"))
    if first := ctx.session.scalar(overtaken.where(Application.id.in_(row.id for row in rows)).limit(1)):
        [found] = view_applications(ctx, [first])
        raise Conflict(f"{found.candidate} has applied to {found.job} again since, so the earlier attempt stays ended.")


def _mend_stages(ctx: Context, rows: list[Application]) -> None:
    """Their stage may have been removed since they left it."""
    plans = hold_plans(ctx, {row.job_id for row in rows}, as_previewed=True)
    lost = [row for row in rows if not plans[row.job_id].with_id(row.stage_id)]
    for row, view in zip(lost, view_applications(ctx, [row.id for row in lost]) if lost else [], strict=True):
        plan = plans[row.job_id]
        row.stage_id = (plan.find(view.stage) or plan.nearest_to(view.stage_kind)).pk
        row.stage_entered_at = datetime.now(UTC)


def _announce_reopened(ctx: Context, rows: list[Application]) -> list[Consequence]:
    if not rows:
        return []
    by_job = defaultdict(list)
    for row in rows:
        by_job[row.job_id].append(row.id)
    for job_id, ids in sorted(by_job.items()):
        ctx.emit(ApplicationsOpened(job_id, ids))
    ctx.emit(reopened := ApplicationsReopened([row.id for row in rows]))
    return [consequence for consequence, needs in reopened.consequences if ctx.actor.can(needs)]
