"""What follows a submission: its answers are kept, and its sender is told that it has arrived."""

import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from services.candidate.service import Candidate
from services.candidate_access.service import current_link, issue_link
from services.identity.service import Allowance, CompanyRow
from services.intake.dto import SubmissionFiled, SubmissionHeld, SubmissionState
from services.intake.service import submission_state
from services.kernel.context import Context
from services.kernel.errors import Invalid, RateLimited
from services.mail.dto import LINK, Announcement, Draft
from services.mail.service import announce, fill_in, follow_up, policy_for, template_named
from services.posting.dto import Advert, JobAdvertised
from services.posting.service import advert_as_read
from services.requisition.service import current_version_id, job_names, questions_of
from services.screening.service import keep_answers

_TOPIC = "acknowledgement"
_ANNOUNCED = "an acknowledgement, with a private link to see their status, replace their CV or ask to withdraw"
_COVERING_NOTE = "Covering note"
_LINK_LASTS = timedelta(days=365)
_ABOUT_THE_LINK = f"""Please confirm that this application is yours. The same page shows where it stands, and lets you \
replace your CV or withdraw:

{LINK}

If you did not apply, do not confirm it. You can reply to tell us."""
_TO_ONE_MAILBOX = Allowance("acknowledgements", burst=5, per_second=5 / 86_400, refusal="")


def allow_acknowledgements(ctx: Context, advertised: JobAdvertised) -> None:
    """It outlives the advert, so that whoever applies in its last minute still hears."""
    if not policy_for(ctx, _TOPIC, advertised.job_id):
        announce(ctx, None, Announcement(_TOPIC, advertised.job_id, _ANNOUNCED), job_id=advertised.job_id)
    advertised.follow_up = _ANNOUNCED


def record_answers(ctx: Context, filed: SubmissionFiled) -> None:
    sent = submission_state(ctx, filed.intake_id)
    if not (sent and sent.job_id and filed.application_id):
        return
    advert = advert_as_read(ctx, sent.posting_id) if sent.posting_id else None
    version_id = advert.job_version_id if advert else current_version_id(ctx, sent.job_id)
    given = {each.question: each.value for each in sent.typed.answers}
    given |= {_COVERING_NOTE: sent.typed.message} if sent.typed.message else {}
    keep_answers(ctx, sent.job_id, filed.application_id, questions_of(ctx, version_id or 0), given)


def acknowledge(ctx: Context, event: SubmissionFiled | SubmissionHeld) -> None:
    """A known person and a new one get the same mail. A stranger chose its address, so it has none of their words."""
    sent = submission_state(ctx, event.intake_id)
    advert = advert_as_read(ctx, sent.posting_id) if sent and sent.posting_id else None
    if not (sent and advert and sent.typed.email) or current_link(ctx, "application", event.intake_id):
        return
    try:
        _TO_ONE_MAILBOX.take(ctx.session, _mailbox(sent.typed.email))
    except RateLimited:
        return
    follow_up(ctx, _draft(ctx, event, sent, advert), _TOPIC, advert.job_id)


def _mailbox(address: str) -> str:
    """Dots and +tags give one inbox any number of addresses."""
    local, _, domain = address.lower().rpartition("@")
    return f"{re.sub(r'[.]|[+].*', '', local)}@{domain}"


def _draft(ctx: Context, event: SubmissionFiled | SubmissionHeld, sent: SubmissionState, advert: Advert) -> Draft:
    link = issue_link(ctx, "application", event.intake_id, sent.application_id, datetime.now(UTC) + _LINK_LASTS)
    values = {"first_name": "there", "full_name": "there", "job_title": advert.title, "sender_name": "The hiring team"}
    values["company"] = ctx.session.scalars(select(CompanyRow.name)).one()
    try:
        template = template_named(ctx, _TOPIC)
    except Invalid:  # It has been retired, but they still need their link.
        template = None
    subject, body = (template.subject, template.body) if template else ("We have your application", "Thank you.")
    return Draft(
        candidate=ctx.get(Candidate, event.candidate_id).name,
        job=job_names(ctx, [advert.job_id])[advert.job_id],
        application_id=sent.application_id,
        address=(sent.typed.email or "").lower(),
        subject=fill_in(subject, values),
        body=f"{fill_in(body, values)}\n\n{_ABOUT_THE_LINK}",
        sender=template.sender if template else None,
        reply_to=template.reply_to if template else None,
        template_version_id=template.id if template else None,
        link_id=link.id,
    )
