"""What a candidate sees and does at their link. Their answer hires nobody and ends nothing: a recruiter does that."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import select

from services.candidate_access.dto import Link, LinkGone
from services.candidate_access.service import consume_link
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.mail.dto import LINK
from services.mail.service import follow_up, letter_to
from services.offer.answering import settle
from services.offer.dto import OfferView, OwnAnswer, OwnOffer
from services.offer.issuing import TOPIC
from services.offer.models import USER, Answer, Letter, Offer
from services.offer.reading import view_offer
from services.offer.telling import tell_its_people

_MOST_ANSWERS = 20
_NEWS = {
    "accepted": "was accepted by the candidate. Confirm the hire when you are ready.",
    "declined": "was declined by the candidate. Their application is still active.",
    "negotiating": "has a message from the candidate, who would like to talk.",
}
_RECEIPTS = {
    "accepted": "Thank you for accepting our offer for the position of {}. We will be in touch about what comes next."
    f"\n\nThe letter stays here for you:\n\n{LINK}",
    "declined": "We have recorded that you declined our offer for the position of {}. Thank you for letting us know. "
    "If that is not what you meant, please reply to this mail.",
}


def view_own_offer(ctx: Context, link: Link) -> OwnOffer:
    offer, letter = view_offer(ctx, link.subject_id), _letter(ctx, link)
    contact, _ = _issuer_of(ctx, letter)
    agreed = offer.held.model_copy(update={"start_date": offer.start_date})
    return OwnOffer(
        name=offer.candidate.name,
        job_title=offer.job.title,
        state=offer.state,
        version_no=agreed.version_no,
        terms=agreed.stated(),
        letter=letter.body or "",
        deadline=deadline_of(ctx, offer),
        contact=contact,
        answered_on=f"{_local(ctx, letter, offer.answer.created_at):%-d %B %Y}" if offer.answer else None,
    )


def read_own_letter(ctx: Context, link: Link) -> bytes:
    if not (pdf := ctx.session.scalar(select(Letter.pdf).where(Letter.id == _letter(ctx, link).id))):
        raise LinkGone
    return pdf


def answer_own_offer(ctx: Context, link: Link, args: OwnAnswer) -> None:
    row = ctx.lock(Offer, link.subject_id)
    offer = view_offer(ctx, row.id)
    if args.version != offer.issued_version_no:
        raise Conflict("That offer has been replaced by a newer one. Please open the link in our latest mail.")
    if offer.state == args.answer != "negotiating":
        return  # The button was pressed twice.
    if offer.state not in ("issued", "negotiating"):
        raise Conflict(f"This offer is {offer.state}, so it can no longer be answered here. Please write to us.")
    if args.answer == "accepted" and not args.name:
        raise Invalid("name", "Please type your full name to accept.")
    if args.answer == "negotiating" and not args.note:
        raise Invalid("note", "Please say what you would like to talk about.")
    so_far = select(Answer).filter_by(offer_version_id=row.issued_version_id)
    if args.answer == "negotiating" and ctx.count(so_far) >= _MOST_ANSWERS:
        raise Conflict("This page cannot take any more messages. Please reply to our mail instead.")
    settle(ctx, row, args.answer, signed_name=args.name if args.answer == "accepted" else None, note=args.note)
    tell_its_people(ctx, row.id, "offer_news", _NEWS[args.answer], _letter(ctx, link).issued_by_user_id)
    if receipt := _RECEIPTS.get(args.answer):
        consume_link(ctx, link)
        text, subject = receipt.replace("{}", offer.job.title, 1), f"Your answer: {offer.job.title}"
        draft = letter_to(ctx, offer.application, subject, text, link=link if LINK in receipt else None)
        follow_up(ctx, draft, TOPIC, row.id)


def deadline_of(ctx: Context, offer: OfferView) -> str:
    """In the zone of whoever issued it, which is the one that its letter means."""
    assert offer.expires_at
    return f"{_local(ctx, _latest_letter(ctx, offer.pk), offer.expires_at):%A %-d %B %Y, %H:%M %Z}"


def _issuer_of(ctx: Context, letter: Letter) -> tuple[str, str]:
    """Their name and their zone."""
    name, zone = ctx.session.execute(
        select(USER.c.name, USER.c.time_zone).where(USER.c.id == letter.issued_by_user_id)
    ).one()
    return name, zone


def _local(ctx: Context, letter: Letter, instant: datetime) -> datetime:
    return instant.astimezone(ZoneInfo(_issuer_of(ctx, letter)[1]))


def _letter(ctx: Context, link: Link) -> Letter:
    return _latest_letter(ctx, link.subject_id)


def _latest_letter(ctx: Context, offer_id: int) -> Letter:
    issued = select(Letter).join(Offer, Offer.issued_version_id == Letter.offer_version_id).where(Offer.id == offer_id)
    if not (letter := ctx.first(issued.order_by(Letter.id.desc()))):
        raise LinkGone
    return letter
