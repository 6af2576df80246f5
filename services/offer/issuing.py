"""Putting an approved version in the candidate's hands."""

import hashlib
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select

from services.application.service import seats_of
from services.candidate_access.service import issue_link
from services.kernel.command import command, query
from services.kernel.context import Caller, Context
from services.kernel.detours import NotYet
from services.kernel.dto import naming
from services.kernel.errors import Conflict, NotFound
from services.kernel.permissions import Permission
from services.mail.dto import LINK, Announcement, Attachment
from services.mail.service import letter_to, queue_mail, stop_mail_about
from services.offer.drafting import LONGEST_WAIT, REMINDED_BEFORE, end_of, set_deadline
from services.offer.dto import STANDARD, IssueOffer, LetterFile, OfferIssued, OfferView, ReadLetter
from services.offer.models import Letter, Offer, OfferRow, TemplateVersion, Version
from services.offer.reading import find_offer, load_offer, require_open, show_offer, view_offer
from services.offer.telling import withdraw_go_ahead
from services.offer.templates.letters import compose, template_named
from services.offer.typesetting import Composed, typeset
from services.requisition.service import require_open as require_open_job

TOPIC = "offer"
FILENAME = "Offer letter.pdf"
_USUAL_WAIT = timedelta(days=7)
_READY = OfferRow.is_open & (OfferRow.approval == "approved")
_WANTED = "is approved and ready to issue"
_FOLLOWS = "a reminder two days before it expires, and a receipt for their answer"


def fetch_fonts(caller: Caller, args: IssueOffer) -> IssueOffer:
    """A letter in a new script waits for its fonts here, where it holds no lock."""
    with caller.transaction("offer.issue") as outer:
        offer = find_offer(ctx := outer.under(Permission.MAKE_OFFERS), args, _READY, _WANTED)
        letter = offer and offer.approval == "approved" and _letter(ctx, offer, args.template, ctx.actor.today)[1]
    if letter and not f"{letter.company}{letter.text}".isascii():
        typeset(letter, caller.runtime.settings.cache)
    return args


@command(Permission.MAKE_OFFERS)
def issue_offer(ctx: Context, args: IssueOffer) -> OfferIssued:
    """Send the candidate their approved offer: the letter, and a private link at which they accept or decline."""
    offer, before = load_offer(ctx, args, _READY, _WANTED)
    _require_ready(before)
    require_open_job(ctx, before.job.pk)
    last_day = args.expires_on or _last_day(ctx, before)
    template, letter = _letter(ctx, before, args.template, last_day)
    ctx.versions.require_as_previewed("letter", {"text": hashlib.sha256(letter.text.encode()).hexdigest()})
    pdf, deadline = typeset(letter, ctx.caller.runtime.settings.cache), end_of(ctx, last_day)
    set_deadline(offer, deadline)
    ctx.session.flush()
    ctx.add(
        Letter(offer_version_id=offer.latest_version_id, template_version_id=template.id, body=letter.text, pdf=pdf)
    )
    replaces = before.issued_version_no if before.approval == "approved" else None
    stop_mail_about(ctx, TOPIC, [offer.id])
    withdraw_go_ahead(ctx, before)
    draft = letter_to(
        ctx,
        before.application,
        f"Your {'revised ' * bool(replaces)}offer: {before.job.title}",
        _covering_note(before, last_day, is_revised=bool(replaces)),
        link=issue_link(ctx, "offer", offer.id, before.application.pk, deadline + 2 * LONGEST_WAIT),
        attachments=[Attachment(FILENAME, "application/pdf", pdf)],
        holds_pay=True,
        announces=Announcement(TOPIC, offer.id, _FOLLOWS if offer.remind_at else "a receipt for their answer"),
    )
    return OfferIssued(
        **dict(view_offer(ctx, offer.id)),
        letter=letter.text,
        template=f"{template.name}, version {template.version_no}",
        mailing=queue_mail(ctx, [draft], None)[0],
        replaces=replaces,
        caution=_caution(ctx, before),
    )


@query(Permission.SEE_PAY)
def read_letter(ctx: Context, args: ReadLetter) -> LetterFile:
    """A version's letter as it was last issued or, marked as a draft, as it would be."""
    if not (offer := show_offer.function(ctx, args).offer):
        raise NotFound("I can't find that offer.")
    version = offer.version(args.version or offer.version_no)
    issued = select(Letter.pdf).join(Version, Version.id == Letter.offer_version_id).order_by(Letter.id.desc())
    if version.issued_at:
        pdf = ctx.session.scalar(issued.filter_by(offer_id=offer.pk, version_no=version.version_no).limit(1))
    else:
        letter = compose(ctx, _template(ctx, offer, args.template), offer, version, _last_day(ctx, offer))
        pdf = typeset(replace(letter, is_draft=True), ctx.caller.runtime.settings.cache)
    return LetterFile(candidate=offer.candidate, job=offer.job, filename=FILENAME, content=pdf)


def _require_ready(offer: OfferView) -> None:
    require_open(offer)
    unsent = f"Version {offer.version_no} of the offer to {offer.candidate} cannot be issued yet"
    if offer.approval == "awaiting_approval" and offer.latest.submission:
        takers = " or ".join(offer.latest.submission.last_reached.open_to) or "approval"
        raise NotYet(f"{unsent}: it is waiting for {takers}.", "Remind them", "approval.remind", **naming(offer))
    if offer.approval in ("draft", "sent_back"):
        raise NotYet(f"{unsent}: it is not approved.", "Submit it for approval", "offer.submit", **naming(offer))
    if offer.state == "accepted" and offer.approval == "issued":
        raise Conflict(f"{offer.candidate} has already accepted that offer.")


def _last_day(ctx: Context, offer: OfferView) -> date:
    """A deadline left over from an earlier letter serves only while it leaves time to think."""
    notice = REMINDED_BEFORE if offer.issued_version_no else timedelta()
    if offer.expires_at and offer.expires_at > datetime.now(UTC) + notice:
        return offer.expires_at.astimezone(ZoneInfo(ctx.actor.time_zone)).date()
    return ctx.actor.today + _USUAL_WAIT


def _letter(ctx: Context, offer: OfferView, name: str | None, last_day: date) -> tuple[TemplateVersion, Composed]:
    template = _template(ctx, offer, name)
    return template, compose(ctx, template, offer, offer.latest, last_day)


def _template(ctx: Context, offer: OfferView, name: str | None) -> TemplateVersion:
    had = (
        select(TemplateVersion.name)
        .join(Letter, Letter.template_version_id == TemplateVersion.id)
        .join(Offer, Offer.issued_version_id == Letter.offer_version_id)
        .where(Offer.id == offer.pk)
    )
    return template_named(ctx, name or ctx.session.scalar(had.order_by(Letter.id.desc()).limit(1)) or STANDARD)


def _covering_note(offer: OfferView, last_day: date, *, is_revised: bool) -> str:
    opening = (
        f"Here is our revised offer for the position of {offer.job.title}. It replaces the one that we sent before."
        if is_revised
        else f"We are delighted to offer you the position of {offer.job.title}."
    )
    return (
        f"{opening} The letter is attached, and you can accept, decline or ask us about it here:\n\n{LINK}\n\n"
        f"Please give us your answer by {last_day:%A %-d %B %Y}."
    )


def _caution(ctx: Context, offer: OfferView) -> str | None:
    if (start := offer.latest.start_date) and start < ctx.actor.today:
        return f"The letter's start date, {start:%-d %b %Y}, has passed."
    vacancies, hired = seats_of(ctx, offer.job.pk)
    others = select(OfferRow.id).where(
        OfferRow.job_id == offer.job.pk,
        OfferRow.id != offer.pk,
        OfferRow.application_status == "active",
        OfferRow.state.in_(("issued", "negotiating", "accepted")),
    )
    if hired + (out := ctx.count(others)) < vacancies:
        return None
    return (
        f"The job has no vacancy to spare for this offer. Vacancies: {vacancies}; hired: {hired}; other offers: {out}."
    )
