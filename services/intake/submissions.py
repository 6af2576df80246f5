"""Applications from forms and boards. Anyone can type any address, so none is believed until it is verified."""

import hashlib
import json
from datetime import UTC, datetime

from sqlalchemy import func, select, update

from services.candidate.dto import Details, Profile
from services.candidate.service import recognise
from services.files.service import store
from services.intake.arrival import send_for_reading
from services.intake.dto import MAX_FILE_BYTES, ResolveIntake, Submission, SubmissionState, Submitted, Typed
from services.intake.models import Attachment, ConsentEvent, IntakeRow, Payload, RawIntake, SubmissionRow
from services.intake.unpacking import clean_name
from services.kernel.context import Context
from services.kernel.errors import Invalid, TooLarge

_UNPROVEN = (
    "This gives the contact details of a known candidate, but nothing proves yet that they sent it, so their record "
    "is unchanged. If they confirm it from their acknowledgement it is filed by itself; or resolve it to accept it."
)
_OTHER_NAME = (
    "Its sender has shown that the address is theirs, but it is on record under another name. "
    "Say whose application it is, or give a different e-mail address."
)


class Unproven(Invalid):
    def __init__(self, candidate_id: int) -> None:
        super().__init__("candidate", _UNPROVEN)
        self.candidate_id = candidate_id


def receive_submission(ctx: Context, sent: Submission) -> Submitted:
    """Stores it and queues the rest. It looks nobody up, so it takes as long for a known person as for a new one."""
    if not (sent.email or sent.phone):
        raise Invalid("email", "Give an e-mail address or a phone number.")
    if sent.cv and len(sent.cv.content) > MAX_FILE_BYTES:
        raise TooLarge(f"The CV is over {MAX_FILE_BYTES >> 20} MB.")
    identity = _identity(sent)
    ctx.serialise(f"delivery {identity.hex()}")
    if earlier := ctx.session.scalar(select(RawIntake.id).filter_by(channel_key=sent.source, payload_sha256=identity)):
        return Submitted(earlier, is_repeat=True)
    intake = ctx.add(RawIntake(channel_key=sent.source, via=sent.via, job_id=sent.job_id, payload_sha256=identity))
    typed = sent.model_dump(mode="json", include=set(Typed.model_fields), exclude_defaults=True)
    ctx.session.add_all(
        [
            Payload(raw_intake_id=intake.id, payload=typed),
            SubmissionRow(
                raw_intake_id=intake.id,
                job_posting_id=sent.posting_id,
                referrer_user_id=sent.referrer_id,
                follows_intake_id=sent.follows_intake_id,
                verified_at=datetime.now(UTC) if sent.is_verified else None,
            ),
            *(ConsentEvent(raw_intake_id=intake.id, **consent.model_dump()) for consent in sent.consents),
        ]
    )
    if sent.cv:
        file_id = store(ctx, sent.cv.content)
        ctx.add(Attachment(raw_intake_id=intake.id, stored_file_id=file_id, filename=clean_name(sent.cv.filename)))
    send_for_reading(ctx, intake)
    return Submitted(intake.id, is_repeat=False)


def verify_submission(ctx: Context, intake_id: int) -> None:
    """Its sender has opened a link that was mailed to the address that it gives."""
    intake = ctx.lock(RawIntake, intake_id)
    unverified = update(SubmissionRow).filter_by(raw_intake_id=intake_id, verified_at=None)
    ctx.session.execute(unverified.values(verified_at=func.now()))
    if intake.problem == _UNPROVEN and intake.state == "needs_review":
        send_for_reading(ctx, intake)


def mark_withdrawal(ctx: Context, intake_id: int) -> None:
    unasked = update(SubmissionRow).filter_by(raw_intake_id=intake_id, withdrawal_asked_at=None)
    ctx.session.execute(unasked.values(withdrawal_asked_at=func.now()))


def with_typed(args: ResolveIntake, typed: Typed) -> ResolveIntake:
    """A recruiter's word comes before the form's, and the form's before the CV's."""
    given = typed.model_dump(include=set(Details.model_fields))
    return args.model_copy(update={name: value for name, value in given.items() if not getattr(args, name)})


def proven_sender(ctx: Context, submission: SubmissionState, read: Profile) -> int | None:
    """Only the typed address counts, as only that can be verified. Other likenesses are for the duplicate check."""
    typed = submission.typed
    if submission.follows_intake_id:
        return ctx.get(IntakeRow, submission.follows_intake_id).candidate_id
    emails, phones = ([typed.email], []) if typed.email else (read.emails, [typed.phone or ""])
    found = recognise(ctx, Profile(name=typed.name, emails=emails, phones=phones))
    if found.candidate_id and not submission.is_verified:
        raise Unproven(found.candidate_id)
    if not found.is_certain:
        raise Invalid("candidate", _OTHER_NAME)
    return found.candidate_id


def _identity(sent: Submission) -> bytes:
    """Without a reference, the same words and file on the same day. Next year they may mean it again."""
    said: object = sent.external_reference or [
        sent.model_dump(mode="json", exclude={"cv", "consents", "posting_id"}),
        sent.cv and hashlib.sha256(sent.cv.content).hexdigest(),
        datetime.now(UTC).date().isoformat(),
    ]
    return hashlib.sha256(json.dumps([sent.via, said]).encode()).digest()
