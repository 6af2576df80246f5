from typing import Annotated

from services.kernel.dto import Result, Untrusted
from services.mail.dto import Route

FOLLOW_UP = "a reminder the day before, and word if it changes or is cancelled"


class Invitations(Result):
    """Who hears of a booking, a change or a cancellation, and how. The worker sends them."""

    is_in_outlook: bool
    is_cancellation: bool
    has_teams_link: bool
    lacks_a_link: bool
    """A video call with neither a link of its own nor Outlook to make one."""
    mails: int
    """To candidates: one for each interview."""
    unreachable: Annotated[list[str], Untrusted()]
    address: Annotated[str | None, Untrusted()] = None
    subject: Annotated[str | None, Untrusted()] = None
    body: Annotated[str | None, Untrusted()] = None
    """These three are of the first mail."""
    withdrew_link: bool = False
    route: Route
