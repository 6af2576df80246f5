"""For `doctor` and `channel.status`: what is set up for boards, and what would make one turn an advert down."""

from collections.abc import Iterator

from db.errors import SetupError
from services.boards.dto import FEEDS
from services.boards.places import place_of
from services.boards.settings import PREFIX, BoardSettings, board_settings
from services.kernel.context import Context
from services.posting.service import live_adverts


def diagnose_boards(ctx: Context) -> tuple[bool, str]:
    try:
        settings = board_settings()
    except SetupError as error:
        return False, str(error)
    senders = ["Indeed Apply"] * settings.takes_indeed_apply + sorted(name.title() for name in settings.secret)
    taken = f"signed applications are taken from {', '.join(senders) or 'no board'}"
    faults = list(_faults(ctx, settings))
    return not faults, " ".join([f"Feeds are under {ctx.caller.runtime.settings.base_url}{FEEDS}/; {taken}.", *faults])


def _faults(ctx: Context, settings: BoardSettings) -> Iterator[str]:
    adverts = live_adverts(ctx, "indeed", "linkedin")
    if bool(settings.indeed_api_token) != bool(settings.indeed_secret):
        yield f"Indeed Apply needs both {PREFIX}INDEED_API_TOKEN and {PREFIX}INDEED_SECRET."
    if adverts and not settings.contact_email:
        yield f"Indeed and LinkedIn need {PREFIX}CONTACT_EMAIL."
    if any(each.destination == "linkedin" for each in adverts) and not settings.linkedin_company_id:
        yield f"LinkedIn needs {PREFIX}LINKEDIN_COMPANY_ID."
    if nowhere := {each.title for each in adverts if not place_of(each.location, settings.country).country}:
        named = ", ".join(sorted(nowhere)[:5])
        yield f"No country is known for {named}. End the location with it, or set {PREFIX}COUNTRY."
