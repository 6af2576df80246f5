"""Receiving files. They are kept first, then recorded, and only then read."""

import hashlib

from sqlalchemy import select

from services.files.service import store
from services.intake.dto import (
    MAX_FILE_BYTES,
    Arrival,
    FileReceived,
    KeptFile,
    Receipt,
    ReceiveFiles,
    RefusedFile,
    UploadFiles,
)
from services.intake.inbox import view_items
from services.intake.models import Attachment, RawIntake
from services.intake.unpacking import unpack, why_not_a_cv
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import JobName
from services.kernel.permissions import Permission
from services.requisition.service import find_job, require_approved


def keep_files(caller: Caller, args: UploadFiles) -> ReceiveFiles:
    """Checks the job and the limits before it stores anything."""
    with caller.transaction("intake.upload") as ctx:
        _open_job(ctx.under(Permission.WORK_INBOX), args.job)
    for _ in unpack(args.files):
        pass
    kept, refused = [], []
    for filename, content in unpack(args.files):
        if len(content) > MAX_FILE_BYTES:
            refused.append(RefusedFile(filename=filename, problem="It is over 25 MB, so it was not stored."))
            continue
        with caller.transaction("intake.upload") as ctx:
            kept.append(KeptFile(filename=filename, stored_file_id=store(ctx, content)))
    return ReceiveFiles(files=kept, refused=refused, job=args.job)


@command(Permission.WORK_INBOX)
def receive_files(ctx: Context, args: ReceiveFiles) -> Receipt:
    """Upload CVs. Each becomes a candidate, and an application if you name a job, or waits in the inbox."""
    job = _open_job(ctx, args.job)
    ctx.serialise(f"uploads to {job.pk if job else ctx.actor.email}")
    received = [_receive(ctx, file, job) for file in args.files]
    items = view_items(ctx, [intake_id for intake_id, _ in received])
    arrivals = [
        Arrival(filename=file.filename, item=item, is_repeat=is_repeat)
        for file, item, (_, is_repeat) in zip(args.files, items, received, strict=True)
    ]
    return Receipt(job=job, arrivals=arrivals, refused=args.refused)


def send_for_reading(ctx: Context, intake: RawIntake, *, for_sender: bool = False) -> None:
    """It is read with the rights of whoever asks, or, when nobody did, with those of its sender."""
    intake.problem = why_not_a_cv(
        ctx.session.scalar(select(Attachment.filename).filter_by(raw_intake_id=intake.id)) or ""
    )
    intake.state = "needs_review" if intake.problem else "received"
    if not intake.problem:
        ctx.emit(FileReceived(intake.id, sender_id=intake.submitted_by_user_id if for_sender else None))


def _open_job(ctx: Context, reference: str | None) -> JobName | None:
    if reference is None:
        return None
    job = find_job(ctx, reference)
    require_approved(ctx, job.pk)
    return job


def _receive(ctx: Context, file: KeptFile, job: JobName | None) -> tuple[int, bool]:
    """The same content for the same job is a repeat, whatever it is called. So is one with no job at all."""
    earlier = (
        select(RawIntake)
        .join(Attachment, Attachment.raw_intake_id == RawIntake.id)
        .where(Attachment.stored_file_id == file.stored_file_id, ctx.visible(Subject.INTAKE, RawIntake.id))
    )
    if repeat := ctx.first(earlier.where(RawIntake.job_id == job.pk) if job else earlier):
        return repeat.id, True
    envelope = f"file {file.stored_file_id} for {job.code if job else ctx.actor.email}"
    intake = ctx.add(
        RawIntake(
            channel_key="upload",
            job_id=job and job.pk,
            payload_sha256=hashlib.sha256(envelope.encode()).digest(),
        )
    )
    ctx.add(Attachment(raw_intake_id=intake.id, stored_file_id=file.stored_file_id, filename=file.filename))
    send_for_reading(ctx, intake)
    return intake.id, False
