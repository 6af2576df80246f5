"""Forms behind a link that anyone may be given: for an event, a site, or referrals by employees."""

import secrets

from sqlalchemy import func, select

from services.config.dto import trait_spoken_of
from services.identity.service import Allowance
from services.intake.dto import AI_NOTICE, Consent, SubmissionFiled
from services.kernel.access import VISITOR
from services.kernel.command import command
from services.kernel.context import Caller, Context, Runtime
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound
from services.kernel.permissions import Permission
from services.requisition.service import find_job, require_open
from services.sourcing.dto import GENERAL_INTEREST, CloseForm, Entrant, FormView, OpenForm, Opening, PublicForm
from services.sourcing.landing import advertised, chosen, land, only_cv, still_open
from services.sourcing.models import Attribution, SourceForm
from services.sourcing.overview import called, view_forms, visible_forms
from services.sourcing.referrals import referral_answers
from services.talent_pool.service import join_pool

_MOST_OPEN = 200
_TOO_FAST = "A lot has been sent in a short time. Please wait a minute and try again."
# A whole fair may share one network.
_VISITS = Allowance("form visits", burst=1200, per_second=10, refusal=_TOO_FAST)
_FROM_A_NETWORK = Allowance("form entries", burst=300, per_second=1 / 5, refusal=_TOO_FAST)
_TO_A_FORM = Allowance("entries to a form", burst=2000, per_second=1 / 5, refusal=_TOO_FAST)
_CONSENT = (
    "I agree that my details and CV are kept, to consider me for the job that I chose or, if I chose none, for future "
    f"jobs. {AI_NOTICE}"
)
_PERMISSION = "This person has agreed to be referred, and to their details and CV being shared."


class FormClosed(NotFound):
    def __init__(self) -> None:
        super().__init__("This form is closed.")


@command(Permission.PUBLISH)
def open_form(ctx: Context, args: OpenForm) -> FormView:
    """Make a form, with a link and a QR code, for a campus event, for walk-ins, or for referrals by any employee."""
    name = args.name or ("Employee referrals" if args.kind == "referral" else "")
    if not any(map(str.isalnum, name)):
        raise Invalid("name", "What is the event or the site called?")
    ctx.serialise("source forms")
    live = select(SourceForm).filter_by(closed_at=None)
    if taken := ctx.first(live.filter_by(name_key=func.app.label_key(name))):
        raise Conflict(f"There is already a form called “{taken.name}”. The Sources page has its link.")
    if ctx.count(live) >= _MOST_OPEN:
        raise Conflict(f"There can be {_MOST_OPEN} open forms. Close one first.")
    if job := find_job(ctx, args.job) if args.job else None:
        require_open(ctx, job.pk)
    pool = None if args.kind == "referral" else args.pool or name
    if pool and (trait := trait_spoken_of(pool)):
        raise Invalid("pool", f"A pool of that name would group people by {trait}. What should its pool be called?")
    if pool and not any(map(str.isalnum, pool)):
        raise Invalid("pool", "What should its pool be called?")
    form = SourceForm(key=secrets.token_hex(10), kind=args.kind, name=name, job_id=job and job.pk, pool=pool)
    return view_forms(ctx, [ctx.add(form)])[0]


@command(Permission.PUBLISH)
def close_form(ctx: Context, args: CloseForm) -> FormView:
    """Close the form of an event or a site, or the employees' referral form. Its link and QR code stop for good."""
    if not (forms := [each for each in visible_forms(ctx) if not each.closed_at]):
        raise Conflict("No form is open.")
    if not (found := called(ctx, args.name or "", forms)):
        question = f"No open form is called “{args.name}”. Which one?" if args.name else "Which form?"
        raise Invalid("name", question, {each.name: each.name for each in forms})
    form = ctx.lock(SourceForm, found.id)
    is_theirs = form.created_by_user_id == ctx.actor.user_id or form.job_id
    if not (is_theirs or ctx.actor.can(Permission.PUBLISH, everywhere=True)):
        raise Forbidden("Only whoever made this form, or someone who recruits company-wide, can close it.")
    form.closed_at = func.now()
    ctx.session.flush()
    return view_forms(ctx, [form])[0]


def view_form(runtime: Runtime, key: str, network: str) -> PublicForm:
    """An unknown form answers like a closed one, and leaves nothing in the audit trail."""
    _VISITS.take_for_visitor(runtime, network)
    with Caller(runtime, VISITOR).transaction("form.show") as ctx:
        if key.isalnum() and (form := ctx.first(select(SourceForm).filter_by(key=key, closed_at=None))):
            return PublicForm(form.name, form.kind, _openings(ctx, form), _consent(form))
    raise FormClosed


def send_form(runtime: Runtime, key: str, network: str, entrant: Entrant) -> None:
    _FROM_A_NETWORK.take_for_visitor(runtime, network)
    _TO_A_FORM.take_for_visitor(runtime, key)
    with Caller(runtime, VISITOR).transaction("form.send") as ctx:
        if not (form := ctx.first(select(SourceForm).filter_by(key=key, closed_at=None).with_for_update(read=True))):
            raise FormClosed
        is_general = bool(form.pool) and entrant.job == GENERAL_INTEREST
        job_id = None if is_general else chosen(_openings(ctx, form), entrant.job).job_id
        referrer = _claimed_referrer(entrant) if form.kind == "referral" else None
        if not entrant.agrees:
            raise Invalid("agrees", "Tick the box to agree. Without that we cannot keep these details.")
        land(
            ctx,
            entrant,
            Attribution(source_form_id=form.id, referrer=referrer),
            only_cv(entrant.files),
            source=form.kind,
            via="employee form, unverified" if referrer else form.name,
            job_id=job_id,
            answers=referral_answers(referrer, entrant.note) if referrer else [],
            consents=[Consent(purpose="talent_pool" if is_general else "application", wording=_consent(form))],
        )


def pool_general_interest(ctx: Context, filed: SubmissionFiled) -> None:
    theirs = select(SourceForm).where(Attribution.id == filed.intake_id, SourceForm.id == Attribution.source_form_id)
    if not filed.application_id and (form := ctx.first(theirs)) and form.pool:
        reason = f"{'Walk-in' if form.kind == 'walk_in' else 'Campus'}: {form.name}"
        join_pool(ctx, form.pool, filed.candidate_id, reason, form.created_by_user_id)


def _openings(ctx: Context, form: SourceForm) -> list[Opening]:
    """Not internal adverts, even for referrals: nothing proves that whoever holds the link is an employee."""
    return still_open(ctx, [form.job_id]) if form.job_id else advertised(ctx, "careers_site")


def _consent(form: SourceForm) -> str:
    return _PERMISSION if form.kind == "referral" else _CONSENT


def _claimed_referrer(entrant: Entrant) -> str:
    """It is never matched with an account, or anyone could refer in a colleague's name."""
    if not entrant.referrer_name:
        raise Invalid("referrer_name", "Give your own name.")
    if not entrant.referrer_email:
        raise Invalid("referrer_email", "Give your work e-mail address.")
    return f"{entrant.referrer_name}, {entrant.referrer_email.lower()} (unverified)"
