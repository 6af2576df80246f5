"""The app package that an administrator uploads to Teams."""

import io
import json
import zipfile
from datetime import UTC, datetime
from urllib.parse import urlsplit
from uuid import UUID

from PIL import Image, ImageDraw

from services.kernel.orm import Json

_ACCENT = "#4F46E5"
# The logo's three strokes on its grid of 24, each as its height and its two ends.
_STROKES = ((7.5, 6.5, 17.5), (12, 8.75, 15.25), (16.5, 11, 13))
_HALF_STROKE = 1.1
_DRAWN_AT = 768

# Picking one types its title, so each must be a sentence that the assistant understands.
PERSONAL_COMMANDS = {
    "Help": "What you can ask, with examples",
    "List open jobs": "The jobs that are being hired for",
    "Show my applicants": "The people who have applied to your jobs",
    "Show the pipeline for all jobs": "How many people are in each stage",
    "What is waiting for my approval?": "Jobs that need your decision",
    "Show the inbox": "CVs that need a look",
    "Show my notifications": "What has happened on your jobs",
    "Show my notification settings": "What you hear about, quiet hours and the daily digest",
}
GROUP_COMMANDS = {title: PERSONAL_COMMANDS[title] for title in ("Show the pipeline for all jobs", "List open jobs")}


def build_package(app_id: UUID, base_url: str, company: str, privacy_url: str | None, terms_url: str | None) -> bytes:
    developer = {
        "name": company[:32],
        "websiteUrl": base_url,
        "privacyUrl": privacy_url or base_url,
        "termsOfUseUrl": terms_url or base_url,
    }
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(_manifest(str(app_id), developer), indent=2))
        # Teams masks the colour icon to its middle, and wants the outline white and without padding.
        archive.writestr("color.png", _icon(192, _ACCENT, margin=0))
        archive.writestr("outline.png", _icon(32, "#FFFFFF00", margin=-5))
    return package.getvalue()


def _manifest(app_id: str, developer: dict[str, str]) -> Json:
    now = datetime.now(UTC)
    return {
        "$schema": "https://developer.microsoft.com/json-schemas/teams/v1.23/MicrosoftTeams.schema.json",
        "manifestVersion": "1.23",
        # Teams takes an update only if its version is higher.
        "version": f"{now.year}.{now.month * 100 + now.day}.{now.hour * 100 + now.minute}",
        "id": app_id,
        "name": {"short": "TalentFlow", "full": "TalentFlow hiring assistant"},
        "description": {
            "short": "Ask about your jobs and candidates",
            "full": "Drop in CVs, see who fits a job and why, approve jobs and confirm your decisions.",
        },
        "developer": developer,
        "icons": {"color": "color.png", "outline": "outline.png"},
        "accentColor": _ACCENT,
        "bots": [
            {
                "botId": app_id,
                "scopes": ["personal", "team", "groupChat"],
                "supportsFiles": True,
                "commandLists": [
                    _commands(PERSONAL_COMMANDS, "personal"),
                    _commands(GROUP_COMMANDS, "team", "groupChat"),
                ],
            }
        ],
        "defaultInstallScope": "personal",
        "validDomains": [urlsplit(developer["websiteUrl"]).hostname],
    }


def _commands(commands: dict[str, str], *scopes: str) -> Json:
    return {"scopes": scopes, "commands": [{"title": title, "description": what} for title, what in commands.items()]}


def _icon(size: int, background: str, margin: float) -> bytes:
    image, scale = Image.new("RGBA", (_DRAWN_AT, _DRAWN_AT), background), _DRAWN_AT / (24 + 2 * margin)
    for y, left, right in _STROKES:
        box = (left - _HALF_STROKE, y - _HALF_STROKE, right + _HALF_STROKE, y + _HALF_STROKE)
        ImageDraw.Draw(image).rounded_rectangle(
            [(edge + margin) * scale for edge in box], _HALF_STROKE * scale, "white"
        )
    png = io.BytesIO()
    image.resize((size, size), Image.Resampling.BOX).save(png, "PNG")
    return png.getvalue()
