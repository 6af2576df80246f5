"""An export is confirmed once, and made each time that its confirmer fetches it, so erasure finds no copy."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, text

from services.candidate.service import CandidateOnRecord
from services.files.service import cleared_content
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.downloads import own_download
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Forbidden
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.subject_export.copying import copy_for
from services.subject_export.dto import Copy, ExportSubject, SubjectExport, SubjectExported
from services.subject_export.models import StoredSubjectExport

LIFETIME = timedelta(hours=24)
_RECORDS = text("""
    SELECT reference_code FROM app.v_identity JOIN app.candidate ON id = record_id
    WHERE candidate_id = :person AND status_key <> 'erased' ORDER BY id
""")
_UNFILED = text("""
    SELECT reference_code FROM app.raw_intake i
    WHERE state IN ('received', 'needs_review', 'rejected_unusable') AND EXISTS (
        SELECT FROM app.candidate_email e WHERE candidate_id = :person AND is_identifying AND (
            EXISTS (SELECT FROM app.intake_parse_attempt a JOIN app.intake_parse_content ON parse_attempt_id = a.id
                    WHERE raw_intake_id = i.id AND CAST(lower(profile ->> 'emails') AS jsonb) ? address_normalised)
            OR address_normalised IN (SELECT lower(payload ->> 'email') FROM app.raw_intake_payload
                                      WHERE raw_intake_id = i.id)
            OR address_normalised IN (SELECT lower(sender) FROM app.raw_intake_mail WHERE raw_intake_id = i.id)))
    ORDER BY id
""")


@command(Permission.HANDLE_PRIVACY)
def export_subject(ctx: Context, args: ExportSubject) -> SubjectExport:
    """Make the copy of all that we hold on a person which they may ask for: a readable document, JSON and files."""
    person = _find(ctx, args.candidate)
    if not (records := _records_of(ctx, person)):
        raise Conflict(f"{person.code} has been erased, so there is nothing of theirs to export.")
    ctx.versions.require_as_previewed("records", dict.fromkeys(records, ""))
    made, expires_at = copy_for(ctx, person), datetime.now(UTC) + LIFETIME
    stored = ctx.add(
        StoredSubjectExport(
            candidate_id=person.pk, record_codes=records, user_id=ctx.actor.user_id, expires_at=expires_at
        )
    )
    ctx.emit(SubjectExported(person.pk))
    counts = Counter({"Your applications": len(made.copy.applications)})
    for each in made.copy.records:
        counts[each.part] += 0 if each.is_told else len(each.rows)
    return SubjectExport(
        id=stored.public_id,
        candidate=person,
        filename=filename_of(person.code),
        expires_at=expires_at,
        records=records,
        counts=+counts,
        files=len(made.copy.files),
        withheld_files=made.withheld,
        unfiled=list(ctx.session.scalars(_UNFILED, {"person": person.pk})),
        masked=made.masked,
    )


def fetch_copy(caller: Caller, id: str) -> Copy:
    """With the content of its files. Someone else's and an expired one are like a missing one."""
    with caller.transaction("privacy.download") as outer:
        stored = own_download(ctx := outer.under(Permission.HANDLE_PRIVACY), StoredSubjectExport, id)
        person = _find(ctx, stored.record_codes[0])
        if _records_of(ctx, person) != stored.record_codes:
            raise Conflict(f"{person.code} has been merged, unmerged or erased since. Export their data again.")
        copy = copy_for(ctx, person).copy
        ctx.audit("access", [person.code], "Downloaded a copy of their data")
    for file in list(copy.files):
        try:
            file.content = cleared_content(caller, file.sha256) if file.sha256 else file.content
        except Conflict as refusal:
            copy.files.remove(file)
            copy.left_out.append(f"The file {file.path.partition('-')[2]}. {refusal}")
    return copy


def filename_of(code: str) -> str:
    return f"personal-data-{code}.zip"


@task("maintenance", cron="29 3 * * *")
def forget_old_subject_exports(caller: Caller) -> None:
    with caller.transaction("privacy.forget") as ctx:
        ctx.session.execute(delete(StoredSubjectExport).where(StoredSubjectExport.expires_at < func.now()))


def _find(ctx: Context, reference: str) -> CandidateName:
    if not ctx.actor.can(Permission.HANDLE_PRIVACY, everywhere=True):
        raise Forbidden("A person's data spans every job, so exporting it takes a role for the whole company.")
    return ctx.find(CandidateOnRecord, reference).name


def _records_of(ctx: Context, person: CandidateName) -> list[str]:
    return list(ctx.session.scalars(_RECORDS, {"person": person.pk}))
