"""Whether mail can leave, and how the outbox stands."""

from sqlalchemy import ColumnElement, func, select

from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.deleted import is_not_deleted
from services.kernel.permissions import Permission
from services.mail.dto import NEEDS_A_PERSON, OutboxState, Route
from services.mail.models import COMPANY, Message, RouteRow

_ROUTE = select(RouteRow.transport, RouteRow.sender, select(COMPANY.c.is_demo).label("is_demo"))


def route(ctx: Context) -> Route:
    """As the worker last found it."""
    row = ctx.session.execute(_ROUTE).one()
    if row.is_demo:
        return Route(transport=None, sender=None, is_demo=True)
    return Route(transport=row.transport, sender=row.sender, is_demo=False)


def can_send_mail(ctx: Context) -> bool:
    return route(ctx).transport is not None


def outbox_state(ctx: Context) -> OutboxState:
    counts = select(
        func.count().filter(Message.state.in_(["waiting", "sending"])),
        func.count().filter(needs_a_person()),
        func.count().filter(Message.state.in_(["sent", "captured"])),
    )
    waiting, needs_attention, sent = ctx.session.execute(counts.select_from(Message).where(in_scope(ctx))).one()
    way = route(ctx)
    return OutboxState(
        transport=way.transport, is_demo=way.is_demo, waiting=waiting, needs_attention=needs_attention, sent=sent
    )


def in_scope(ctx: Context) -> ColumnElement[bool]:
    """Mail about a job is for that job's recruiters. Mail about none is for whoever may write to the person."""
    on_job = ctx.visible(Subject.JOB, Message.job_id, Permission.SEND_MAIL)
    to_person = ctx.visible(Subject.CANDIDATE, Message.candidate_id, Permission.SEND_MAIL)
    is_live = Message.candidate_id.is_not(None) & is_not_deleted(Message.candidate_id)
    return is_live & (on_job | (Message.job_id.is_(None) & to_person))


def needs_a_person() -> ColumnElement[bool]:
    return Message.state.in_(NEEDS_A_PERSON) & ~Message.is_dealt_with & Message.candidate_id.is_not(None)
