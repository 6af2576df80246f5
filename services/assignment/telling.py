"""Letting new and former owners know."""

from collections import defaultdict

from sqlalchemy import func, select

from services.assignment.dto import Duty, Handover
from services.assignment.models import AssignmentRow
from services.assignment.people import colleagues
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.requisition.service import job_names


def tell_owners(ctx: Context, handovers: list[Handover]) -> None:
    jobs = job_names(ctx, {each.job_id for each in handovers})
    names = {id: person.name for id, person in colleagues(ctx, {each.to_user_id for each in handovers}).items()}
    of_jobs: dict[tuple[int, int], list[str]] = defaultdict(list)
    of_applicants: dict[int, set[int | None]] = defaultdict(set)
    through_job = set()
    for each in handovers:
        job, part = jobs[each.job_id], each.role.label
        if each.application_id:
            of_applicants[job.pk] |= {each.from_user_id, each.to_user_id}
            if each.role is Duty.PRIMARY_RECRUITER and not (each.from_user_id and each.to_user_id):
                through_job.add(job.pk)
            continue
        if each.to_user_id:
            of_jobs[each.to_user_id, job.pk].append(f"{ctx.actor.name} made you {part} of {job}.")
        if each.from_user_id:
            heir = f" {names[each.to_user_id]} has taken over." if each.to_user_id else ""
            of_jobs[each.from_user_id, job.pk].append(f"You are no longer {part} of {job}.{heir}")
    for (user_id, job_id), said in of_jobs.items():
        notify(ctx, [user_id], Notice("assignment", " ".join(said), "job.show", {"job": jobs[job_id].code}, job_id))
    for job_id, user_ids in of_applicants.items():
        if job_id in through_job:  # Its owner has gained or lost an applicant.
            user_ids.add(ctx.session.scalar(select(func.app.primary_recruiter(job_id))))
        for user_id in sorted(filter(None, user_ids)):
            notify(ctx, [user_id], _about_applicants(ctx, user_id, jobs[job_id]))


def _about_applicants(ctx: Context, user_id: int, job: JobName) -> Notice:
    """It gives the total, because it replaces any earlier one that is still unread."""
    theirs = select(AssignmentRow.job_application_id).filter_by(
        job_id=job.pk, user_id=user_id, valid_to=None, is_live=True
    )
    count = ctx.count(theirs.where(AssignmentRow.job_application_id.is_not(None)).distinct())
    now = f" {count:,} {'is' if count == 1 else 'are'} now assigned to you." if count else ""
    text = f"{ctx.actor.name} reassigned applicants of {job}.{now}"
    return Notice("applicants_assigned", text, "application.list", {"job": job.code, "mine": True}, job.pk)
