"""What a mail may do without a person. Its From line can be forged, and anyone can put any address into a CV."""

import re

from sqlalchemy import select

from services.candidate.dto import Profile
from services.candidate.service import Candidate, recognise
from services.intake.dto import Reading, Sender
from services.intake.mails.senders import is_same_name, with_own_contacts
from services.intake.models import IntakeMail, IntakeRow, RawIntake
from services.kernel.context import Context
from services.kernel.errors import Invalid

AWAITS_CV = "This came by e-mail and does not read like a CV. Say whose it is, or give a name to make a candidate."
UNPROVEN = (
    "This matches a known candidate, but nothing proves that they sent it themselves, so their record is unchanged. "
    "Check the sender, then say whose it is."
)

_CV_NAME = re.compile(r"(?<![a-z])cv(?![a-z])|r[eé]sum[eé]|curriculum|lebenslauf", re.IGNORECASE)


def mail_of(ctx: Context, intake: RawIntake) -> IntakeMail | None:
    return ctx.first(select(IntakeMail).filter_by(raw_intake_id=intake.id)) if intake.channel_key == "email" else None


def own_contacts(mail: IntakeMail, profile: Profile) -> Profile:
    return with_own_contacts(profile, [Sender(**sender) for sender in mail.senders], mail.numbers)


def is_cv(reading: Reading, filename: str) -> bool:
    """A mailbox also gets invoices, references and terms of business, each with a name and an address."""
    found = reading.profile
    has_signs = found.employment or found.education or len(found.skills) > 1 or _CV_NAME.search(filename)
    return bool(has_signs) and not reading.is_cover_letter


def is_from(ctx: Context, mail: IntakeMail, candidate_id: int) -> bool:
    """Sent from an address that was theirs before, or with another file that is already filed under them."""
    return (mail.is_sender_confirmed and _sender(ctx, mail) == candidate_id) or candidate_id in _filed(ctx, mail)


def require_no_job_in_doubt(ctx: Context, mail: IntakeMail, candidate_id: int | None) -> None:
    """They applied for something, so they must not end up on no job unnoticed. It is asked once for each person."""
    if mail.job_problem and candidate_id not in _filed(ctx, mail):
        raise Invalid("job", mail.job_problem)


def whose_enclosure(ctx: Context, mail: IntakeMail, name: str | None) -> int | None:
    """A letter or certificate goes with the CV beside it: by its name or, if it has none, when they sent it."""
    people = ctx.all(select(Candidate).where(Candidate.id.in_(_filed(ctx, mail))))
    if name:
        owners = [person.id for person in people if is_same_name(name, person.display_name)]
    else:
        owners = [person.id for person in people if person.id == _sender(ctx, mail)]
    return owners[0] if len(owners) == 1 else None


def waiting_enclosures(ctx: Context, mail: IntakeMail) -> list[RawIntake]:
    """Those that were read before the CV that they came with."""
    beside = select(IntakeMail.raw_intake_id).filter_by(original_file_id=mail.original_file_id)
    waiting = select(RawIntake).filter_by(state="needs_review", problem=AWAITS_CV).where(RawIntake.id.in_(beside))
    return ctx.all(waiting.with_for_update(skip_locked=True))


def _filed(ctx: Context, mail: IntakeMail) -> set[int]:
    beside = select(IntakeRow.candidate_id).where(
        IntakeRow.id.in_(select(IntakeMail.raw_intake_id).filter_by(original_file_id=mail.original_file_id))
    )
    return set(filter(None, ctx.session.scalars(beside)))


def _sender(ctx: Context, mail: IntakeMail) -> int | None:
    """The candidate whom the From address identifies."""
    return recognise(ctx, Profile(emails=[mail.sender])).candidate_id if mail.sender else None
