from intents.blocks import action
from intents.mailing import mailing_blocks
from intents.registry import Confirm, Drawn, Write
from intents.wording import Viewer, counted, facts, note, warning
from services.interview.calendar.service import MODES
from services.interview.self_booking.dto import BookingInvite, RevokedInvite
from services.interview.self_booking.service import check_to_invite, invite_to_book, revoke_invite


def _invite(invite: BookingInvite, viewer: Viewer) -> Drawn:
    days = " to ".join(f"{day:%a %-d %b}" for day in dict.fromkeys([invite.first_day, invite.last_day]))
    yield facts(
        {
            "With": ", ".join(invite.panel),
            "Format": ", ".join(filter(None, [MODES[invite.mode], f"{invite.minutes} minutes", invite.location])),
            "Can choose": f"{days}; {counted(invite.open_count, 'time is', 'times are')} free now",
            "Link expires": viewer.time(invite.expires_at),
        }
    )
    yield from map(warning, invite.warnings)
    yield note("Their earlier booking link stops working.") if invite.replaces_a_link else None
    yield from mailing_blocks(invite.mailing, viewer)


def _revoked(revoked: RevokedInvite, viewer: Viewer) -> Drawn:
    at = revoked.stays_booked_at
    yield warning(f"The interview that they booked for {viewer.time(at)} stays.") if at else None
    yield note("They are not told. The link only says that it is no longer active.")


Confirm(
    "interview.invite",
    invite_to_book,
    prepare=check_to_invite,
    reversed_by="interview.revoke_link",
    title="Send a booking link",
    example="send Dana a booking link",
    ask=lambda invite: f"Send {invite.candidate} a link to book an interview for {invite.job}?",
    done=lambda invite: (
        f"A booking link for {invite.job} is on its way to {invite.candidate}. I'll tell you when they book."
    ),
    show=_invite,
    next_steps=lambda invite: [
        action("Withdraw the link", "interview.revoke_link", candidate=invite.candidate.code, job=invite.job.code)
    ],
    main_fields="candidate job first_day last_day minutes mode panel text",
)
Write(
    "interview.revoke_link",
    revoke_invite,
    reversed_by="interview.invite",
    title="Withdraw a booking link",
    example="revoke Dana's booking link",
    ask=lambda revoked: f"Withdraw the booking link of {revoked.candidate} for {revoked.job}?",
    done=lambda revoked: f"The booking link of {revoked.candidate} for {revoked.job} no longer works.",
    show=_revoked,
    next_steps=lambda revoked: [
        action("Send a new link", "interview.invite", candidate=revoked.candidate.code, job=revoked.job.code)
    ],
)
