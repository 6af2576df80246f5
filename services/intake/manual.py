"""What staff type in is an intake too, so every candidate and application can say where it came from."""

import hashlib
from uuid import uuid4

from services.application.service import open_application, view_applications
from services.candidate.dto import Profile
from services.candidate.service import (
    candidate_names,
    create_candidate,
    describe_known,
    find_candidate,
    recognise,
)
from services.config.service import entries_of, entry_called
from services.intake.dto import AddCandidate, CreateApplication, Entry
from services.intake.models import Payload, RawIntake
from services.intake.resolution import record_resolution
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.requisition.service import find_job

_BY_STAFF = "manual"


@command(Permission.EDIT_CANDIDATES)
def add_candidate(ctx: Context, args: AddCandidate) -> Entry:
    """Add a person who has no CV yet, and put them forward for a job if you name one."""
    if not args.email and not args.phone:
        raise Invalid("email", f"What is {args.name}'s e-mail address or phone number?")
    profile = Profile(
        name=args.name, emails=[args.email] if args.email else [], phones=[args.phone] if args.phone else []
    )
    if known := recognise(ctx, profile).candidate_id:
        raise Conflict(f"Those contact details already belong to {describe_known(ctx, known)}.")
    job = find_job(ctx, args.job) if args.job else None
    intake = _record(ctx, args, job, "resolved_new_candidate", _source_key(ctx, args.source))
    candidate_id = create_candidate(ctx, intake.id, profile, args)
    application_id = open_application(ctx, candidate_id, job.pk, intake.id)[0] if job else None
    record_resolution(ctx, intake, "create_candidate", candidate_id=candidate_id, job_application_id=application_id)
    return Entry(
        candidate=candidate_names(ctx, [candidate_id])[candidate_id],
        application=view_applications(ctx, [application_id])[0] if application_id else None,
    )


@command(Permission.MANAGE_APPLICATIONS)
def create_application(ctx: Context, args: CreateApplication) -> Entry:
    """Put an existing candidate forward for a job."""
    person, job = find_candidate(ctx, args.candidate), find_job(ctx, args.job)
    intake = _record(ctx, args, job, "resolved_existing_candidate")
    application_id, is_new = open_application(ctx, person.pk, job.pk, intake.id, args.override_reason)
    [application] = view_applications(ctx, [application_id])
    if not is_new:
        raise Conflict(f"{person} has already applied to {job}, and is in {application.stage}.")
    record_resolution(
        ctx, intake, "attach_to_existing_candidate", candidate_id=person.pk, job_application_id=application_id
    )
    return Entry(candidate=person, application=application, override_reason=args.override_reason)


def _source_key(ctx: Context, words: str | None) -> str:
    if words is None:
        return _BY_STAFF
    if (source := entry_called(ctx, "source", words)) and not source.is_retired:
        return source.key
    known = {each.label: each.label for each in entries_of(ctx, "source") if not each.is_retired}
    raise Invalid("source", f"There is no source called {words}. Which is it?", known)


def _record(
    ctx: Context, args: AddCandidate | CreateApplication, job: JobName | None, state: str, source: str = _BY_STAFF
) -> RawIntake:
    delivery = hashlib.sha256(uuid4().bytes).digest()
    intake = ctx.add(RawIntake(channel_key=source, payload_sha256=delivery, job_id=job and job.pk, state=state))
    ctx.add(Payload(raw_intake_id=intake.id, payload=args.model_dump(mode="json", exclude_none=True)))
    return intake
