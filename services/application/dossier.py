"""A person together with their applications: what they look like, what happened, and notes on them."""

from sqlalchemy import ColumnElement, Select, column, literal_column, select, table, true

from services.application.dto import Dossier, OneApplication, ShowTimeline, Timeline, TimelineEntry
from services.application.finding import applications_of, find_application
from services.application.models import TimelineRow
from services.candidate.dto import Note, ShowCandidate, WriteNote
from services.candidate.service import add_note, find_candidate, view_candidate
from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.permissions import Permission
from services.requisition.service import find_job, job_names

_LATEST_NOTES = 3
_WITHDRAWING = table("v_withdrawal_asked", column("job_application_id"), schema="app").c


@query(Permission.READ_CANDIDATES)
def show_candidate(ctx: Context, args: ShowCandidate) -> Dossier:
    """Show a candidate: contact details, background, applications and latest notes."""
    person = view_candidate(ctx, args.candidate)
    # As a parameter it would have the whole timeline planned again for every person.
    is_note = TimelineRow.kind == literal_column("'note'")
    notes = _history(ctx, person.candidate).where(is_note).limit(_LATEST_NOTES)
    applications = applications_of(ctx, person.candidate)
    active = {each.pk: str(each.job) for each in applications if each.status == "active"}
    asking = select(_WITHDRAWING.job_application_id).where(_WITHDRAWING.job_application_id.in_(active))
    leaving = [active[id] for id in ctx.session.scalars(asking.distinct())]
    return Dossier(**dict(person), applications=applications, notes=_entries(ctx, notes), asks_to_withdraw_from=leaving)


@query(Permission.READ_NOTES)
def show_timeline(ctx: Context, args: ShowTimeline) -> Timeline:
    """Show everything that has happened with a candidate, newest first: CVs, moves, decisions, offers, notes."""
    person = find_candidate(ctx, args.candidate)
    history = _history(ctx, person)
    if args.job:
        history = history.where(TimelineRow.job_id.is_(None) | (TimelineRow.job_id == find_job(ctx, args.job).pk))
    entries = _entries(ctx, history.offset(args.offset).limit(args.limit))
    return Timeline(candidate=person, entries=entries, total=ctx.count(history), offset=args.offset)


@command(Permission.WRITE_NOTES)
def write_note(ctx: Context, args: WriteNote) -> Note:
    """Write a note on a candidate."""
    person = find_candidate(ctx, args.candidate)
    if not args.job and not applications_of(ctx, person):
        return add_note(ctx, person, None, args.text)
    application = find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))
    return add_note(ctx, person, application.job, args.text)


def _history(ctx: Context, person: CandidateName) -> Select[TimelineRow]:
    jobs_with = ctx.job_scopes()

    def may(permission: Permission) -> ColumnElement[bool]:
        jobs = jobs_with(permission)
        return true() if jobs is None else TimelineRow.job_id.in_(jobs)

    may_write = ctx.visible(Subject.CANDIDATE, TimelineRow.candidate_id, Permission.SEND_MAIL)
    return (
        select(TimelineRow)
        .filter_by(candidate_id=person.pk)
        .where(
            ctx.visible(Subject.CANDIDATE, TimelineRow.candidate_id, Permission.READ_NOTES),
            TimelineRow.job_id.is_(None) | may(Permission.READ_NOTES),
            (TimelineRow.kind != "score") | may(Permission.SEE_SCORES),
            (TimelineRow.kind != "offer") | may(Permission.READ_OFFERS),
            (TimelineRow.kind != "mail") | may(Permission.SEND_MAIL) | (TimelineRow.job_id.is_(None) & may_write),
        )
        .order_by(TimelineRow.occurred_at.desc())
    )


def _entries(ctx: Context, history: Select[TimelineRow]) -> list[TimelineEntry]:
    rows = ctx.all(history)
    jobs = job_names(ctx, {row.job_id for row in rows if row.job_id}) if rows else {}
    return [
        TimelineEntry.model_validate(vars(row) | {"job": jobs.get(row.job_id or 0), "by": row.user_name})
        for row in rows
    ]
