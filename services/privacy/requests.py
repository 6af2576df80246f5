"""Requests for access and for erasure, from logging one to closing it."""

from collections.abc import Collection
from datetime import date

from dateutil.relativedelta import relativedelta
from sqlalchemy import Select, func, select

from services.candidate.service import Candidate, on_record_for
from services.erasure.dto import PeopleErased
from services.kernel.access import SYSTEM, Subject
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import Undone
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.legal_holds.service import holds_over, tell_handlers
from services.notifications.dto import Notice
from services.notifications.service import withdraw
from services.privacy.dto import CHASE_FROM_DAYS, ChangeRequest, Kind, RequestChange, RequestView, UndoRequest
from services.privacy.models import Request, RequestRow
from services.subject_export.dto import SubjectExported

_USUAL, _LONGEST = relativedelta(months=1), relativedelta(months=3)
_KINDS = {"access": "A copy of their data", "erasure": "Erasure of their data"}
_REASONS = {
    "extend": ["The request is complex", "We are checking their identity"],
    "close": ["They withdrew the request", "It was answered outside TalentFlow"],
    "decline": [
        "We could not verify their identity",
        "The data is needed for a legal claim",
        "The law requires us to keep it",
    ],
}


@command(Permission.RECORD_WISHES)
def change_request(ctx: Context, args: ChangeRequest) -> RequestChange:
    """Log a candidate's request for a copy of their data or its erasure, or extend, close or decline one.

    It never exports or erases anything.
    """
    scope = ctx if args.step == "log" else ctx.under(Permission.HANDLE_PRIVACY)
    person = scope.load(on_record_for(ctx), args.candidate)
    request = _log(ctx, person, args) if args.step == "log" else _take_step(ctx, person, args)
    ctx.undo_with(UndoRequest(candidate=person.reference_code, request=request.public_id, step=args.step))
    ctx.session.flush()
    [view] = view_requests(ctx, select(RequestRow).filter_by(id=request.id))
    return RequestChange(request=view, step=args.step, is_held=bool(holds_over(ctx, person.id)))


@command(Permission.RECORD_WISHES)
def undo_request(ctx: Context, args: UndoRequest) -> Undone:
    person = (ctx if args.step == "log" else ctx.under(Permission.HANDLE_PRIVACY)).load(
        on_record_for(ctx), args.candidate
    )
    theirs = select(RequestRow.id).filter_by(public_id=args.request, candidate_id=person.id)
    request = ctx.lock(Request, ctx.session.scalar(theirs) or 0)
    if args.step == "log":
        _close(ctx, request, "undone")
    elif args.step == "extend":
        request.due_on, request.first_due_on, request.extension_reason = (
            request.first_due_on or request.due_on,
            None,
            None,
        )
    elif ctx.first(open_requests([person.id]).filter_by(kind=request.kind)):
        raise Conflict(f"{person.name} has made another {request.kind} request since, so this one stays closed.")
    else:
        request.outcome = request.outcome_reason = request.closed_at = request.closed_by = None
    state = "is no longer logged" if args.step == "log" else f"is open, and due on {request.due_on:%-d %b %Y}"
    return Undone(summary=f"The {request.kind} request from {person.name} {state}.", records=[person.name])


@task("maintenance", cron="13 6 * * *")
def chase_requests(caller: Caller) -> None:
    """Each day's notice replaces the last."""
    with Caller(caller.runtime, SYSTEM).transaction("privacy.chase") as ctx:
        for request in view_requests(
            ctx, open_requests().where(RequestRow.due_on <= func.current_date() + CHASE_FROM_DAYS)
        ):
            _tell(ctx, request, "is overdue. It was due" if request.days_left < 0 else "is still open, and due")


def open_request(
    ctx: Context, candidate_id: int, kind: Kind, received: date, due: date | None = None, note: str | None = None
) -> Request:
    request = ctx.add(
        Request(candidate_id=candidate_id, kind=kind, received_on=received, due_on=due or received + _USUAL, note=note)
    )
    _tell(ctx, view_requests(ctx, select(RequestRow).filter_by(id=request.id))[0], "has come in. It is due")
    return request


def close_access_requests(ctx: Context, exported: SubjectExported) -> None:
    _answer(ctx, [exported.candidate_id], "access")


def close_erasure_requests(ctx: Context, erased: PeopleErased) -> None:
    """An access request stays open: they are still owed an answer, if only that nothing is held."""
    _answer(ctx, erased.candidate_ids, "erasure")


def open_requests(candidate_ids: Collection[int] | None = None) -> Select[RequestRow]:
    """The most pressing first."""
    whose = [] if candidate_ids is None else [RequestRow.candidate_id.in_(candidate_ids)]
    return select(RequestRow).filter_by(outcome=None).where(*whose).order_by(RequestRow.due_on, RequestRow.id)


def requests_to_handle(ctx: Context) -> list[RequestView]:
    """For an agenda."""
    if not ctx.actor.can(Permission.HANDLE_PRIVACY):
        return []
    in_scope = ctx.visible(Subject.CANDIDATE, RequestRow.candidate_id, Permission.HANDLE_PRIVACY)
    return view_requests(ctx, open_requests().where(in_scope))


def view_requests(ctx: Context, rows: Select[RequestRow]) -> list[RequestView]:
    """It applies no scope."""
    named = rows.add_columns(Candidate).where(Candidate.id == RequestRow.candidate_id)
    return [
        RequestView.model_validate(vars(row) | {"id": row.public_id, "candidate": person.name})
        for row, person in ctx.session.execute(named.execution_options(populate_existing=True))
    ]


def _log(ctx: Context, person: Candidate, args: ChangeRequest) -> Request:
    if person.status_key == "erased":
        raise Conflict(f"{person.reference_code} has been erased, so nothing about them is held.")
    if not args.kind:
        raise Invalid("kind", f"What has {person.name} asked for?", _KINDS)
    if earlier := ctx.first(open_requests([person.id]).filter_by(kind=args.kind)):
        raise Conflict(f"An {args.kind} request from {person.name} is already open, due on {earlier.due_on:%-d %b %Y}.")
    today = ctx.actor.today
    if (received := args.received or today) > today:
        raise Invalid("received", f"{received:%-d %b %Y} is still to come. When did the request arrive?")
    if args.due:
        _require_lawful(args.due, received, received)
    return open_request(ctx, person.id, args.kind, received, args.due, args.reason)


def _take_step(ctx: Context, person: Candidate, args: ChangeRequest) -> Request:
    rows = [row for row in ctx.all(open_requests([person.id])) if args.kind in (None, row.kind)]
    if not rows:
        raise Conflict(f"{person.name} has no open {args.kind or 'privacy'} request.")
    if len({row.kind for row in rows}) > 1:
        raise Invalid("kind", "Which of their two requests?", _KINDS)
    request = ctx.lock(Request, rows[0].id)
    if args.step == "extend" and request.first_due_on:
        raise Conflict(f"That request has already been extended, to {request.due_on:%-d %b %Y}.")
    if not args.reason:
        raise Invalid("reason", f"What is the reason to {args.step} it?", {each: each for each in _REASONS[args.step]})
    if args.step == "extend":
        due = args.due or request.received_on + _LONGEST
        _require_lawful(due, request.due_on + relativedelta(days=1), request.received_on)
        request.first_due_on, request.due_on, request.extension_reason = request.due_on, due, args.reason
        withdraw(ctx, "privacy_request", None, str(request.public_id))
    else:
        _close(ctx, request, "declined" if args.step == "decline" else "closed", args.reason)
    return request


def _answer(ctx: Context, candidate_ids: Collection[int], kind: Kind) -> None:
    for row in ctx.all(open_requests(candidate_ids).filter_by(kind=kind)):
        # Not through ctx.lock: one that was logged after the export's preview is answered by it all the same.
        _close(ctx, ctx.get(Request, row.id), "answered")


def _require_lawful(due: date, earliest: date, received: date) -> None:
    if earliest > (latest := received + _LONGEST):
        raise Conflict("Its deadline is already three months after it was received, which is the latest.")
    if not earliest <= due <= latest:
        raise Invalid("due", f"The deadline must be from {earliest:%-d %b %Y} to {latest:%-d %b %Y}. Which day?")


def _close(ctx: Context, request: Request, outcome: str, reason: str | None = None) -> None:
    request.outcome, request.outcome_reason = outcome, reason
    request.closed_at, request.closed_by = func.now(), ctx.actor.user_id
    withdraw(ctx, "privacy_request", None, str(request.public_id))


def _tell(ctx: Context, request: RequestView, state: str) -> None:
    news = f"An {request.kind} request {state} on {request.due_on:%-d %b %Y}."
    arguments = {"candidate": request.candidate.code}
    tell_handlers(
        ctx, Notice("privacy_request", news, "privacy.show", arguments, about=str(request.id)), request.candidate.pk
    )
