"""Changes that leave the time alone: the panel, the place, a cancellation and a no-show."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import func

from services.identity.service import user_id_of
from services.interview.booking import cancel, hold_diaries, locked, plan_of, refusing_clashes, seat, unseat
from services.interview.choosing import IS_UPCOMING, interviews_named, one_booking, one_interview
from services.interview.dto import (
    MOST_PEOPLE,
    Booking,
    CancelInterviews,
    CheckedEdit,
    EditInterview,
    InterviewsChanged,
    InterviewView,
    NoShow,
    RecordNoShow,
    TakeBackNoShow,
    Window,
)
from services.interview.models import Interview, InterviewRow
from services.interview.planning import checked_zone, mode_for, require_able, user_ids_of
from services.interview.reading import people, view_interviews, visible_interviews
from services.interview.receipts import booking_of
from services.interview.scheduling import with_outside
from services.interview.timing import Wish, unread_calendars
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission


@command(Permission.SCHEDULE)
def edit_interview(ctx: Context, args: CheckedEdit) -> Booking:
    """Change an interview's panel, place or title, and keep its time."""
    interviews = _to_edit(ctx, args)
    joining, leaving = _comings_and_goings(ctx, args, interviews)
    require_able(ctx, joining, interviews[0].job)
    hold_diaries(ctx, joining)
    rows = {row.id: row for row in locked(ctx, [each.pk for each in interviews])}
    affected = [each for each in interviews if set(leaving) & _panel_ids(each)]
    affected = affected or ([one_interview(ctx, interviews)] if joining else [])
    warnings = [each for view in affected for each in _check_joining(ctx, args, view, joining)]
    with refusing_clashes(ctx, joining):
        for view in affected:
            _change_panel(ctx, rows[view.pk], _panel_ids(view), joining, leaving)
    changed = [view.pk for view in interviews if _set_details(ctx, rows[view.pk], args) or view in affected]
    if not changed:
        raise Invalid("add", f"What should change in the interview of {interviews[0].candidate}: its panel or place?")
    for id in changed:
        rows[id].revision += 1
    ctx.emit(InterviewsChanged(changed, added_user_ids=joining, removed_user_ids=leaving))
    staff = people(ctx, [*joining, *leaving])
    added, removed = ([staff[id] for id in ids] for ids in (joining, leaving))
    return booking_of(ctx, changed, added=added, removed=removed, warnings=warnings)


def check_to_edit(caller: Caller, args: EditInterview) -> CheckedEdit:
    def wish_of(ctx: Context, args: EditInterview) -> Wish:
        interviews = _to_edit(ctx, args)
        return _wish_to_join(interviews[0], _comings_and_goings(ctx, args, interviews)[0])

    is_joined = args.add or args.panel
    return CheckedEdit.model_validate(
        with_outside(caller, args, wish_of) if is_joined else args.model_dump(exclude_unset=True)
    )


@command(Permission.SCHEDULE)
def cancel_interviews(ctx: Context, args: CancelInterviews) -> Booking:
    """Cancel an interview, a loop, or all of a candidate's, a job's or a colleague's, and tell those invited."""
    colleague = user_id_of(ctx, args.user) if args.user else None
    found = interviews_named(ctx, args, IS_UPCOMING, "upcoming interview", colleague)
    is_all = args.every or (args.job and not args.candidate)
    ids = [each.pk for each in (found if is_all else one_booking(ctx, found))]
    ctx.versions.require_as_previewed("cancelling", dict.fromkeys(map(str, ids), ""))
    cancel(ctx, ids, args.reason)
    return booking_of(ctx, ids)


@command(Permission.SCHEDULE)
def record_no_show(ctx: Context, args: RecordNoShow) -> NoShow:
    """Record that the candidate, or the panel, did not come to the latest interview."""
    has_begun = InterviewRow.status.in_(("scheduled", "held", "no_show")) & (InterviewRow.starts_at <= func.now())
    found = interviews_named(ctx, args, has_begun, "interview that has begun")
    if not args.candidate:
        one_booking(ctx, found)
    latest = found[-1]
    missed = [each for each in found if (each.loop or each.id) == (latest.loop or latest.id)]
    missed = [each for each in missed if each.status != "no_show"]
    if not missed:
        raise Conflict(f"The interview of {latest.candidate} is already recorded as a no-show.")
    ids = [each.pk for each in ([one_interview(ctx, missed)] if args.missed_by == "panel" else missed)]
    for row in locked(ctx, ids):
        row.status_key, row.missed_by = "no_show", args.missed_by
    ctx.undo_with(TakeBackNoShow(ids=ids))
    rest = visible_interviews(ctx).where(IS_UPCOMING, InterviewRow.starts_at > datetime.now(UTC))
    to_come = ctx.count(rest.where(InterviewRow.loop_id == latest.loop)) if latest.loop else 0
    return NoShow(interviews=view_interviews(ctx, ids), still_to_come=to_come)


@command(Permission.SCHEDULE)
def take_back_no_show(ctx: Context, args: TakeBackNoShow) -> Undone:
    if ctx.count(visible_interviews(ctx).where(InterviewRow.id.in_(args.ids))) < len(args.ids):
        raise Changed
    views = view_interviews(ctx, args.ids)
    with refusing_clashes(ctx, plan_of(views).user_ids):
        for id in args.ids:
            row = ctx.lock(Interview, id)
            row.status_key, row.missed_by = "scheduled", None
    first = views[0]
    return Undone(
        summary=f"The interview of {first.candidate} is no longer a no-show.", records=[first.candidate, first.job]
    )


def _to_edit(ctx: Context, args: EditInterview) -> list[InterviewView]:
    found = interviews_named(ctx, args, IS_UPCOMING, "upcoming interview")
    leaving = set(user_ids_of(ctx, args.remove))
    theirs = {each.loop or each.id for each in found if leaving & _panel_ids(each)}
    interviews = one_booking(ctx, [each for each in found if not theirs or (each.loop or each.id) in theirs])
    return [one_interview(ctx, interviews)] if args.panel else interviews


def _panel_ids(interview: InterviewView) -> set[int]:
    return {person.pk for person in interview.panel}


def _comings_and_goings(
    ctx: Context, args: EditInterview, interviews: Sequence[InterviewView]
) -> tuple[list[int], list[int]]:
    seated = [_panel_ids(each) for each in interviews]
    if args.panel:
        if args.add or args.remove:
            raise Invalid("panel", "Give either the whole panel, or whom to add and remove.")
        wanted = user_ids_of(ctx, args.panel)
        return [id for id in wanted if id not in seated[0]], sorted(seated[0] - set(wanted))
    joining, leaving = user_ids_of(ctx, args.add), user_ids_of(ctx, args.remove)
    for id, person in people(ctx, [*joining, *leaving]).items():
        if id in leaving and not any(id in panel for panel in seated):
            raise Conflict(f"{person.name} is not in the interview of {interviews[0].candidate}.")
        if id in joining and (id in leaving or all(id in panel for panel in seated)):
            raise Conflict(f"{person.name} is already in the interview of {interviews[0].candidate}.")
    return joining, leaving


def _wish_to_join(interview: InterviewView, user_ids: list[int]) -> Wish:
    plan = plan_of([interview])
    plan.parts[0].user_ids, plan.application_id = user_ids, None
    return Wish(plan, interview.time_zone, Window(), interview.starts_at)


def _check_joining(ctx: Context, args: CheckedEdit, interview: InterviewView, joining: list[int]) -> list[str]:
    new = [id for id in joining if id not in _panel_ids(interview)]
    timetable, start = _wish_to_join(interview, new).timetable(ctx, args.outside), interview.starts_at
    clashes, objections = timetable.clashes(start), timetable.objections(start)
    if clashes:
        raise Conflict(f"{' and '.join(clashes)} then. Choose someone else, or move the interview.")
    if objections and not args.anyway:
        raise Invalid("anyway", f"{' and '.join(objections)} then.", {"true": "Add them anyway"})
    cautions = [*(f"{each} then." for each in objections), *timetable.cautions(start)]
    return cautions + unread_calendars(timetable, args.outside)


def _change_panel(ctx: Context, row: Interview, seated: set[int], joining: list[int], leaving: list[int]) -> None:
    size = len((seated | set(joining)) - set(leaving))
    if not size:
        raise Invalid("add", "That would leave nobody to hold the interview. Who should take their place?")
    if size > MOST_PEOPLE:
        raise Conflict(f"An interview can have {MOST_PEOPLE} interviewers at most.")
    unseat(ctx, row, leaving)
    seat(ctx, row, [id for id in joining if id not in seated])


def _set_details(ctx: Context, row: Interview, args: EditInterview) -> bool:
    """Says whether any is different. The old room or link does not outlast a change of mode."""
    before = row.title, row.mode, row.location, row.candidate_timezone
    mode = args.mode or (mode_for(args.location) if args.location and row.mode != "phone" else row.mode)
    zone = checked_zone(ctx, args.candidate_time_zone, "candidate_time_zone")
    row.location = args.location or (row.location if mode == row.mode else None)
    row.title, row.mode, row.candidate_timezone = args.title or row.title, mode, zone or row.candidate_timezone
    return before != (row.title, row.mode, row.location, row.candidate_timezone)
