"""For `doctor`: whether the settings are whole, and whether Microsoft accepts them."""

import asyncio
import re

import httpx

from channels.teams.login import BotToken, SigningKeys
from channels.teams.settings import TeamsSettings, load_teams_settings
from db.errors import SetupError

_ADVICE = {
    "7000215": "TALENTFLOW_TEAMS_APP_SECRET is wrong. It must be the secret's value, not its id.",
    "7000222": "TALENTFLOW_TEAMS_APP_SECRET has expired. Create a new client secret.",
    "700016": "TALENTFLOW_TEAMS_APP_ID names no app in the tenant TALENTFLOW_TEAMS_TENANT_ID.",
    "90002": "TALENTFLOW_TEAMS_TENANT_ID names no tenant.",
    "7000229": "The app has no service principal in the tenant. Create one on its page under App registrations.",
    "7000112": "The app is disabled in Entra. Enable it for sign-in under Enterprise applications.",
    "53003": "A Conditional Access policy blocks the app's sign-in.",
}


def diagnose(base_url: str) -> tuple[bool, str]:
    try:
        settings = load_teams_settings()
    except SetupError as error:
        return False, str(error)
    if settings is None:
        return True, "not set up, so /api/messages answers 401"
    faults = asyncio.run(_faults(settings))
    if not base_url.startswith("https:") and settings.login_url.startswith("https:"):
        faults.append("TALENTFLOW_BASE_URL must be the public https address, or no link in a card will work.")
    well = (
        f"bot {settings.app_id} signs in to tenant {settings.tenant_id}. Its endpoint must be {base_url}/api/messages"
    )
    return not faults, " ".join(faults) or well


async def _faults(settings: TeamsSettings) -> list[str]:
    faults = []
    async with httpx.AsyncClient() as http:
        if not await SigningKeys(http, settings.openid_metadata_url).refresh():
            faults.append(
                f"No keys for Teams at TALENTFLOW_TEAMS_OPENID_METADATA_URL ({settings.openid_metadata_url})."
            )
        try:
            await BotToken(http, settings).get()
        except PermissionError as refusal:
            code = re.search(r"AADSTS(\d+)", str(refusal))
            faults.append(_ADVICE.get(code[1] if code else "", str(refusal)))
        except (httpx.HTTPError, ValueError, KeyError) as error:
            faults.append(f"No token from TALENTFLOW_TEAMS_LOGIN_URL ({settings.login_url}): {type(error).__name__}.")
    return faults
