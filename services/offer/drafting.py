"""Writing an offer's versions, and undoing that."""

from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import select

from services.application.dto import ApplicationView
from services.application.service import find_application, hold_application
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.detours import NotYet
from services.kernel.dto import Undone, naming
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.offer.dto import DraftOffer, OfferSaved, OfferView, OneOffer, RestoreOffer, ReviseOffer, Terms
from services.offer.models import Offer, OfferRow, Part, Version
from services.offer.reading import find_offer, load_offer, view_offer
from services.offer.telling import hand_to
from services.offer.terms import Package, as_typed, package_of, read_package, require_ahead
from services.requisition.service import current_version_id, require_open, salary_of

LONGEST_WAIT = timedelta(days=180)
REMINDED_BEFORE = timedelta(days=2)
_MOST_VERSIONS = 50


@command(Permission.MAKE_OFFERS)
def draft_offer(ctx: Context, args: DraftOffer) -> OfferSaved:
    """Draft an offer for an applicant. It reaches them only once it has been approved and issued."""
    application = _require_active(ctx, find_application(ctx, args))
    require_open(ctx, application.job.pk)
    if ctx.first(select(Offer).where(Offer.job_application_id == application.pk, Offer.is_open)):
        terms = args.model_dump(mode="json", exclude_defaults=True) | naming(application)
        already = f"{application.candidate} already has an offer for {application.job}."
        raise NotYet(already, "Revise it", "offer.revise", **terms)
    return _start(ctx, application, args, read_package(ctx, args, [], salary_of(ctx, application.job.pk), None))


@command(Permission.MAKE_OFFERS)
def revise_offer(ctx: Context, args: ReviseOffer) -> OfferSaved:
    """Change an offer. New terms are a new version, which needs approval again; a new deadline alone does not."""
    named = OneOffer(candidate=args.candidate, job=args.job)
    if not (found := find_offer(ctx, named, OfferRow.is_open, "is open")):
        application = _require_active(ctx, find_application(ctx, args))
        terms = args.model_dump(mode="json", exclude_defaults=True, include=set(Terms.model_fields))
        terms |= naming(application) | ({"other": args.other_lines} if args.other_lines else {})
        raise NotYet(
            f"{application.candidate} has no offer for {application.job}.", "Draft one", "offer.draft", **terms
        )
    if found.application.status == "hired" and args.start_date:
        fixed = f"{found.candidate} is hired, so the terms of their offer are fixed."
        agreed = naming(found) | {"answer": "accepted", "start_date": args.start_date.isoformat()}
        raise NotYet(fixed, "Record a new start date", "offer.respond", **agreed)
    application = _require_active(ctx, found.application)
    offer, before = load_offer(ctx, named, OfferRow.is_open, "is open")
    was = package_of(before.latest)
    package = read_package(ctx, args, args.clear, salary_of(ctx, application.job.pk), was)
    if not before.is_open:
        require_open(ctx, application.job.pk)
        return _start(ctx, application, args, package)
    deadline = _new_deadline(ctx, offer, args)
    moves_deadline = deadline not in (None, offer.expires_at)
    if package == was and not moves_deadline:
        raise Invalid("base", f"What should change in the offer to {before.candidate}? It is {before.latest.pay}.")
    ctx.undo_with(snapshot(offer))
    if deadline and moves_deadline:
        set_deadline(offer, deadline)
    if package != was:
        hand_to(ctx, offer, None)
        _add_version(ctx, offer, application, package, args.reason)
    return OfferSaved(**dict(view_offer(ctx, offer.id)), is_new_version=package != was, moves_deadline=moves_deadline)


@command(Permission.MAKE_OFFERS)
def restore_offer(ctx: Context, args: RestoreOffer) -> Undone:
    if not ctx.first(select(OfferRow).where(OfferRow.id == args.offer_id, ctx.visible(Subject.JOB, OfferRow.job_id))):
        raise Changed
    offer = ctx.lock(Offer, args.offer_id)
    hand_to(ctx, offer, None)
    offer.status_key, offer.expires_at, offer.remind_at = args.status_key, args.expires_at, args.remind_at
    offer.latest_version_id = args.latest_version_id or offer.latest_version_id
    hand_to(ctx, offer, args.waiting_step_id)
    now = view_offer(ctx, offer.id)
    state = f"is back as it was, at version {now.version_no}" if now.is_open else "is discarded"
    return Undone(summary=f"The offer to {now.candidate} for {now.job} {state}.", records=[now.candidate, now.job])


def current_offer(ctx: Context, candidate: str) -> dict[str, Any]:
    offer = find_offer(ctx, OneOffer(candidate=candidate), OfferRow.is_open, "is open")
    return offer_as_typed(offer, ctx.actor.time_zone) if offer else {}


def offer_as_typed(offer: OfferView, time_zone: str) -> dict[str, Any]:
    """What a form to revise it starts from."""
    is_ahead = offer.is_open and offer.expires_at and offer.expires_at > datetime.now(UTC)
    deadline = offer.expires_at.astimezone(ZoneInfo(time_zone)).date() if is_ahead and offer.expires_at else None
    return as_typed(offer.latest) | ({"expires_on": deadline} if deadline else {})


def snapshot(offer: Offer) -> RestoreOffer:
    kept = {name: getattr(offer, name) for name in RestoreOffer.model_fields if name != "offer_id"}
    return RestoreOffer(offer_id=offer.id, **kept)


def end_of(ctx: Context, day: date) -> datetime:
    require_ahead(ctx, "expires_on", day)
    if day > ctx.actor.today + LONGEST_WAIT:
        raise Invalid("expires_on", f"An offer can stay open for at most {LONGEST_WAIT.days} days. Until when?")
    return ctx.actor.start_of(day + timedelta(days=1)) - timedelta(seconds=1)


def set_deadline(offer: Offer, deadline: datetime) -> None:
    """Someone who has only just heard of the deadline needs no reminder of it."""
    reminder = deadline - REMINDED_BEFORE
    offer.expires_at = deadline
    offer.remind_at = reminder if reminder > datetime.now(UTC) + timedelta(days=1) else None
    if offer.status_key == "expired":
        offer.status_key = "issued"


def _require_active(ctx: Context, found: ApplicationView) -> ApplicationView:
    """Held, so that it cannot end until the offer is there for the ending to cancel."""
    if (application := hold_application(ctx, found.pk)).status != "active":
        raise Conflict(
            f"{application.candidate} was {application.status} for {application.job}, so no offer can be made to them."
        )
    return application


def _new_deadline(ctx: Context, offer: Offer, args: ReviseOffer) -> datetime | None:
    if args.expires_on or not args.extend_days:
        return end_of(ctx, args.expires_on) if args.expires_on else None
    last_day = (
        offer.expires_at.astimezone(ZoneInfo(ctx.actor.time_zone)).date() if offer.expires_at else ctx.actor.today
    )
    return end_of(ctx, max(last_day, ctx.actor.today) + timedelta(days=args.extend_days))


def _start(ctx: Context, application: ApplicationView, args: Terms, package: Package) -> OfferSaved:
    deadline = end_of(ctx, args.expires_on) if args.expires_on else None
    offer = ctx.add(Offer(job_application_id=application.pk, expires_at=deadline))
    _add_version(ctx, offer, application, package, args.reason)
    ctx.undo_with(RestoreOffer(offer_id=offer.id, latest_version_id=None))
    return OfferSaved(**dict(view_offer(ctx, offer.id)), is_new_version=True)


def _add_version(ctx: Context, offer: Offer, application: ApplicationView, package: Package, why: str | None) -> None:
    if (number := ctx.count(select(Version).filter_by(offer_id=offer.id)) + 1) > _MOST_VERSIONS:
        raise Conflict(f"An offer can have at most {_MOST_VERSIONS} versions. Rescind it, and draft another.")
    columns = {name: value for name, value in asdict(package).items() if name != "parts"}
    job_version_id = current_version_id(ctx, application.job.pk)
    version = Version(offer_id=offer.id, version_no=number, job_version_id=job_version_id, reason=why, **columns)
    ctx.add(version)
    for label, amount in package.parts:
        currency = package.currency_code if amount else None
        ctx.add(Part(offer_version_id=version.id, label=label, amount=amount, currency_code=currency))
