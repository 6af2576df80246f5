import io
import json
import zipfile

import pytest
from jsonschema import Draft4Validator
from PIL import Image
from typer.testing import CliRunner

from assistant.service import Assistant
from channels.teams.package import PERSONAL_COMMANDS
from cli.main import app
from tests.teams.microsoft import APP_ID, TENANT
from tests.teams.soundness import SCHEMAS


@pytest.fixture
def build(tmp_path):
    def run(*options, **changes):
        settings = {"HOME": str(tmp_path), "BASE_URL": "https://hiring.example.com:8443", "TEAMS_APP_ID": APP_ID}
        settings |= {"TEAMS_APP_SECRET": "hush", "TEAMS_TENANT_ID": TENANT} | changes
        environment = {f"TALENTFLOW_{name}": value for name, value in settings.items()}
        return CliRunner().invoke(app, ["teams-package", str(tmp_path / "app.zip"), *options], env=environment)

    return run


def test_the_package_holds_a_valid_manifest_and_its_icons(build, tmp_path):
    assert build("--company", "A company with a very long name indeed, Limited").exit_code == 0
    package = zipfile.ZipFile(tmp_path / "app.zip")
    manifest = json.loads(package.read("manifest.json"))
    Draft4Validator(json.loads((SCHEMAS / "teams-manifest-1.23.json").read_text())).validate(manifest)
    assert (manifest["bots"][0]["botId"], manifest["validDomains"]) == (APP_ID, ["hiring.example.com"])
    assert "hush" not in json.dumps(manifest)
    color, outline = (Image.open(io.BytesIO(package.read(manifest["icons"][name]))) for name in ("color", "outline"))
    assert (color.size, outline.size) == ((192, 192), (32, 32))
    assert {pixel[:3] for _, pixel in outline.getcolors() if pixel[3]} == {(255, 255, 255)}
    assert outline.getchannel("A").getextrema() == (0, 255)


def test_an_address_that_teams_would_refuse_is_named(build):
    assert "TALENTFLOW_BASE_URL must be an https" in str(build(BASE_URL="http://hiring.example.com").exception)


def test_each_listed_command_is_answered(company, helen):
    readings = [Assistant(company.runtime).understand(helen.caller, title) for title in PERSONAL_COMMANDS]
    assert [(each.intent, each.would) for each in readings] == [
        (intent, "answer")
        for intent in (
            *("help.show", "job.list", "application.list", "pipeline.show"),
            *("approval.list", "intake.list", "notification.list", "notification.settings"),
        )
    ]
