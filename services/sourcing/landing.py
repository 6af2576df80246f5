"""What referrals, agencies and forms share: putting a person forward, and what the sender may then know."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, column, select, table

from services.intake.dto import MAX_FILE_BYTES, Submission, UploadedFile
from services.intake.service import receive_submission
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.posting.dto import Destination
from services.posting.service import live_adverts
from services.requisition.service import job_names
from services.sourcing.dto import Opening, OwnEntries, OwnEntry, Person
from services.sourcing.models import Attribution, AttributionRow

_JOB = table("v_job", *map(column, ("id", "public_id", "title", "location", "status_key")), schema="app").c


def land(ctx: Context, person: Person, attribution: Attribution, cv: UploadedFile | None, **sent: Any) -> bool:
    """Says whether it is a repeat: the same person, job and file from the same sender, on whatever day."""
    if not person.name:
        raise Invalid("name", "What is the full name?")
    contact = person.email.lower() if person.email else re.sub(r"\D", "", person.phone or "")
    sender = sent.get("referrer_id"), attribution.referrer, attribution.source_form_id
    same = sender, person.name.casefold(), contact, sent["job_id"], cv and hashlib.sha256(cv.content).hexdigest()
    reference = hashlib.sha256(repr(same).encode()).hexdigest()
    details = person.model_dump(include={"name", "email", "phone"})
    submitted = receive_submission(ctx, Submission(cv=cv, external_reference=reference, **details, **sent))
    if not submitted.is_repeat:
        attribution.id, attribution.contact = submitted.intake_id, contact
        ctx.add(attribution)
    return submitted.is_repeat


def only_cv(files: Sequence[UploadedFile]) -> UploadedFile | None:
    if len(files) > 1:
        raise Invalid("files", "Send one file: the CV.")
    for file in files:
        if not file.content:
            raise Invalid("files", "That file is empty.")
        if len(file.content) > MAX_FILE_BYTES:
            raise Invalid("files", f"That file is over {MAX_FILE_BYTES >> 20} MB.")
    return files[0] if files else None


def advertised(ctx: Context, *destinations: Destination) -> list[Opening]:
    """In the words of their adverts."""
    adverts = {each.job_id: each for each in live_adverts(ctx, *destinations)}.values()
    return sorted(
        (Opening(each.job_id, str(each.job_public_id), each.title, each.location) for each in adverts), key=str
    )


def still_open(ctx: Context, job_ids: Sequence[int]) -> list[Opening]:
    named = select(_JOB.id, _JOB.public_id, _JOB.title, _JOB.location)
    jobs = ctx.session.execute(named.where(_JOB.id.in_(job_ids), _JOB.status_key == "open"))
    return sorted((Opening(job.id, str(job.public_id), job.title, job.location) for job in jobs), key=str)


def chosen(openings: Sequence[Opening], value: str | None) -> Opening:
    for opening in openings:
        if opening.value == value:
            return opening
    raise Invalid("job", "That job is no longer on offer. Choose another." if value else "Choose a job.")


def own_entries(ctx: Context, whose: ColumnElement[bool], offset: int, limit: int) -> OwnEntries:
    theirs = select(AttributionRow).where(whose).order_by(AttributionRow.id.desc())
    rows = ctx.all(theirs.offset(offset).limit(limit))
    jobs = job_names(ctx, {row.job_id for row in rows if row.job_id})
    entries = [
        OwnEntry(
            name=row.name or "Erased",
            job_title=jobs[row.job_id].title if row.job_id else "",
            sent_at=row.received_at,
            progress=row.progress,
        )
        for row in rows
    ]
    return OwnEntries(entries=entries, total=ctx.count(theirs), offset=offset)
