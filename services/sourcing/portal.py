"""What the holder of an agency's link can see and do."""

from sqlalchemy import select

from services.candidate_access.dto import Link
from services.intake.dto import Consent
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.sourcing.dto import Entrant, Opening, Portal
from services.sourcing.landing import chosen, land, only_cv, own_entries, still_open
from services.sourcing.models import Agency, AgencyJob, Attribution, AttributionRow

_DECLARATION = "This person has agreed that the agency puts them forward for this job and shares their CV."


def view_portal(ctx: Context, link: Link, offset: int, limit: int) -> Portal:
    return Portal(
        agency=ctx.get(Agency, link.subject_id).name,
        openings=_openings(ctx, link),
        sent=own_entries(ctx, AttributionRow.agency_id == link.subject_id, offset, limit),
        expires_at=link.expires_at,
        declaration=_DECLARATION,
    )


def submit_for_agency(ctx: Context, link: Link, entrant: Entrant) -> bool:
    """Says whether this agency has sent the same before. Nobody is looked up, so that is all that it can learn."""
    agency, opening = ctx.get(Agency, link.subject_id), chosen(_openings(ctx, link), entrant.job)
    if (entrant.email or "").lower() == agency.contact_email:
        raise Invalid("email", "Give the candidate's own address, or leave it empty and give their phone number.")
    if not (cv := only_cv(entrant.files)):
        raise Invalid("files", "Attach their CV.")
    if not entrant.agrees:
        raise Invalid("agrees", "Confirm that they have agreed to be put forward.")
    return land(
        ctx,
        entrant,
        Attribution(agency_id=agency.id),
        cv,
        source="agency",
        via=agency.name,
        job_id=opening.job_id,
        message=entrant.note,
        consents=[Consent(wording=_DECLARATION)],
    )


def _openings(ctx: Context, link: Link) -> list[Opening]:
    held = select(AgencyJob.job_id).filter_by(agency_id=link.subject_id, ended_at=None)
    return still_open(ctx, ctx.session.scalars(held).all())
