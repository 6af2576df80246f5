"""Holiday cover. Nothing is reassigned, so there is nothing to hand back."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, column, select, table, text

from services.assignment.dto import ArrangeCover, CoverChange, Covers, CoverView, ShowCover
from services.assignment.models import Cover
from services.assignment.people import colleagues
from services.identity.service import caller_by_id, user_id_of
from services.kernel.access import Actor, Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS, JobName
from services.kernel.errors import Conflict, Forbidden, Invalid, Unauthenticated
from services.kernel.permissions import Permission, Role
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.requisition.service import job_names

_LONGEST = timedelta(days=366)
_USER = table("app_user", column("id"), column("time_zone"), schema="app")
_JOB = table("job", column("id"), schema="app")
# The jobs that someone works on: those assigned to them, and those that they manage or head.
_THEIR_JOBS = text("""
    SELECT j.id, count(c.job_id) > 0 AS is_covered, bool_and(c.is_lent) AS is_lent
    FROM app.v_live_job j LEFT JOIN app.coverable_jobs(:absent, :covering) c ON c.job_id = j.id
    WHERE j.id IN (SELECT job_id FROM app.job_assignment WHERE user_id = :absent AND valid_to IS NULL
                   UNION ALL
                   SELECT o.id FROM app.role_grant g JOIN app.job o ON app.reaches(g, o)
                   WHERE g.user_id = :absent AND g.revoked_at IS NULL
                     AND g.role_key IN ('hiring_manager', 'department_head'))
    GROUP BY j.id ORDER BY j.id
""")
_APPROVING = {Role.HIRING_MANAGER, Role.DEPARTMENT_HEAD, Role.HR_ADMINISTRATOR}


@command(Permission.USE)
def arrange_cover(ctx: Context, args: ArrangeCover) -> CoverChange:
    """Have a colleague cover your jobs, tasks and approvals between two days, change the last, or end it now."""
    ctx.serialise("cover")
    if args.end:
        return _end(ctx, args)
    absent = _actor(ctx, args.absent or ctx.actor.email)
    if absent.user_id != ctx.actor.user_id and not ctx.actor.can(Permission.ASSIGN, everywhere=True):
        raise Forbidden(f"Only {absent.name} or an HR administrator can arrange cover for {absent.name}.")
    cover = _being_changed(ctx, absent, args) or _begun(ctx, absent, args)
    covering = _actor(ctx, colleagues(ctx, [cover.covering_user_id])[cover.covering_user_id].email)
    ends_at = _end_of(absent, args, cover.starts_at)
    meanwhile = select(Cover).where(Cover.starts_at < ends_at, _lasts_beyond(max(cover.starts_at, datetime.now(UTC))))
    others = ctx.all(meanwhile.where(Cover.id != cover.id))
    first_day = cover.starts_at.astimezone(ZoneInfo(absent.time_zone)).date()
    for other in _views(ctx, others):
        # Between two time zones, one person's Monday overlaps the other's Tuesday. That is no clash.
        shares_a_day = other.first_day <= (args.last_day or first_day) and other.last_day >= first_day
        if other.absent.pk == absent.user_id or (other.absent.pk == covering.user_id and shares_a_day):
            raise Conflict(
                f"{other.absent.name} is already away {_days(other)}, covered by {other.covering.name}. "
                "Choose other days or another colleague, or end that cover first."
            )
    cover.ends_at = ends_at
    [view] = _views(ctx, [ctx.add(cover)])
    _tell(ctx, cover, f"{covering.name} covers for {absent.name} {_days(view)}.")
    change = _what_passes(ctx, view, absent, covering)
    change.also_covers = [each.absent.name for each in _views(ctx, others) if each.covering.pk == absent.user_id]
    return change


@query(Permission.USE)
def show_cover(ctx: Context, args: ShowCover) -> Covers:
    """Show who is away or will be, and who covers for them."""
    now = datetime.now(UTC)
    covers = select(Cover).where(_lasts_beyond(now - _LONGEST if args.user else now))
    if args.user:
        covers = covers.where(_involves(user_id_of(ctx, args.user)))
    return Covers(covers=_views(ctx, ctx.all(covers.order_by(Cover.ends_at < now, Cover.starts_at).limit(MAX_ROWS))))


def _end(ctx: Context, args: ArrangeCover) -> CoverChange:
    now, me = datetime.now(UTC), ctx.actor.user_id
    covers = select(Cover).where(_lasts_beyond(now)).order_by(Cover.absent_user_id != me, Cover.starts_at)
    if args.absent:
        covers = covers.filter_by(absent_user_id=user_id_of(ctx, args.absent))
    if args.user:
        covers = covers.where(_involves(user_id_of(ctx, args.user)))
    if args.first_day:
        covers = covers.where(Cover.ends_at > ctx.actor.start_of(args.first_day) + timedelta(hours=14))
    if not (args.absent or args.user) or not ctx.actor.can(Permission.ASSIGN, everywhere=True):
        covers = covers.where(_involves(me))
    if (found := ctx.first(covers)) is None:
        raise Conflict("There is no such cover, now or to come, that you can end.")
    cover = ctx.lock(Cover, found.id)
    [view] = _views(ctx, [cover])
    cover.ends_at = max(cover.starts_at, now)
    _tell(ctx, cover, f"{view.covering.name} no longer covers for {view.absent.name}.")
    return CoverChange(cover=view, is_ended=True)


def _actor(ctx: Context, email: str) -> Actor:
    try:
        return caller_by_id(ctx.caller.runtime, user_id_of(ctx, email)).actor
    except Unauthenticated:
        raise Conflict(f"{email} has no access to TalentFlow.") from None


def _being_changed(ctx: Context, absent: Actor, args: ArrangeCover) -> Cover | None:
    """A last day alone, or with the same colleague and first day, is a new end for a cover that stands."""
    if args.last_day is None:
        return None
    begun = Cover.starts_at < absent.start_of(args.last_day + timedelta(days=1))
    covers = select(Cover).filter_by(absent_user_id=absent.user_id).where(begun, _lasts_beyond(datetime.now(UTC)))
    if (found := ctx.first(covers.order_by(Cover.starts_at.desc()))) is None:
        return None
    [view] = _views(ctx, [found])
    is_same_colleague = args.user is None or user_id_of(ctx, args.user) == found.covering_user_id
    return ctx.lock(Cover, found.id) if is_same_colleague and args.first_day in (None, view.first_day) else None


def _begun(ctx: Context, absent: Actor, args: ArrangeCover) -> Cover:
    if args.user is None or args.user.lower() == absent.email:
        raise Invalid("user", f"Which colleague will cover for {absent.name}?")
    now = datetime.now(UTC)
    starts_at = max(now, absent.start_of(args.first_day)) if args.first_day else now
    return Cover(absent_user_id=absent.user_id, covering_user_id=user_id_of(ctx, args.user), starts_at=starts_at)


def _end_of(absent: Actor, args: ArrangeCover, starts_at: datetime) -> datetime:
    if args.last_day is None:
        raise Invalid("last_day", "What is the last day of the cover?")
    ends_at = absent.start_of(args.last_day + timedelta(days=1))
    if ends_at <= max(starts_at, datetime.now(UTC)):
        raise Invalid("last_day", "The cover would end before it starts. What is its last day?")
    if ends_at - starts_at > _LONGEST:
        raise Invalid("last_day", "Cover lasts a year at most. For longer, reassign the jobs. What is its last day?")
    return ends_at


def _what_passes(ctx: Context, view: CoverView, absent: Actor, covering: Actor) -> CoverChange:
    rows = ctx.session.execute(_THEIR_JOBS, {"absent": absent.user_id, "covering": covering.user_id}).all()
    seen = select(_JOB.c.id).where(ctx.visible(Subject.JOB, _JOB.c.id, Permission.READ_JOBS))
    names: dict[int, JobName] = job_names(ctx, {row.id for row in rows} & set(ctx.session.scalars(seen)))
    rows = [row for row in rows if row.id in names]
    approving, held = ({grant.role for grant in each.grants} & _APPROVING for each in (absent, covering))
    may_stand_in = Role.HR_ADMINISTRATOR in held or approving & held
    return CoverChange(
        cover=view,
        jobs=[names[row.id] for row in rows if row.is_covered],
        lent=[names[row.id] for row in rows if row.is_lent],
        left=[names[row.id] for row in rows if not row.is_covered],
        approvals="none" if not approving else "covered" if may_stand_in else "not_covered",
    )


def _tell(ctx: Context, cover: Cover, news: str) -> None:
    notice = Notice("cover", news, "assignment.away", {}, about=f"cover:{cover.id}")
    notify(ctx, [cover.absent_user_id, cover.covering_user_id], notice)


def _lasts_beyond(instant: datetime) -> ColumnElement[bool]:
    return (Cover.ends_at > instant) & (Cover.ends_at > Cover.starts_at)


def _involves(user_id: int | None) -> ColumnElement[bool]:
    return (Cover.absent_user_id == user_id) | (Cover.covering_user_id == user_id)


def _views(ctx: Context, covers: list[Cover]) -> list[CoverView]:
    ids = {id for each in covers for id in (each.absent_user_id, each.covering_user_id, each.arranged_by_user_id)}
    people, now = colleagues(ctx, ids), datetime.now(UTC)
    zones = dict(ctx.session.execute(select(_USER.c.id, _USER.c.time_zone).where(_USER.c.id.in_(ids))).all())

    def day(cover: Cover, instant: datetime) -> date:
        return instant.astimezone(ZoneInfo(zones[cover.absent_user_id])).date()

    return [
        CoverView(
            absent=people[each.absent_user_id],
            covering=people[each.covering_user_id],
            arranged_by=people[each.arranged_by_user_id].name,
            starts_at=each.starts_at,
            ends_at=each.ends_at,
            first_day=day(each, each.starts_at),
            last_day=day(each, each.ends_at - timedelta(microseconds=1)),
            state="ended" if each.ends_at <= now else "upcoming" if each.starts_at > now else "in_force",
        )
        for each in covers
    ]


def _days(cover: CoverView) -> str:
    return f"from {cover.first_day:%a %-d %b} to {cover.last_day:%a %-d %b %Y}"
