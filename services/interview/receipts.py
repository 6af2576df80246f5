"""What a change to interviews answers with."""

from collections.abc import Sequence
from typing import Any

from services.interview.calendar.invitations import invitations_for
from services.interview.dto import Booking
from services.interview.reading import view_interviews
from services.kernel.context import Context


def booking_of(ctx: Context, ids: Sequence[int], **details: Any) -> Booking:
    return Booking(interviews=view_interviews(ctx, ids), invitations=invitations_for(ctx, ids), **details)
