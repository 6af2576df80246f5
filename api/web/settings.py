"""Administration. Each page is some intents' answers, with a form for every administrator's intent on its subjects."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from starlette.responses import RedirectResponse

from api.web.visit import SignedIn
from intents.blocks import Choice
from intents.catalogue.administration import SETTINGS_PAGE
from intents.registry import INTENTS, Intent, Read
from services.kernel.errors import NotFound
from services.kernel.permissions import Permission

router = APIRouter()


@dataclass(frozen=True)
class Area:
    title: str
    subjects: str
    """Intents, or the part of their names before the dot."""
    answers: dict[str, dict[str, str]]

    def covers(self, intent: Intent[Any]) -> bool:
        return not {intent.name, intent.name.partition(".")[0]}.isdisjoint(self.subjects.split())


AREAS = {
    "users": Area("Users", "user", {"settings.show": {"section": "users"}}),
    "vocabularies": Area("Vocabularies", "vocabulary", {"settings.show": {"section": "vocabularies"}}),
    "templates": Area(
        "Templates", "template letter", {"template.list": {}, "letter.show": {}, "assessment.templates": {}}
    ),
    "approvals": Area("Approvals", "approval", {"settings.show": {"section": "approval_chains"}}),
    "pipelines": Area("Pipelines", "pipeline", {"pipeline.stages": {}}),
    "agenda": Area("Agenda", "agenda", {"agenda.settings": {}}),
    "rates": Area("Exchange rates", "rate", {"rate.list": {}}),
    "scoring": Area("Scoring", "scoring score search", {"scoring.show": {}}),
    "branding": Area("Branding", "branding", {"settings.show": {"section": "branding"}}),
    "channels": Area("Channels", "channel", {"channel.status": {}}),
    "ai": Area("AI", "ai assistant", {"settings.show": {"section": "ai"}}),
}


def administrators_intents() -> list[Intent[Any]]:
    theirs = (Permission.MANAGE_SETTINGS, Permission.MANAGE_USERS)
    return [each for each in INTENTS.values() if each.permission in theirs and each.name != "settings.show"]


@router.get(SETTINGS_PAGE)
def first_area(visit: SignedIn) -> Response:
    visit.caller.actor.require(Permission.MANAGE_SETTINGS)
    return RedirectResponse(f"{SETTINGS_PAGE}/{next(iter(AREAS))}", 303)


@router.get(SETTINGS_PAGE + "/{name}")
def area(visit: SignedIn, name: str) -> Response:
    visit.caller.actor.require(Permission.MANAGE_SETTINGS)
    if name not in AREAS:
        raise NotFound("There are no such settings.")
    replies = [visit.ask(intent, **arguments) for intent, arguments in AREAS[name].answers.items()]
    own = [
        each for each in administrators_intents() if AREAS[name].covers(each) and each.name not in AREAS[name].answers
    ]
    return visit.page(
        "settings",
        areas=AREAS,
        chosen=name,
        answers=[[block for block in reply.blocks if not isinstance(block, Choice)] for reply in replies],
        changes=[each for each in own if not isinstance(each, Read)],
        reads=[each for each in own if isinstance(each, Read)],
    )
