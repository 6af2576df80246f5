"""A person together with their applications: what they look like, what happened, and notes on them."""

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, column, func, literal_column, select, table

from services.application.dto import Dossier, ShowTimeline, Timeline, TimelineEntry
from services.application.finding import applications_of, the_one_meant
from services.application.models import TimelineRow
from services.candidate.dto import Note, ShowCandidate, WriteNote
from services.candidate.service import Candidate, add_note, find_candidate, view_candidate
from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.permissions import Permission
from services.kernel.statements import among, among_if_given, built_once, listed
from services.requisition.service import find_job, job_names

_LATEST_NOTES = 3
_WITHDRAWING = table("v_withdrawal_asked", column("job_application_id"), schema="app").c
_PERSON = bindparam("person", type_=BigInteger)
_ASKING = select(_WITHDRAWING.job_application_id).where(among(_WITHDRAWING.job_application_id)).distinct()
_WISHES = select(listed(_ASKING), func.app.privacy_flags(_PERSON))
_KINDS_NEED = {"score": Permission.SEE_SCORES, "offer": Permission.READ_OFFERS, "mail": Permission.SEND_MAIL}


@query(Permission.READ_CANDIDATES, by_key=True)
def show_candidate(ctx: Context, args: ShowCandidate) -> Dossier:
    """Show a candidate: contact details, background, applications and latest notes."""
    person = view_candidate(ctx, args.candidate)
    history, values = _history(ctx, person.candidate)
    notes = _entries(ctx, ctx.all(_latest_notes(history), **values))
    applications = applications_of(ctx, person.candidate)
    active = {each.pk: str(each.job) for each in applications if each.status == "active"}
    asking, flags = ctx.session.execute(_WISHES, {"ids": list(active), "person": person.candidate.pk}).one()
    leaving, flags = [active[id] for id in asking], _flags_to_tell(ctx, person.candidate, flags) if flags else []
    return Dossier(
        **dict(person), applications=applications, notes=notes, asks_to_withdraw_from=leaving, privacy_flags=flags
    )


@query(Permission.READ_NOTES, by_key=True)
def show_timeline(ctx: Context, args: ShowTimeline) -> Timeline:
    """Show everything that has happened with a candidate, newest first: CVs, moves, decisions, offers, notes."""
    person = find_candidate(ctx, args.candidate)
    history, values = _history(ctx, person)
    job = find_job(ctx, args.job) if args.job else None
    rows = [row for row in ctx.all(history, **values) if not job or row.job_id in (None, job.pk)]
    entries = _entries(ctx, rows[args.offset :][: args.limit])
    return Timeline(candidate=person, entries=entries, total=len(rows), offset=args.offset)


@command(Permission.WRITE_NOTES, by_key=True)
def write_note(ctx: Context, args: WriteNote) -> Note:
    """Write a note on a candidate."""
    person = find_candidate(ctx, args.candidate)
    job, theirs = find_job(ctx, args.job) if args.job else None, applications_of(ctx, person)
    return add_note(ctx, person, the_one_meant(person, job, theirs).job if job or theirs else None, args.text)


def _flags_to_tell(ctx: Context, person: CandidateName, flags: list[str]) -> list[str]:
    """Whoever can see a phone number must know not to ring it. The rest is for those who record such things."""
    may_know = ctx.visible(Subject.CANDIDATE, Candidate.id, Permission.RECORD_WISHES)
    knows_all = ctx.session.scalar(select(Candidate.id).where(Candidate.id == person.pk, may_know))
    return [flag for flag in flags if knows_all or flag in ("do_not_contact", "erased")]


def _history(ctx: Context, person: CandidateName) -> tuple[Select[TimelineRow], dict[str, object]]:
    """With its parameters. Planning the timeline takes far longer than reading it, so all scopes share a few plans."""
    jobs_with = ctx.job_scopes()
    scopes = {
        kind: jobs_with(permission) for kind, permission in ({"any": Permission.READ_NOTES} | _KINDS_NEED).items()
    }
    history = _history_within(
        ctx.visible(Subject.CANDIDATE, _PERSON, Permission.READ_NOTES),
        ctx.visible(Subject.CANDIDATE, _PERSON, Permission.SEND_MAIL),
    )
    return history, {"person": person.pk} | {kind: None if ids is None else list(ids) for kind, ids in scopes.items()}


@built_once
def _history_within(may_read: ColumnElement[bool], may_write: ColumnElement[bool]) -> Select[TimelineRow]:
    anything, scores, offers, mail = (among_if_given(TimelineRow.job_id, kind) for kind in ("any", *_KINDS_NEED))
    return (
        select(TimelineRow)
        .filter_by(candidate_id=_PERSON)
        .where(
            may_read,
            TimelineRow.job_id.is_(None) | anything,
            ~_is("score") | scores,
            ~_is("offer") | offers,
            ~_is("mail") | mail | (TimelineRow.job_id.is_(None) & may_write),
        )
        .order_by(TimelineRow.occurred_at.desc())
    )


@built_once
def _latest_notes(history: Select[TimelineRow]) -> Select[TimelineRow]:
    return history.where(_is("note")).limit(_LATEST_NOTES)


def _is(kind: str) -> ColumnElement[bool]:
    """Not a parameter, so that the plan leaves out the other kinds."""
    return TimelineRow.kind == literal_column(f"'{kind}'")


def _entries(ctx: Context, rows: list[TimelineRow]) -> list[TimelineEntry]:
    jobs = job_names(ctx, {row.job_id for row in rows if row.job_id}) if rows else {}
    return [
        TimelineEntry.model_validate(vars(row) | {"job": jobs.get(row.job_id or 0), "by": row.user_name})
        for row in rows
    ]
