"""App-only tokens from Entra ID, and what to say when it gives none."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from channels.outlook.settings import OutlookSettings
from db.errors import SetupError

if TYPE_CHECKING:
    from azure.core.credentials import TokenCredential

_ADVICE = {
    "7000215": "{prefix}_APP_SECRET is wrong. It must be the secret's value, not its id.",
    "7000222": "{prefix}_APP_SECRET has expired. Make a new one in the app's registration.",
    "700027": "The app's registration does not hold the certificate in {prefix}_CERTIFICATE_FILE, or it has expired.",
    "700016": "The tenant has no app with the id in {prefix}_APP_ID.",
    "90002": "There is no tenant with the id in {prefix}_TENANT_ID.",
}


@lru_cache(maxsize=16)
def credential_for(settings: OutlookSettings, prefix: str) -> "TokenCredential":
    """Kept, because it holds the token until that expires."""
    from azure.identity import CertificateCredential, ClientSecretCredential

    ids = str(settings.tenant_id), str(settings.app_id)
    options: dict[str, Any] = {
        "authority": settings.login_url,
        "disable_instance_discovery": True,
        "connection_timeout": 10,
        "read_timeout": 20,
        "retry_total": 1,
    }
    try:
        if settings.app_secret:
            return ClientSecretCredential(*ids, settings.app_secret.get_secret_value(), **options)
        return CertificateCredential(*ids, str(settings.certificate_file), **options)
    except (OSError, ValueError, TypeError) as error:
        if not settings.login_url.startswith("https:"):
            raise SetupError(f"{prefix}_LOGIN_URL must be an https address.") from error
        raise SetupError(
            f"{prefix}_CERTIFICATE_FILE must be a readable PEM file with the certificate and its unencrypted key."
        ) from error


def explain_refusal(error: Exception, prefix: str) -> str:
    """Only the code is repeated, because Entra's own text can echo what was sent."""
    code = re.search(r"AADSTS(\d+)", str(error))
    if code is None:
        return f"Entra ID could not be reached, or does not know the tenant in {prefix}_TENANT_ID."
    return f"{_ADVICE.get(code[1], 'Entra ID refused the app.').format(prefix=prefix)} ({code[0]})"
