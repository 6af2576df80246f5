"""Putting a reply or a bounce with the mail that it answers."""

from datetime import timedelta

from sqlalchemy import Select, func, select

from services.candidate_access.dto import TOKEN
from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.mail.dto import LINK, IncomingMail
from services.mail.models import AddressRow, Content, Message
from services.mail.route import in_scope
from services.mail.telling import settle, tell_of_reply

_MAY_HAVE_LEFT = ("sending", "sent", "unknown", "bounced")
_BOUNCES_WITHIN = timedelta(days=5)
_MOST_REFERENCES = 100


def thread_incoming(ctx: Context, mail: IncomingMail) -> bool:
    """Says whether it belongs to a mail of ours. Handing the same one over twice changes nothing."""
    ours = _referred_to(ctx, mail)
    is_certain = ours is not None
    if not (ours := ours or _latest_to_its_address(ctx, mail)):
        return False
    ours = ctx.lock(Message, ours.id)
    if mail.kind == "bounce":
        if ours.state != "bounced":
            settle(ctx, ours, "bounced", mail.text or "It was returned, with no reason given.")
        return True
    if is_certain and mail.kind == "reply" and ours.state in ("sending", "unknown"):
        settle(ctx, ours, "sent")
    if ours.candidate_id and not _is_known(ctx, mail, ours.candidate_id):
        _keep(ctx, mail, ours)
    return True


def answers_staff_mail(ctx: Context, refers_to: list[str]) -> bool:
    """Such a reply or bounce may quote a sign-in link, so its text must not be kept."""
    ours = select(Message).where(Message.message_id.in_(refers_to[:_MOST_REFERENCES]))
    return ctx.first(ours.where(Message.staff_user_id.is_not(None))) is not None


def _sent(ctx: Context) -> Select[Message]:
    """Someone who uploads a mail reaches only the threads that they can read."""
    sent = select(Message).where(Message.state.in_(_MAY_HAVE_LEFT)).order_by(Message.id.desc())
    return sent.where(in_scope(ctx)) if ctx.actor.kind in (ActorKind.USER, ActorKind.AI_AGENT) else sent


def _referred_to(ctx: Context, mail: IncomingMail) -> Message | None:
    """A Message-ID of ours cannot be guessed, so whoever quotes it has seen the mail."""
    ids = mail.refers_to[:_MOST_REFERENCES]
    found = {message.message_id: message for message in ctx.all(_sent(ctx).where(Message.message_id.in_(ids)))}
    return next((found[id] for id in ids if id in found), None)


def _latest_to_its_address(ctx: Context, mail: IncomingMail) -> Message | None:
    if mail.kind == "bounce":
        if mail.refers_to:  # it returns a mail that someone sent by hand
            return None
        lately = _sent(ctx).where(Message.handed_over_at > func.now() - _BOUNCES_WITHIN, Content.id == Message.id)
        return ctx.first(lately.where(Content.address.in_(map(str.lower, mail.failed_recipients))))
    if not mail.is_sender_confirmed:
        return None
    theirs = select(AddressRow.candidate_id).filter_by(address=mail.sender.lower(), is_identifying=True)
    return ctx.first(_sent(ctx).where(Message.candidate_id.in_(theirs)))


def _is_known(ctx: Context, mail: IncomingMail, candidate_id: int) -> bool:
    same = Message.raw_intake_id == mail.raw_intake_id
    if mail.message_id:
        same |= Message.id.in_(select(Content.id).filter_by(their_id=mail.message_id))
    return ctx.first(select(Message).where(same, Message.candidate_id == candidate_id)) is not None


def _keep(ctx: Context, mail: IncomingMail, answered: Message) -> None:
    received = ctx.add(
        Message(
            candidate_id=answered.candidate_id,
            job_id=answered.job_id,
            job_application_id=answered.job_application_id,
            raw_intake_id=mail.raw_intake_id,
            answers_id=answered.id,
            holds_pay=answered.holds_pay,
            state="received" if mail.kind == "reply" else "auto_reply",
        )
    )
    subject, body = (TOKEN.sub(LINK, words.replace("\0", "")) for words in (" ".join(mail.subject.split()), mail.text))
    ctx.add(Content(id=received.id, address=mail.sender, subject=subject[:200], body=body, their_id=mail.message_id))
    if mail.kind == "reply":
        tell_of_reply(ctx, answered)
