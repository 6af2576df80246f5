from textwrap import shorten

from sqlalchemy import Select, column, func, select, table

from services.application.dto import ChangeStatus
from services.application.service import reinstate_applications, withdraw_applications
from services.candidate.dto import DetailsChanged
from services.candidate.service import Candidate, CandidateOnRecord
from services.deletion.dto import (
    DeleteCandidate,
    DeletedCandidate,
    DeletedCandidates,
    Deletion,
    ListDeleted,
    Restoration,
    RestoreCandidate,
)
from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound
from services.kernel.permissions import Permission
from services.requisition.service import job_names

_MOST_OFFERED = 8
_APPLICATION = table(
    "job_application", *map(column, ("id", "candidate_id", "job_id", "status_key", "terminal_at")), schema="app"
).c
_EMAIL = table("candidate_email", column("candidate_id"), column("address_normalised"), schema="app").c
_USER = table("app_user", column("id"), column("name"), schema="app").c


@command(Permission.EDIT_CANDIDATES)
def delete_candidate(ctx: Context, args: DeleteCandidate) -> Deletion:
    """Delete a candidate's record, such as a test or spam. It is hidden, not erased, and can be restored."""
    person = ctx.load(Candidate, args.candidate)
    if person.status_key == "erased":
        raise Conflict(f"{person.reference_code} has been erased, so there is nothing left to delete.")
    in_scope = ctx.visible(Subject.APPLICATION, _APPLICATION.id)
    theirs = select(_APPLICATION.job_id, _APPLICATION.status_key, in_scope).where(
        _APPLICATION.candidate_id == person.id
    )
    applications = ctx.session.execute(theirs.order_by(_APPLICATION.id)).all()
    if not all(is_in_scope for _, _, is_in_scope in applications):
        raise Forbidden(f"Only someone who recruits for the whole company can delete {person.name}.")
    if any(status == "hired" for _, status, _ in applications):
        raise Conflict(f"{person.name} was hired, so their record is kept.")
    jobs = list(job_names(ctx, [job_id for job_id, status, _ in applications if status == "active"]).values())
    reason = shorten(f"Record deleted: {args.reason}", 500) if args.reason else "Record deleted"
    ended = [
        withdraw_applications(ctx, ChangeStatus(candidate=args.candidate, job=job.code, reason=reason)) for job in jobs
    ]
    ctx.because(args.reason)
    ctx.session.execute(select(func.app.delete_candidate(person.id)))
    return Deletion(
        candidate=person.name, withdrawn_from=jobs, has_consequences=any(each.consequences for each in ended)
    )


@command(Permission.EDIT_CANDIDATES)
def restore_candidate(ctx: Context, args: RestoreCandidate) -> Restoration:
    """Bring back a deleted candidate, with the applications that were active then."""
    person = ctx.lock(Candidate, _the_one_meant(ctx, args).id)
    ended_with_it = (_APPLICATION.status_key == "withdrawn") & (_APPLICATION.terminal_at >= person.deleted_at)
    job_ids = ctx.session.scalars(
        select(_APPLICATION.job_id).where(_APPLICATION.candidate_id == person.id, ended_with_it)
    ).all()
    ctx.session.execute(select(func.app.restore_candidate(person.id)))
    ctx.emit(DetailsChanged(person.id))
    restored = Restoration(candidate=person.name, reinstated_in=[], still_withdrawn_from=[])
    for job in job_names(ctx, job_ids).values():
        try:
            with ctx.session.begin_nested():
                again = ChangeStatus(candidate=person.reference_code, job=job.code, reason="Record restored")
                reinstate_applications(ctx, again)
            restored.reinstated_in.append(job)
        except (Conflict, NotFound):  # The job has closed meanwhile, or is not one of theirs.
            restored.still_withdrawn_from.append(job)
    return restored


@query(Permission.HANDLE_PRIVACY)
def list_deleted(ctx: Context, args: ListDeleted) -> DeletedCandidates:
    """List deleted candidates, whose data is still held, and so can be exported, erased or restored."""
    deleted = _deleted(ctx, args.name)
    rows = deleted.add_columns(select(_USER.name).where(_USER.id == Candidate.deleted_by_user_id).scalar_subquery())
    people = [
        DeletedCandidate(candidate=person.name, deleted_at=person.deleted_at, deleted_by=by)
        for person, by in ctx.session.execute(rows.offset(args.offset).limit(args.limit))
    ]
    return DeletedCandidates(people=people, total=ctx.count(deleted), offset=args.offset)


def _the_one_meant(ctx: Context, args: RestoreCandidate) -> Candidate:
    if args.candidate:
        person = ctx.find(CandidateOnRecord, args.candidate)
        if person.status_key != "deleted":
            raise Conflict(f"{person.name} {'has been erased' if person.status_key == 'erased' else 'is not deleted'}.")
        return person
    people = ctx.all(_deleted(ctx, args.name).limit(_MOST_OFFERED))
    if not people:
        raise NotFound("I can't find a deleted candidate by that name." if args.name else "No candidate is deleted.")
    if args.name and len(people) == 1:
        return people[0]
    raise Invalid("candidate", "Whom should I restore?", {each.reference_code: str(each.name) for each in people})


def _deleted(ctx: Context, name: str | None) -> Select[Candidate]:
    """The latest first."""
    deleted = select(Candidate).where(Candidate.deleted_at.is_not(None), Candidate.status_key == "deleted")
    deleted = deleted.where(ctx.visible(Subject.CANDIDATE, Candidate.id))
    for word in (name or "").split():
        addressed = select(_EMAIL.candidate_id).where(_EMAIL.candidate_id == Candidate.id)
        addressed = addressed.where(func.strpos(_EMAIL.address_normalised, word.lower()) > 0)
        deleted = deleted.where(
            (func.strpos(Candidate.name_normalised, func.app.normalise(word)) > 0) | addressed.exists()
        )
    return deleted.order_by(Candidate.deleted_at.desc())
