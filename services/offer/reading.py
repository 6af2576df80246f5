"""Which offer someone means, and what it looks like."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from sqlalchemy import ColumnElement, ColumnExpressionArgument, Select, select, true

from services.application.dto import ApplicationView, OneApplication
from services.application.service import find_application, view_applications
from services.candidate.service import find_candidate
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.deleted import is_not_deleted
from services.kernel.detours import NotYet
from services.kernel.dto import naming
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.offer.dto import (
    WITH_THE_CANDIDATE,
    AnswerView,
    ListOffers,
    Money,
    Offers,
    OfferShown,
    OfferView,
    OneOffer,
    PartView,
    ShowOffer,
    VersionView,
)
from services.offer.exchange.rates import band_of
from services.offer.models import Answer, Offer, OfferRow, Part, VersionRow
from services.offer.terms import read_asking
from services.requisition.dto import SubmissionView
from services.requisition.service import find_job, offer_submissions, salary_of, turns_at, view_submission

Condition = ColumnExpressionArgument[bool]
_MOST_OPTIONS = 8


@query(Permission.SEE_PAY)
def show_offer(ctx: Context, args: ShowOffer) -> OfferShown:
    """Show a candidate's offer: its terms, its place in the job's band, its approval and their answer."""
    if args.offer:
        if not (row := ctx.first(_visible(ctx).where(OfferRow.public_id == args.offer))):
            raise NotFound("I can't find that offer.")
    else:
        row = _meant(ctx, args, OfferRow.is_open, "is open")
    offer = view_offer(ctx, row.id) if row else None
    application = offer.application if offer else _application(ctx, args)
    if args.version and (offer is None or args.version > len(offer.versions or ())):
        raise NotFound(f"The offer to {application.candidate} has no version {args.version}.")
    salary = salary_of(ctx, application.job.pk)
    asking, annual = (
        read_asking(ctx, args.asking, salary, offer.latest if offer else None) if args.asking else (None, None)
    )
    return OfferShown(
        candidate=application.candidate,
        job=application.job,
        is_active=application.status == "active",
        offer=offer,
        version_no=args.version,
        asking=asking,
        band=band_of(ctx, salary.min, salary.max, salary.currency, annual) if salary else None,
    )


@query(Permission.SEE_PAY)
def list_offers(ctx: Context, args: ListOffers) -> Offers:
    """List offers: those that are open, or in a state, or about to expire, or of those who are about to start."""
    is_by_start = args.starts_from or args.starts_by
    usual = "accepted" if is_by_start else "all" if args.candidate else "out" if args.expires_by else "open"
    status = args.status or usual
    offers = _visible(ctx).where(_in_state(status))
    if args.candidate:
        offers = offers.where(OfferRow.candidate_id == find_candidate(ctx, args.candidate).pk)
    if args.job:
        offers = offers.where(OfferRow.job_id == find_job(ctx, args.job).pk)
    if args.expires_by:
        offers = offers.where(OfferRow.expires_at < ctx.actor.start_of(args.expires_by + timedelta(days=1)))
    if is_by_start:
        offers = offers.where(OfferRow.start_on.between(args.starts_from or date.min, args.starts_by or date.max))
    # Only recruiters own offers. Anyone else's are simply the ones that they can see.
    if args.mine and ctx.actor.can(Permission.MAKE_OFFERS):
        offers = offers.where(OfferRow.owner_id == ctx.actor.user_id)
    ids = offers.with_only_columns(OfferRow.id)
    soonest = OfferRow.start_on if is_by_start else OfferRow.expires_at
    order = (soonest, OfferRow.id) if is_by_start or status == "out" else (OfferRow.id.desc(),)
    page = ctx.session.scalars(ids.order_by(*order).offset(args.offset).limit(args.limit)).all()
    return Offers(
        offers=[_in_brief(each) for each in view_offers(ctx, page)],
        status=status,
        starts_from=args.starts_from,
        starts_by=args.starts_by,
        total=ctx.count(ids),
        offset=args.offset,
    )


def load_offer(ctx: Context, args: OneOffer, likely: Condition, wanted: str) -> tuple[Offer, OfferView]:
    """Locked. With nobody named, it is the only one that is `likely`; `wanted` completes "No offer …"."""
    if not (row := _meant(ctx, args, likely, wanted)):
        application = _application(ctx, args)
        none = f"{application.candidate} has no offer for {application.job}."
        if application.status != "active":
            raise Conflict(none)
        raise NotYet(none, "Draft one", "offer.draft", **naming(application))
    return ctx.lock(Offer, row.id), view_offer(ctx, row.id)


def find_offer(ctx: Context, args: OneOffer, likely: Condition, wanted: str) -> OfferView | None:
    return view_offer(ctx, row.id) if (row := _meant(ctx, args, likely, wanted)) else None


def require_open(offer: OfferView) -> None:
    if not offer.is_open:
        raise Conflict(f"The offer to {offer.candidate} for {offer.job} was {offer.state}.")


def view_offer(ctx: Context, id: int) -> OfferView:
    ctx.session.flush()
    return view_offers(ctx, [id])[0]


def view_offers(ctx: Context, ids: Sequence[int]) -> list[OfferView]:
    """In the order given, in a fixed number of queries."""
    if not ids:
        return []
    rows = {row.id: row for row in ctx.all(select(OfferRow).where(OfferRow.id.in_(ids)))}
    applications = {each.pk: each for each in view_applications(ctx, [row.job_application_id for row in rows.values()])}
    turns = turns_at(ctx, [row.waiting_step_id for row in rows.values() if row.waiting_step_id])
    stored = ctx.all(select(VersionRow).where(VersionRow.offer_id.in_(ids)).order_by(VersionRow.id))
    numbers: dict[int | None, int] = {each.id: each.version_no for each in stored}
    submitted = offer_submissions(ctx, [each.id for each in stored]).items()
    # One that was taken back before anyone decided is as if it had not been made.
    submissions = {id: view_submission(steps) for id, steps in submitted if steps[0].decision}
    submissions |= {turn.step.offer_version_id: view_submission(turn.steps, turn) for turn in turns.values()}
    versions = _view_versions(ctx, stored, submissions)
    answers = _answers(ctx, [row.issued_version_id for row in rows.values() if row.issued_version_id])
    return [
        OfferView.model_validate(
            vars(row)
            | {"pk": row.id, "id": row.public_id, "application": application, "start_date": row.start_on}
            | {"candidate": application.candidate, "job": application.job, "versions": versions[row.id]}
            | {"version_no": numbers[row.latest_version_id], "issued_version_no": numbers.get(row.issued_version_id)}
            | {"is_my_turn": bool(turn and ctx.actor.user_id in turn.takers())}
            | {"answer": answers.get(row.issued_version_id or 0) if row.status_key != "issued" else None}
        )
        for row in map(rows.__getitem__, ids)
        for application, turn in [(applications[row.job_application_id], turns.get(row.waiting_step_id or 0))]
    ]


def _in_brief(offer: OfferView) -> OfferView:
    current = (offer.version_no, offer.issued_version_no)
    return offer.model_copy(update={"versions": [each for each in offer.versions or () if each.version_no in current]})


def _visible(ctx: Context) -> Select[OfferRow]:
    return select(OfferRow).where(ctx.visible(Subject.JOB, OfferRow.job_id), is_not_deleted(OfferRow.candidate_id))


def _in_state(status: str) -> ColumnElement[bool]:
    match status:
        case "all":
            return true()
        case "open":
            return OfferRow.is_open & (OfferRow.application_status == "active")
        case "out":
            return OfferRow.status_key.in_(WITH_THE_CANDIDATE) & (OfferRow.state != "expired")
        case "draft" | "awaiting_approval" | "sent_back" | "approved":
            return OfferRow.is_open & (OfferRow.approval == status)
    return OfferRow.state == status


def _meant(ctx: Context, args: OneOffer, likely: Condition, wanted: str) -> OfferRow | None:
    """None if the person named has no offer. Of theirs for one job, the open one or else the newest counts."""
    offers = _visible(ctx).order_by(OfferRow.is_open.desc(), OfferRow.id.desc())
    if args.job:
        offers = offers.where(OfferRow.job_id == find_job(ctx, args.job).pk)
    if args.candidate:
        offers = offers.where(OfferRow.candidate_id == find_candidate(ctx, args.candidate).pk)
        fitting = ctx.all(offers.where(OfferRow.is_open))
        fitting = (ctx.all(offers.where(likely)) if len(fitting) > 1 else []) or fitting or ctx.all(offers.limit(1))
    elif not (fitting := ctx.all(offers.where(likely, OfferRow.application_status == "active").limit(_MOST_OPTIONS))):
        raise Conflict(f"No offer {wanted}.")
    if len(fitting) < 2:
        return next(iter(fitting), None)
    theirs = view_applications(ctx, [row.job_application_id for row in fitting])
    if args.candidate:
        raise Invalid("job", "For which job?", {each.job.code: str(each.job) for each in theirs})
    raise Invalid(
        "candidate", "Whose offer?", {each.candidate.code: f"{each.candidate}, {each.job}" for each in theirs}
    )


def _application(ctx: Context, args: OneOffer) -> ApplicationView:
    assert args.candidate
    return find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))


def _view_versions(
    ctx: Context, rows: list[VersionRow], submissions: dict[int | None, SubmissionView]
) -> dict[int, list[VersionView]]:
    """By offer."""
    parts, versions = defaultdict(list), defaultdict(list)
    for part in ctx.all(select(Part).where(Part.offer_version_id.in_(row.id for row in rows)).order_by(Part.id)):
        parts[part.offer_version_id].append(
            PartView(label=part.label or "Erased", amount=_money(part.amount, part.currency_code))
        )
    for row in rows:
        currency, annual = row.currency_code, _money(row.annual_amount, row.currency_code)
        band = row.band_currency_code and band_of(ctx, row.band_min, row.band_max, row.band_currency_code, annual)
        sums = {"base": row.base_amount, "bonus": row.bonus_amount, "sign_on": row.sign_on_amount}
        versions[row.offer_id].append(
            VersionView.model_validate(
                vars(row)
                | {name: _money(amount, currency) for name, amount in sums.items()}
                | {"reporting": _money(row.reporting_amount, row.reporting_currency_code), "band": band}
                | {"other": parts[row.id], "start_date": row.start_on, "submission": submissions.get(row.id)}
            )
        )
    return versions


def _answers(ctx: Context, version_ids: list[int]) -> dict[int, AnswerView]:
    """The latest to each version."""
    answers = select(Answer).where(Answer.offer_version_id.in_(version_ids)).order_by(Answer.id)
    return {
        row.offer_version_id: AnswerView.model_validate(vars(row) | {"is_their_own": not row.recorded_by_user_id})
        for row in (ctx.all(answers) if version_ids else ())
    }


def _money(amount: Decimal | None, currency: str | None) -> Money | None:
    return Money(amount=amount, currency=currency) if amount and currency else None
