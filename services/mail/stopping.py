"""Stopping mail that has not left, and sending again what did not arrive."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, select

from services.application.dto import MAX_AT_ONCE
from services.application.service import view_applications
from services.candidate_access.service import open_links
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Conflict, NotFound
from services.kernel.permissions import Permission
from services.mail.attachments import attachments_of
from services.mail.dto import (
    NEEDS_A_PERSON,
    CancelMessages,
    Draft,
    LeftOut,
    Mailing,
    MessageView,
    Recall,
    ResendMessages,
    Stopped,
)
from services.mail.models import Message, MessageRow, Policy
from services.mail.queueing import queue, require_someone
from services.mail.reading import picked, view_messages
from services.mail.route import in_scope, needs_a_person

STOPPABLE = ("waiting", "held")
MAY_HAVE_LEFT = ("sending", "sent", "unknown", "captured")
_TOO_LATE = "It is too late: that mail has left the outbox."


@command(Permission.SEND_MAIL)
def cancel_messages(ctx: Context, args: CancelMessages) -> Stopped:
    """Stop mail that has not left yet, or dismiss one that did not arrive."""
    person, job, which = picked(ctx, args)
    if not (person or job or args.message or args.everything):
        which &= _last_confirmed(ctx)
    wanted = Message.state.in_(STOPPABLE) & ~Message.is_dealt_with
    rows = _locked(ctx, which, wanted | needs_a_person() if args.message else wanted)
    stopped = [row for row in rows if row.state in STOPPABLE or (args.message and row.state not in ("sending", "sent"))]
    if not stopped:
        last = ctx.first(select(Message).where(which, Message.raw_intake_id.is_(None)).order_by(Message.id.desc()))
        if rows or (last and last.state in MAY_HAVE_LEFT and not (job and not person) and not args.everything):
            raise Conflict(_TOO_LATE)
        raise Conflict(f"No mail{f' to {person}' if person else ''} is waiting, so there is nothing to stop.")
    for row in stopped:
        row.state, row.is_dealt_with = ("cancelled", False) if row.state in STOPPABLE else (row.state, True)
    return Stopped(messages=view_messages(ctx, [row.id for row in stopped]), too_late=len(rows) - len(stopped))


@command(Permission.SEND_MAIL)
def recall_messages(ctx: Context, args: Recall) -> Undone:
    rows = stop(ctx, Message.id.in_(args.ids) & in_scope(ctx))
    if not rows:
        has_left = ctx.first(select(Message).where(Message.id.in_(args.ids), Message.state.in_(MAY_HAVE_LEFT)))
        raise Conflict(_TOO_LATE if has_left else "That mail is no longer waiting, so there is nothing to stop.")
    people = [view.candidate for view in view_messages(ctx, [row.id for row in rows]) if view.candidate]
    summary = f"The mail to {people[0] if len(people) == 1 else f'{len(people):,} people'} will not be sent."
    if others := len(args.ids) - len(rows):
        summary += f" {others:,} more had already left the outbox."
    return Undone(summary=summary, records=list(people))


@command(Permission.SEND_MAIL)
def resend_messages(ctx: Context, args: ResendMessages) -> Mailing:
    """Send mail again, in the same words, that failed, bounced, waited too long, was cancelled or may not have left."""
    person, _, which = picked(ctx, args)
    again = Message.state.in_([*NEEDS_A_PERSON, "cancelled", "sent", "captured"]) & ~Message.is_dealt_with
    if person or args.message:
        likeliest = select(Message.id).where(which, again).order_by(needs_a_person().desc(), Message.id.desc())
        wanted = Message.id == ctx.session.scalar(likeliest.limit(1))
    else:
        # Whether to risk a second copy is decided one mail at a time.
        wanted = needs_a_person() & (Message.state != "unknown")
        if not ctx.first(select(Message).where(which, wanted)):
            wanted = again & _last_confirmed(ctx) & (Message.state == "cancelled")
    rows = [row for row in _locked(ctx, which, wanted) if not row.is_dealt_with]
    if not rows:
        raise (NotFound if args.message else Conflict)("There is no such mail to send again.")
    drafts, left_out = _copies(ctx, rows)
    mailing, recall = queue(ctx, drafts, args.send_at, left_out=left_out)
    mailing.is_one_text = len({row.template_version_id or row.created_at for row in rows}) == 1
    written = {(letter.candidate.pk, letter.job and letter.job.pk) for letter in mailing.letters}
    for row in rows:
        row.is_dealt_with = row.state not in ("sent", "captured") and (row.candidate_id, row.job_id) in written
    ctx.undo_with(recall)
    return require_someone(mailing)


def stop_mail_about(ctx: Context, topic: str, subject_ids: Sequence[int]) -> None:
    """What has not left, whether it announced automatic mail about these or is such mail."""
    policies = select(Policy.id).where(Policy.topic == topic, Policy.subject_id.in_(subject_ids))
    is_about = Message.announces_policy_id.in_(policies) | Message.under_policy_id.in_(policies)
    stop(ctx, is_about)


def stop_mail(ctx: Context, id: int) -> None:
    stop(ctx, Message.id == id)


def was_stopped(ctx: Context, id: int) -> bool:
    """And not sent after all."""
    message = ctx.get(Message, id)
    return message.state == "cancelled" and not message.is_dealt_with


def stop(ctx: Context, which: ColumnElement[bool]) -> list[Message]:
    waiting = select(Message).where(which, Message.state.in_(STOPPABLE)).order_by(Message.id)
    rows = ctx.all(waiting.with_for_update(key_share=True))
    for row in rows:
        row.state = "cancelled"
    return rows


def _last_confirmed(ctx: Context) -> ColumnElement[bool]:
    own = Message.author_user_id == ctx.actor.user_id
    return own & (Message.created_at == ctx.session.scalar(select(func.max(Message.created_at)).where(own)))


def _locked(ctx: Context, which: ColumnElement[bool], wanted: ColumnElement[bool]) -> list[Message]:
    """When confirming, those that the preview showed, in whatever state they are now."""
    ids = ctx.session.scalars(select(Message.id).where(which, wanted).order_by(Message.id).limit(MAX_AT_ONCE))
    shown = map(int, ctx.versions.as_previewed("messages", dict.fromkeys(map(str, ids), "")))
    rows = select(Message).where(Message.id.in_(shown), in_scope(ctx)).order_by(Message.id)
    return ctx.all(rows.with_for_update(key_share=True))


def _copies(ctx: Context, rows: Sequence[Message]) -> tuple[list[Draft], list[LeftOut]]:
    ids = [row.id for row in rows]
    words = {row.id: row for row in ctx.all(select(MessageRow).where(MessageRow.id.in_(ids)))}
    views = {view.id: view for view in view_messages(ctx, ids)}
    applications = view_applications(ctx, [row.job_application_id for row in rows if row.job_application_id])
    rejected = {each.pk for each in applications if each.status == "rejected"}
    links = open_links(ctx, {row.candidate_access_id for row in rows if row.candidate_access_id})
    files = attachments_of(ctx, ids)
    drafts, left_out = [], []
    for row in rows:
        view = views[row.public_id]
        assert view.candidate
        if not view.body or not view.subject:
            left_out.append(LeftOut(candidate=view.candidate, why="its text has been erased"))
        elif row.candidate_access_id and row.candidate_access_id not in links:
            left_out.append(LeftOut(candidate=view.candidate, why="its link has expired or been withdrawn"))
        elif row.is_rejection and row.job_application_id not in rejected:
            left_out.append(LeftOut(candidate=view.candidate, why="no longer rejected"))
        else:
            drafts.append(
                Draft(
                    candidate=view.candidate,
                    job=view.job,
                    application_id=row.job_application_id,
                    subject=view.subject,
                    body=view.body,
                    is_rejection=row.job_application_id in rejected,
                    sender=words[row.id].sender,
                    reply_to=words[row.id].reply_to,
                    template_version_id=row.template_version_id,
                    answers_id=row.answers_id,
                    link_id=row.candidate_access_id,
                    attachments=files[row.id],
                    holds_pay=row.holds_pay,
                    caution=_caution(view, has_ended=row.job_application_id in rejected and not row.is_rejection),
                )
            )
    return drafts, left_out


def _caution(view: MessageView, *, has_ended: bool) -> str | None:
    if view.state in ("sent", "captured"):
        return "The first one was sent, so this would be a second copy."
    if view.state == "unknown":
        return "The first one may have arrived, so they could get it twice."
    return "They have been rejected since this was written." if has_ended else None
