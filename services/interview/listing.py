from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, column, exists, func, select, table, true

from services.application.service import view_applications
from services.candidate.service import find_candidate
from services.identity.service import user_id_of
from services.interview.dto import Interviews, ListInterviews, Unbooked
from services.interview.models import APPLICATION, InterviewRow, PanelMember
from services.interview.reading import people, sits_in, views_of, visible_interviews
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS, CandidateName, JobName
from services.kernel.permissions import Permission
from services.kernel.statements import built_once
from services.requisition.service import find_job

_INVITE = table("v_booking_invite", *map(column, ("candidate_id", "job_id", "status", "closes_at")), schema="app")
_SHOWN: dict[str | None, ColumnElement[bool]] = {
    "upcoming": InterviewRow.is_upcoming(),
    "past": InterviewRow.status.in_(("held", "no_show")),
    "cancelled": InterviewRow.status == "cancelled",
    "no_show": InterviewRow.status == "no_show",
    "all": true(),
    None: InterviewRow.status != "cancelled",
}


@query(Permission.READ_INTERVIEWS, by_key=True)
def list_interviews(ctx: Context, args: ListInterviews) -> Interviews:
    """List interviews: those to come, or those of a candidate, a job, a colleague or some days."""
    person = find_candidate(ctx, args.candidate) if args.candidate else None
    job = find_job(ctx, args.job) if args.job else None
    user_id = user_id_of(ctx, args.user) if args.user else None
    show = args.show or (None if args.first_day or args.last_day else "all" if person else "upcoming")
    rows = visible_interviews(ctx).where(_SHOWN[show])
    if person:
        rows = rows.where(InterviewRow.candidate_id == person.pk)
    if job:
        rows = rows.where(InterviewRow.job_id == job.pk)
    if user_id:
        rows = rows.where(sits_in(user_id))
    if args.mine:
        rows = rows.where(sits_in(ctx.actor.user_id) | (InterviewRow.organiser_user_id == ctx.actor.user_id))
    if args.first_day:
        rows = rows.where(InterviewRow.starts_at >= ctx.actor.start_of(args.first_day))
    if args.last_day:
        rows = rows.where(InterviewRow.starts_at < ctx.actor.start_of(args.last_day + timedelta(1)))
    is_backward = show in ("past", "cancelled", "no_show") and not args.first_day
    order = InterviewRow.starts_at.desc() if is_backward else InterviewRow.starts_at.asc()
    is_own_list = (args.mine or not ctx.actor.can(Permission.READ_PIPELINE)) and not user_id
    page = views_of(ctx, rows.order_by(order, InterviewRow.id).limit(args.limit).offset(args.offset))
    return Interviews(
        total=ctx.total(rows, args, page),
        offset=args.offset,
        candidate=person,
        job=job,
        user=people(ctx, [user_id])[user_id] if user_id else None,
        is_own=is_own_list,
        show=show,
        first_day=args.first_day,
        last_day=args.last_day,
        interviews=page,
        link_open_until=_link_open_until(ctx, person, job) if person else None,
        unbooked=_unbooked(ctx) if is_own_list and show == "upcoming" and not (job or person) else [],
    )


def _link_open_until(ctx: Context, person: CandidateName, job: JobName | None) -> datetime | None:
    closes_at: datetime | None = ctx.session.scalar(
        select(func.max(_INVITE.c.closes_at)).where(
            _INVITE.c.candidate_id == person.pk,
            _INVITE.c.job_id == job.pk if job else true(),
            _INVITE.c.status == "open",
            ctx.visible(Subject.JOB, _INVITE.c.job_id, Permission.READ_PIPELINE),
        )
    )
    return closes_at


def _unbooked(ctx: Context) -> list[Unbooked]:
    ids = ctx.session.scalars(_standing_by(ctx.actor.user_id, ctx.visible(Subject.APPLICATION, APPLICATION.c.id))).all()
    return [Unbooked(candidate=each.candidate, job=each.job) for each in view_applications(ctx, ids)]


@built_once
def _standing_by(me: int, visible: ColumnElement[bool]) -> Select[int]:
    application = APPLICATION.c
    is_booked = exists().where(
        InterviewRow.job_application_id == application.id, InterviewRow.status != "cancelled", sits_in(me)
    )
    on_panels = select(PanelMember.job_application_id).filter_by(user_id=me)
    standing = select(application.id).where(
        application.id == func.any(func.array(on_panels.scalar_subquery())),
        application.status_key == "active",
        visible,
        ~is_booked,
    )
    return standing.order_by(application.id).limit(MAX_ROWS)
