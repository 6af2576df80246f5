"""Whether mail can leave, and how the outbox stands."""

from sqlalchemy import ColumnElement, func, select, true

from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.mail.dto import NEEDS_A_PERSON, OutboxState, Route
from services.mail.models import COMPANY, Message, MessageRow, RouteRow

Messages = type[Message] | type[MessageRow]


def route(ctx: Context) -> Route:
    """As the worker last found it."""
    row = ctx.get(RouteRow, 1)
    if ctx.session.scalar(select(COMPANY.c.is_demo)):
        return Route(transport=None, sender=None, is_demo=True)
    return Route(transport=row.transport, sender=row.sender, is_demo=False)


def can_send_mail(ctx: Context) -> bool:
    return route(ctx).transport is not None


def outbox_state(ctx: Context) -> OutboxState:
    return count_outbox(ctx, in_scope(ctx, Message))


def count_outbox(ctx: Context, which: ColumnElement[bool] | None = None) -> OutboxState:
    kinds = (Message.state.in_(["waiting", "sending"]), needs_a_person(Message), Message.state == "sent")
    counts = select(*(func.count().filter(kind) for kind in kinds)).select_from(Message)
    waiting, needs_attention, sent = ctx.session.execute(counts.where(true() if which is None else which)).one()
    return OutboxState(transport=route(ctx).transport, waiting=waiting, needs_attention=needs_attention, sent=sent)


def in_scope(ctx: Context, mail: Messages) -> ColumnElement[bool]:
    """Mail about a job is for that job's recruiters. Mail about none is for whoever may write to the person."""
    on_job = ctx.visible(Subject.JOB, mail.job_id, Permission.SEND_MAIL)
    to_person = ctx.visible(Subject.CANDIDATE, mail.candidate_id, Permission.SEND_MAIL)
    return mail.candidate_id.is_not(None) & (on_job | (mail.job_id.is_(None) & to_person))


def needs_a_person(mail: Messages) -> ColumnElement[bool]:
    return mail.state.in_(NEEDS_A_PERSON) & ~mail.is_dealt_with & mail.candidate_id.is_not(None)
