from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from db.errors import SetupError
from services.kernel.settings import Origin, Private, require_private

_PREFIX = "TALENTFLOW_TEAMS_"


class TeamsSettings(BaseSettings):
    """Each is an environment variable: `app_id` is TALENTFLOW_TEAMS_APP_ID. docs/teams.md describes them."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, hide_input_in_errors=True)

    app_id: UUID
    app_secret: SecretStr
    tenant_id: UUID
    openid_metadata_url: Private = "https://login.botframework.com/v1/.well-known/openidconfiguration"
    token_issuer: str = "https://api.botframework.com"
    login_url: Private = "https://login.microsoftonline.com"
    token_scope: str = "https://api.botframework.com/.default"
    file_origin: Annotated[Origin, AfterValidator(require_private)] | None = None


def load_teams_settings() -> TeamsSettings | None:
    """None when no Teams setting is given at all."""
    try:
        return TeamsSettings()
    except ValidationError as invalid:
        errors = invalid.errors()
    if all(error["type"] == "missing" and not error["input"] for error in errors):
        return None
    problems = (
        f"{_PREFIX}{str(error['loc'][0]).upper()}"
        + (" is not set." if error["type"] == "missing" else f": {error['msg'].removeprefix('Value error, ')}.")
        for error in errors
    )
    raise SetupError(f"Teams is only partly set up. {' '.join(problems)}")
