"""A person's thread, and the outbox."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, select

from services.candidate.service import candidate_names, find_candidate
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import CandidateName, JobName
from services.kernel.permissions import Permission
from services.mail.dto import ListMessages, Messages, MessageView, PickMessages
from services.mail.models import Message, MessageRow
from services.mail.route import in_scope, needs_a_person, outbox_state, route
from services.requisition.service import find_job, job_names

_SENT = Message.state.in_(["sent", "captured"])
_WITHOUT_PAY: dict[str, object] = {
    "subject": "(hidden, as it holds pay)",
    "body": None,
    "problem": None,
    "attachments": [],
}
_SHOWN = {
    "waiting": Message.state.in_(["waiting", "sending"]),
    "problems": needs_a_person(),
    "replies": Message.state == "received",
    "sent": _SENT,
}


@query(Permission.SEND_MAIL)
def list_messages(ctx: Context, args: ListMessages) -> Messages:
    """Show the mail to and from one candidate, or the outbox: what is waiting, sent, answered or in trouble."""
    person, job, which = picked(ctx, args)
    if args.show == "to_me":
        shown = Message.staff_user_id == ctx.actor.user_id
    else:
        shown = which & _SHOWN[args.show] if args.show else which
    ids = select(Message.id).where(shown).order_by(Message.id.desc())
    found = Messages(
        candidate=person,
        job=job,
        show=args.show,
        messages=view_messages(ctx, ctx.session.scalars(ids.offset(args.offset).limit(args.limit)).all()),
        total=ctx.count(ids),
        offset=args.offset,
        outbox=outbox_state(ctx),
        route=route(ctx),
    )
    if person:
        latest = func.max(Message.changed_at)
        both = select(latest.filter(_SENT), latest.filter(_SHOWN["replies"]))
        found.last_sent_at, found.last_reply_at = ctx.session.execute(both.where(which)).one()
    return found


def picked(ctx: Context, args: PickMessages) -> tuple[CandidateName | None, JobName | None, ColumnElement[bool]]:
    person = find_candidate(ctx, args.candidate) if args.candidate else None
    job = find_job(ctx, args.job) if args.job else None
    which = in_scope(ctx)
    if person:
        which &= Message.candidate_id == person.pk
    if job:
        which &= Message.job_id == job.pk
    if args.message:
        which &= Message.public_id == args.message
    return person, job, which


def view_messages(ctx: Context, ids: Sequence[int]) -> list[MessageView]:
    """Newest first."""
    rows = ctx.all(select(MessageRow).where(MessageRow.id.in_(ids)).order_by(MessageRow.id.desc()))
    people = candidate_names(ctx, {row.candidate_id for row in rows if row.candidate_id})
    jobs = job_names(ctx, {row.job_id for row in rows if row.job_id})
    hidden = _holding_hidden_pay(ctx, [row.id for row in rows if row.holds_pay])
    return [
        MessageView.model_validate(
            vars(row)
            | {"id": row.public_id, "candidate": people.get(row.candidate_id or 0), "job": jobs.get(row.job_id or 0)}
            | {"at": row.due_at if row.state == "waiting" else row.changed_at}
            | {"has_link": row.candidate_access_id is not None}
            | (_WITHOUT_PAY if row.id in hidden else {})
        )
        for row in rows
    ]


def _holding_hidden_pay(ctx: Context, ids: list[int]) -> set[int]:
    may_see = ctx.visible(Subject.JOB, Message.job_id, Permission.SEE_PAY)
    return set(ctx.session.scalars(select(Message.id).where(Message.id.in_(ids), ~may_see))) if ids else set()
