"""Recording how someone did. A result never moves or ends an application."""

from datetime import UTC, datetime
from uuid import UUID

from services.application.dto import ApplicationView
from services.application.service import find_application
from services.assessment.dto import Marking, Recorded, RecordResult, RestoreResult, State
from services.assessment.models import Assessment, AssessmentRow
from services.assessment.reading import OUTSTANDING, assessments_of, the_one_named, view
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Invalid, NotFound
from services.kernel.permissions import Permission
from services.requisition.service import find_job

_IN_TURN: list[tuple[State, ...]] = [OUTSTANDING, ("expired",), ("recorded",), ("cancelled",)]


@command(Permission.ASSESS)
def record_result(ctx: Context, args: RecordResult) -> Recorded:
    """Record the result of a candidate's assessment, or of a test that they took elsewhere."""
    application = find_application(ctx, args)
    ctx.serialise(f"assessments {application.pk}")
    row, outstanding = _the_one_meant(ctx, application, args), assessments_of(ctx, application, OUTSTANDING)
    replaced = view(ctx, row.id) if row and row.state == "recorded" else None
    if row:
        assessment = ctx.lock(Assessment, row.id)
    else:
        assessment = Assessment(job_application_id=application.pk, name=args.assessment or "Assessment")
        assessment.time_zone = ctx.actor.time_zone
    before = Marking.model_validate(assessment, from_attributes=True) if row else None
    _mark(ctx, assessment, args, application)
    if not row:
        ctx.add(assessment)
    ctx.undo_with(RestoreResult(id=assessment.id, before=before))
    still_open = [] if row else [each.name for each in outstanding]
    return Recorded(assessment=view(ctx, assessment.id), replaced=replaced, still_open=still_open)


@command(Permission.ASSESS)
def restore_result(ctx: Context, args: RestoreResult) -> Undone:
    assessment, shown = ctx.lock(Assessment, args.id), view(ctx, args.id)
    find_job(ctx, shown.job.code)
    if args.before:
        for name, value in args.before:
            setattr(assessment, name, value)
    else:
        ctx.session.delete(assessment)
    summary = f"Took back that result of {shown.name} for {shown.candidate}."
    return Undone(summary=summary, records=[shown.candidate, shown.job])


def _the_one_meant(ctx: Context, application: ApplicationView, args: RecordResult) -> AssessmentRow | None:
    """One that waits for a result comes before one that has lapsed, or has one already."""
    for states in _IN_TURN:
        among = [
            row for row in assessments_of(ctx, application, states) if row.state != "cancelled" or row.handed_in_at
        ]
        if row := the_one_named(args.assessment, among):
            return row
    try:
        UUID(args.assessment or "")
    except ValueError:
        return None
    raise NotFound(f"{application.candidate} has no such assessment.")


def _mark(ctx: Context, assessment: Assessment, args: RecordResult, application: ApplicationView) -> None:
    given = args.model_dump(include={"result", "score", "out_of", "notes"}, exclude_none=True)
    if not given or (not assessment.recorded_at and not given.keys() & {"result", "score"}):
        options = {each: each.capitalize() for each in ("passed", "borderline", "failed")}
        raise Invalid("result", f"How did {application.candidate} do in {assessment.name}?", options)
    score, out_of = given.get("score", assessment.score), given.get("out_of", assessment.out_of)
    if score is not None and out_of is not None and score > out_of:
        raise Invalid("score", f"{float(score):g} is more than the full {float(out_of):g}. What is the score?")
    for name, value in given.items():
        setattr(assessment, name, value)
    assessment.state = "recorded"
    assessment.recorded_by_user_id, assessment.recorded_at = ctx.actor.user_id, datetime.now(UTC)
