from db.errors import SetupError
from services.mail.dto import TryLater
from services.mail.smtp import Smtp, load_smtp_settings


def diagnose_smtp() -> tuple[bool, str]:
    """For `doctor`. It signs in, and sends nothing."""
    try:
        if not (settings := load_smtp_settings()):
            return True, "not set up. Without Outlook, mail waits until TALENTFLOW_SMTP_HOST is set"
        smtp = Smtp(settings)
        with smtp.signed_in():
            how = "unencrypted" if settings.security == "none" else settings.security.upper()
            return True, f"{settings.host}:{smtp.port} answers ({how}); mail is from {settings.sender}"
    except (SetupError, TryLater) as error:
        return False, str(error)
