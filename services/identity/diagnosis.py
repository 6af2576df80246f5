"""How sign-in is set up, for `doctor` and `channel.status`."""

from db.errors import SetupError
from services.identity.entra import Entra, Unavailable
from services.identity.settings import sign_in_settings
from services.kernel.settings import Settings, is_private


def sign_in_summary() -> str:
    """Calls nobody."""
    try:
        settings = sign_in_settings()
    except SetupError as error:
        return str(error)
    microsoft = f"Microsoft Entra, tenant {settings.entra.tenant_id}" if settings.entra else "Microsoft is not set up"
    return f"{microsoft}; links by mail are {'on, if mail can be sent' if settings.by_mail else 'off'}"


def diagnose_sign_in(settings: Settings) -> tuple[bool, str]:
    try:
        registration = sign_in_settings().entra
        if registration is None:
            return True, sign_in_summary()
        if not is_private(settings.base_url):
            return False, "Microsoft returns people only to an https address. Set TALENTFLOW_BASE_URL to one."
        entra = Entra(registration, settings.base_url)
        entra.check()
    except (SetupError, Unavailable) as error:
        return False, str(error)
    found = f"Its keys were found and the secret was not refused. The redirect URI must be {entra.redirect_uri}"
    return True, f"{sign_in_summary()}. {found}"
