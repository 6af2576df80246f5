from services.interview.self_booking.choosing import (
    ask_for_other_times,
    calendars_needed,
    cancel_booking,
    choose_time,
    show_booking,
)
from services.interview.self_booking.inviting import check_to_invite, invite_to_book, revoke_invite
from services.interview.self_booking.links import (
    close_booking_invites,
    follow_move,
    withdraw_for_cancelled,
    withdraw_for_ended,
)

__all__ = [
    "ask_for_other_times",
    "calendars_needed",
    "cancel_booking",
    "check_to_invite",
    "choose_time",
    "close_booking_invites",
    "follow_move",
    "invite_to_book",
    "revoke_invite",
    "show_booking",
    "withdraw_for_cancelled",
    "withdraw_for_ended",
]
