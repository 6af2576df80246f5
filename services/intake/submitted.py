from sqlalchemy import select

from services.intake.dto import SubmissionState, Typed
from services.intake.models import IntakeRow, Payload, SubmissionRow
from services.kernel.context import Context


def submission_state(ctx: Context, intake_id: int) -> SubmissionState | None:
    """None for an item that came another way, or whose words have been erased."""
    both = select(SubmissionRow, Payload.payload).join(Payload, Payload.raw_intake_id == SubmissionRow.raw_intake_id)
    found = ctx.session.execute(
        both.where(Payload.raw_intake_id == intake_id).execution_options(populate_existing=True)
    )
    for row, payload in found:
        item = ctx.get(IntakeRow, intake_id)
        return SubmissionState(
            typed=Typed.model_validate(payload),
            received_at=item.received_at,
            job_id=item.job_id,
            posting_id=row.job_posting_id,
            candidate_id=item.candidate_id,
            application_id=item.job_application_id,
            follows_intake_id=row.follows_intake_id,
            is_verified=row.verified_at is not None,
            withdrawal_asked_at=row.withdrawal_asked_at,
        )
    return None
