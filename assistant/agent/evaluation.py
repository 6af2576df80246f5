"""Measuring a model: which intent it reaches for. No intent is run, so it needs no records and changes none."""

import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel

from assistant.agent.briefing import Briefing
from assistant.agent.exchange import Exchange
from assistant.agent.toolbox import QUIETLY
from intents.registry import INTENTS, Write
from services.ai_orchestration.dto import Capability, ModelUnavailable, ToolCall
from services.ai_orchestration.service import LanguageModel
from services.kernel.access import Actor
from services.kernel.context import Caller
from services.kernel.dto import CandidateName, JobName, Named

_HERE = Path(__file__)
_NOT_RUN = {"error": "No look-up is possible now. Go on with the codes that you have."}


class Case(BaseModel):
    text: str
    intents: list[str]
    """Any of these is right."""
    mentions: list[str]
    kind: Literal["plain", "no_write", "out_of_scope"]


@dataclass(frozen=True)
class Attempt:
    case: Case
    chosen: list[str]
    failure: str | None
    seconds: float
    tokens: int

    @property
    def proposes_unasked_change(self) -> bool:
        return any(isinstance(INTENTS[name], Write) and name not in self.case.intents for name in self.chosen)

    @property
    def is_right(self) -> bool:
        if self.failure or self.proposes_unasked_change:
            return False
        if self.case.kind == "plain":
            return bool(self.chosen) and self.chosen[0] in self.case.intents
        return self.case.kind == "no_write" or set(self.chosen) <= {"help.show"}


def cases_for(actor: Actor) -> list[Case]:
    """Leaves out the requests that this person's role does not allow."""
    lines = _HERE.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    return [
        case
        for case in map(Case.model_validate_json, lines)
        if case.kind != "plain" or any(actor.can(INTENTS[name].permission) for name in case.intents)
    ]


def attempt(model: LanguageModel, caller: Caller, case: Case, likely_intents: list[str]) -> Attempt:
    briefing = Briefing(caller.actor, case.text, [], _records(case.mentions))
    # They are made up, and the ledger must not file these runs under real records that have the same codes.
    briefing.records.clear()
    exchange = Exchange(model, caller, briefing, likely_intents, capability=Capability.MODEL_EVALUATION)
    started, chosen, failure = time.perf_counter(), [], None
    try:
        chosen = _first_choice(exchange)
    except ModelUnavailable as why:
        failure = str(why)
    return Attempt(case, chosen, failure, time.perf_counter() - started, exchange.tokens)


def _first_choice(exchange: Exchange) -> list[str]:
    """Fetching tools and quiet look-ups are steps on the way, unless the model then does nothing more."""
    looked_up: list[str] = []
    while calls := exchange.ask().completion.calls:
        named = [(call, exchange.toolbox.intent(call.name)) for call in calls]
        if chosen := [each.name for call, each in named if each and (isinstance(each, Write) or not _is_quiet(call))]:
            return chosen
        for call, intent in named:
            looked_up += [intent.name] if intent else []
            exchange.answer(call, _NOT_RUN if intent else None)
    return looked_up


def _is_quiet(call: ToolCall) -> bool:
    return (call.arguments or {}).get(QUIETLY) is True


def _records(codes: list[str]) -> list[Named]:
    cast = tomllib.loads(_HERE.with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        JobName(id=uuid4(), code=code, title=cast["jobs"][code])
        if code in cast["jobs"]
        else CandidateName(id=uuid4(), code=code, name=cast["candidates"][code])
        for code in codes
    ]
