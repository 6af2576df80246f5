"""Changing who has what. Every change is a list of handovers, so its undo is the same list, reversed."""

from collections import Counter
from typing import Any

from sqlalchemy import func, insert, select, update

from services.application.dto import MAX_AT_ONCE, OneApplication
from services.application.service import find_application, view_applications
from services.assignment.dto import Duty, Handover, Reassigned, Reassignment, RestoreAssignments, SetAssignment
from services.assignment.models import ApplicationAssignment, AssignmentRow, JobAssignment
from services.assignment.people import NEEDS, Reach, colleagues
from services.assignment.telling import tell_owners
from services.identity.service import user_id_of
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.dto import JobDrafted
from services.requisition.service import find_job, job_names

_CURRENT = select(AssignmentRow).filter_by(valid_to=None).order_by(AssignmentRow.job_id, AssignmentRow.valid_from)


@command(Permission.ASSIGN)
def set_assignment(ctx: Context, args: SetAssignment) -> Reassigned:
    """Give a job or one application to a colleague, take them off it, or hand over everything that they have."""
    ctx.serialise("assignments")
    is_handover = bool(args.from_user and not args.job and not args.candidate)
    handovers = _everything(ctx, args) if is_handover else _one(ctx, args)
    _require_reach(ctx, handovers)
    result = Reassigned(changes=_described(ctx, handovers), is_handover=is_handover, reason=args.reason)
    ctx.require_as_previewed(result)
    ctx.because(args.reason)
    ctx.undo_with(RestoreAssignments(handovers=list(map(_reversed, _carry_out(ctx, handovers)))))
    return result


@command(Permission.ASSIGN)
def restore_assignments(ctx: Context, args: RestoreAssignments) -> Undone:
    ctx.serialise("assignments")
    ctx.because("Undone")
    changes = _described(ctx, _carry_out(ctx, args.handovers))
    first = changes[0]
    what = f"{first.candidate} for {first.job}" if first.candidate else first.job
    person, verb = (first.after, "again") if first.after else (first.before, "no longer")
    assert person
    return Undone(
        summary=f"{person.name} is {verb} {first.role.label} of {what}."
        if len(changes) == 1
        else f"{len(changes):,} assignments are as they were.",
        records=[record for change in changes for record in (change.job, change.candidate) if record],
    )


def give_job_to_its_recruiter(ctx: Context, event: JobDrafted) -> None:
    user_id = ctx.actor.user_id
    if user_id and Reach(ctx, [user_id], [event.job_id]).allows(user_id, event.job_id, Duty.PRIMARY_RECRUITER):
        ctx.add(JobAssignment(job_id=event.job_id, user_id=user_id, role_key=Duty.PRIMARY_RECRUITER))


def _one(ctx: Context, args: SetAssignment) -> list[Handover]:
    job_id, application_id, what = _subject(ctx, args)
    held = ctx.all(_CURRENT.filter_by(job_id=job_id, job_application_id=application_id))
    role = args.role or Duty.PRIMARY_RECRUITER
    if args.remove:
        leaver = args.from_user or args.user
        ending = (
            _theirs(ctx, held, leaver, args.role, what) if leaver else [row for row in held if row.role_key == role]
        )
        if not ending:
            raise Conflict(f"{what} has no {role.label}{' of its own' * bool(application_id)}.")
        return [_passed_on(row, None) for row in ending]
    user_id = _taker(ctx, args)
    # An application that has no owner of its own is taken from its job's owner.
    if args.from_user and (held or not application_id):
        return [_passed_on(row, user_id) for row in _theirs(ctx, held, args.from_user, args.role, what)]
    holders = [row.user_id for row in held if row.role_key == role]
    if user_id in holders:
        raise Conflict(f"{_name(ctx, user_id)} is already {role.label} of {what}.")
    replaced = holders[0] if holders and role is Duty.PRIMARY_RECRUITER else None
    return [
        Handover(job_id=job_id, application_id=application_id, role=role, from_user_id=replaced, to_user_id=user_id)
    ]


def _subject(ctx: Context, args: SetAssignment) -> tuple[int, int | None, str]:
    if args.candidate:
        found = find_application(ctx, OneApplication(candidate=args.candidate, job=args.job))
        return found.job.pk, found.pk, f"the application of {found.candidate} for {found.job}"
    if not args.job:
        raise Invalid("job", "Which job?")
    job = find_job(ctx, args.job)
    return job.pk, None, str(job)


def _everything(ctx: Context, args: SetAssignment) -> list[Handover]:
    assert args.from_user
    held = ctx.all(_CURRENT.filter_by(user_id=user_id_of(ctx, args.from_user), is_live=True).limit(MAX_AT_ONCE + 1))
    if len(held) > MAX_AT_ONCE:
        raise Conflict(f"That is more than {MAX_AT_ONCE:,} assignments. Hand over some jobs one by one first.")
    theirs = _theirs(ctx, held, args.from_user, args.role, "any current job or application")
    taker = None if args.remove else _taker(ctx, args)
    return [_passed_on(row, taker) for row in theirs]


def _taker(ctx: Context, args: SetAssignment) -> int:
    if not args.user:
        raise Invalid("user", "To which colleague?")
    if args.user.lower() == (args.from_user or "").lower():
        raise Invalid("user", "That is the same person. To which other colleague?")
    return user_id_of(ctx, args.user)


def _theirs(ctx: Context, held: list[AssignmentRow], email: str, role: Duty | None, what: str) -> list[AssignmentRow]:
    user_id = user_id_of(ctx, email)
    if theirs := [row for row in held if row.user_id == user_id and role in (None, row.role_key)]:
        return theirs
    raise Conflict(f"{_name(ctx, user_id)} is not {f'{role.label} of' if role else 'assigned to'} {what}.")


def _require_reach(ctx: Context, handovers: list[Handover]) -> None:
    takers = {each.to_user_id for each in handovers if each.to_user_id}
    reach = Reach(ctx, takers, {each.job_id for each in handovers})
    for each in handovers:
        if each.to_user_id and not reach.allows(each.to_user_id, each.job_id, each.role):
            raise Conflict(
                f"{_name(ctx, each.to_user_id)} cannot be {each.role.label} of "
                f"{job_names(ctx, [each.job_id])[each.job_id]}: they hold no role that lets them "
                f"{NEEDS[each.role].value} on that job. Give them one first."
            )


def _carry_out(ctx: Context, handovers: list[Handover]) -> list[Handover]:
    """Returns what was really done: someone who already has a part is not given it twice."""
    rows = ctx.all(_CURRENT.where(AssignmentRow.job_id.in_({each.job_id for each in handovers})))
    held = {(row.job_id, row.job_application_id, row.role_key, row.user_id) for row in rows}
    holders = Counter(key[:3] for key in held)
    done = []
    for each in handovers:
        part = (each.job_id, each.application_id, each.role)
        is_taken = each.role is Duty.PRIMARY_RECRUITER and holders[part]
        if (*part, each.from_user_id) not in held if each.from_user_id else is_taken:
            raise Changed
        has_it = (*part, each.to_user_id) in held
        if has_it and not each.from_user_id:
            raise Changed
        done.append(each.model_copy(update={"to_user_id": None}) if has_it else each)
    _write(ctx, done)
    tell_owners(ctx, done)
    return done


def _write(ctx: Context, handovers: list[Handover]) -> None:
    """One interval ends at the very moment that the next begins."""
    moment = ctx.session.scalar(select(func.clock_timestamp()))
    tables: list[tuple[Any, Any, list[tuple[int, Handover]]]] = [
        (JobAssignment, JobAssignment.job_id, [(each.job_id, each) for each in handovers if not each.application_id]),
        (
            ApplicationAssignment,
            ApplicationAssignment.job_application_id,
            [(each.application_id, each) for each in handovers if each.application_id],
        ),
    ]
    for model, subject, changes in tables:
        for role, user_id in {(each.role, each.from_user_id) for _, each in changes if each.from_user_id}:
            ids = [id for id, each in changes if (each.role, each.from_user_id) == (role, user_id)]
            ending = update(model).filter_by(role_key=role, user_id=user_id, valid_to=None).where(subject.in_(ids))
            ctx.session.execute(ending.values(valid_to=moment))
        if starting := [
            {subject.key: id, "role_key": each.role, "user_id": each.to_user_id, "valid_from": moment}
            for id, each in changes
            if each.to_user_id
        ]:
            ctx.session.execute(insert(model), starting)


def _described(ctx: Context, handovers: list[Handover]) -> list[Reassignment]:
    jobs = job_names(ctx, {each.job_id for each in handovers})
    people = colleagues(ctx, {id for each in handovers for id in (each.from_user_id, each.to_user_id)})
    ids = [each.application_id for each in handovers if each.application_id]
    candidates = {view.pk: view.candidate for view in view_applications(ctx, ids)} if ids else {}
    return [
        Reassignment(
            job=jobs[each.job_id],
            candidate=candidates.get(each.application_id or 0),
            role=each.role,
            before=people.get(each.from_user_id or 0),
            after=people.get(each.to_user_id or 0),
        )
        for each in handovers
    ]


def _passed_on(row: AssignmentRow, to_user_id: int | None) -> Handover:
    return Handover(
        job_id=row.job_id,
        application_id=row.job_application_id,
        role=Duty(row.role_key),
        from_user_id=row.user_id,
        to_user_id=to_user_id,
    )


def _reversed(handover: Handover) -> Handover:
    return handover.model_copy(update={"from_user_id": handover.to_user_id, "to_user_id": handover.from_user_id})


def _name(ctx: Context, user_id: int) -> str:
    return colleagues(ctx, [user_id])[user_id].name
