"""`talentflow teams-package`."""

from pathlib import Path

from channels.teams.package import build_package
from channels.teams.settings import load_teams_settings
from cli.installation import load_settings
from db.errors import SetupError


def write_package(path: Path, company: str, privacy_url: str | None, terms_url: str | None) -> None:
    base_url, teams = load_settings().base_url, load_teams_settings()
    if teams is None:
        raise SetupError("Set TALENTFLOW_TEAMS_APP_ID, _APP_SECRET and _TENANT_ID first. docs/teams.md says how.")
    for name, url in {"TALENTFLOW_BASE_URL": base_url, "--privacy-url": privacy_url, "--terms-url": terms_url}.items():
        if url is not None and not url.startswith("https://"):
            raise SetupError(f"{name} must be an https address, as Teams takes no other. It is {url!r}.")
    try:
        path.write_bytes(build_package(teams.app_id, base_url, company, privacy_url, terms_url))
    except OSError as error:
        raise SetupError(f"Could not write {path}: {error.strerror}.") from error
    print(f"Wrote {path}. Upload it in the Teams admin center, under Teams apps, Manage apps.")
    print(f"The bot's messaging endpoint must be {base_url}/api/messages")
