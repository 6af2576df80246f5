"""What the holder of a booking link can see and do. Nothing here tells them why a time is not free."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from sqlalchemy import column, select, table, update

from services.application.service import view_applications
from services.candidate_access.dto import Link, LinkGone
from services.candidate_access.service import consume_link
from services.interview.booking import book, cancel, move, plan_of
from services.interview.calendar import wording
from services.interview.calendar.dto import OutlookBusy
from services.interview.calendar.models import Entry
from services.interview.clocks import Span
from services.interview.dto import Clash, InterviewView, Outside, Plan, Window
from services.interview.models import APPLICATION
from services.interview.reading import people
from services.interview.self_booking.dto import MOST_MOVES, NOTICE, Appointment, BookingPage
from services.interview.self_booking.links import booked_by, keep_open, tell_organiser
from services.interview.self_booking.models import Invite, InviteRow
from services.interview.timing import Wish
from services.kernel.context import Context
from services.kernel.errors import Conflict

_JOB = table("job", column("id"), column("status_key"), schema="app")
_ZONE = table("timezone", column("name"), schema="ref")


@dataclass(frozen=True)
class _Standing:
    invite: Invite
    row: InviteRow
    booked: list[InterviewView]
    wish: Wish
    is_job_closed: bool

    @property
    def can_choose(self) -> bool:
        now = datetime.now(UTC)
        is_too_close = bool(self.booked) and self.booked[0].starts_at < now + NOTICE
        is_open = now < self.invite.closes_at and not self.is_job_closed
        return is_open and self.invite.times_chosen <= MOST_MOVES and not is_too_close

    @property
    def can_cancel(self) -> bool:
        return bool(self.booked) and self.booked[0].starts_at > datetime.now(UTC)


def calendars_needed(ctx: Context, link: Link) -> tuple[list[int], Span] | None:
    standing = _standing(ctx, link, None)
    return (standing.wish.plan.user_ids, standing.wish.period) if standing.can_choose else None


def show_booking(ctx: Context, link: Link, zone: str | None, outlook: OutlookBusy) -> BookingPage:
    standing = _standing(ctx, link, zone)
    plan, [application] = standing.wish.plan, view_applications(ctx, [standing.row.job_application_id])
    zone = plan.candidate_time_zone
    return BookingPage(
        job_title=application.job.title,
        minutes=plan.minutes,
        mode=wording.MODES[plan.mode],
        zone=zone,
        zones=list(ctx.session.scalars(select(_ZONE.c.name).order_by(_ZONE.c.name))),
        booked=[_appointment(ctx, each, zone) for each in standing.booked],
        starts=[each.astimezone(ZoneInfo(zone)) for each in _open_starts(ctx, standing, outlook)],
        can_choose=standing.can_choose,
        can_cancel=standing.can_cancel,
        has_cancelled=not standing.booked and standing.invite.times_chosen > 0,
        has_asked=standing.invite.none_suited_at is not None,
    )


def choose_time(
    ctx: Context, link: Link, start: datetime, zone: str | None, outlook: OutlookBusy, *, is_move: bool
) -> bool:
    """Returns False if the time is no longer free. A form that is sent twice books once."""
    standing = _standing(ctx, link, zone, to_change=True)
    plan, booked = standing.wish.plan, standing.booked
    if booked and (not is_move or booked[0].starts_at == start):
        return True
    if not standing.can_choose:
        raise Conflict("The time can no longer be changed here. Please reply to our mail, and we will help.")
    if start not in _open_starts(ctx, standing, outlook):
        return False
    try:
        if booked:
            move(ctx, standing.wish.moving, start, plan.candidate_time_zone, plan.candidate_time_zone)
        else:
            ids = book(ctx, plan, start, plan.candidate_time_zone)
            ctx.session.execute(update(Entry).where(Entry.id.in_(ids)).values(booking_invite_id=link.subject_id))
    except Clash:
        return False
    standing.invite.times_chosen += 1
    standing.invite.none_suited_at = None
    consume_link(ctx, link)
    keep_open(ctx, link.subject_id)
    if outlook.unknown:
        tell_organiser(
            ctx, standing.row, "A candidate for {job} booked while Outlook could not be read. Check the panel is free."
        )
    return True


def cancel_booking(ctx: Context, link: Link) -> None:
    standing = _standing(ctx, link, None, to_change=True)
    if standing.can_cancel:
        cancel(ctx, standing.wish.moving, "Cancelled by the candidate")
    elif standing.booked:
        raise Conflict("The interview has begun, so it can no longer be cancelled here.")


def ask_for_other_times(ctx: Context, link: Link) -> None:
    standing = _standing(ctx, link, None, to_change=True)
    if not standing.invite.none_suited_at:
        standing.invite.none_suited_at = datetime.now(UTC)
        tell_organiser(ctx, standing.row, "A candidate for {job} found no time that suits them on their booking link.")


def _standing(ctx: Context, link: Link, zone: str | None, *, to_change: bool = False) -> _Standing:
    application_id = ctx.get(InviteRow, link.subject_id).job_application_id
    status = select(APPLICATION.c.status_key).where(APPLICATION.c.id == application_id)
    # The application is locked first, as it is when someone ends it.
    if ctx.session.scalar(status.with_for_update(read=True) if to_change else status) != "active":
        raise LinkGone
    invite = (ctx.lock if to_change else ctx.get)(Invite, link.subject_id)
    booked, period = booked_by(ctx, invite.id), Window.model_validate(invite.period)
    plan = plan_of(booked) if booked else Plan.model_validate(invite.plan | {"application_id": application_id})
    if zone and zone.isprintable() and ctx.session.scalar(select(_ZONE.c.name).where(_ZONE.c.name == zone)):
        plan.candidate_time_zone = zone
    booked_at = booked[0].starts_at if booked else None
    wish = Wish(plan, period.time_zone or "UTC", period, moving=[each.pk for each in booked], booked_at=booked_at)
    row = ctx.get(InviteRow, invite.id)
    job_status = ctx.session.scalar(select(_JOB.c.status_key).where(_JOB.c.id == row.job_id))
    return _Standing(invite, row, booked, wish, is_job_closed=job_status == "closed")


def _open_starts(ctx: Context, standing: _Standing, outlook: OutlookBusy) -> list[datetime]:
    wish, earliest = standing.wish, datetime.now(UTC) + NOTICE
    if not standing.can_choose or not all(each.has_access for each in people(ctx, wish.plan.user_ids).values()):
        return []
    return [each for each in wish.open_starts(wish.timetable(ctx, Outside(busy=outlook.spans))) if each > earliest]


def _appointment(ctx: Context, interview: InterviewView, zone: str) -> Appointment:
    place = ctx.get(Entry, interview.pk).join_url if wording.wants_teams(interview) else interview.location
    join_url = place if place and place.startswith("https://") and " " not in place else None
    return Appointment(
        title=interview.title,
        when=wording.when(interview, zone),
        where=wording.MODES[interview.mode] if join_url else wording.where(interview, None),
        join_url=join_url,
        panel=[each.name for each in interview.panel],
    )
