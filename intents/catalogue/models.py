from collections.abc import Iterator
from uuid import UUID

from intents.blocks import Action, action
from intents.registry import Confirm, Drawn, Write
from intents.wording import Viewer, counted, note
from services.ai_orchestration.dto import Switch
from services.ai_orchestration.service import mark_answer, pin_answer, restore_verdict, switch_capability
from services.identity.service import revoke_agent_tokens


def verdicts_on(run: UUID) -> Iterator[Action]:
    yield action("That is right", "ai.feedback", run=str(run), verdict="right")
    yield action("That is wrong", "ai.feedback", run=str(run), verdict="wrong")


def _switch(switch: Switch, viewer: Viewer) -> Drawn:
    yield note("Everything that needs no language model keeps working.") if switch.state == "off" else None


Write(
    "ai.feedback",
    mark_answer,
    prepare=pin_answer,
    undo=restore_verdict,
    title="Mark an answer right or wrong",
    example="that answer was wrong",
    ask=lambda marked: f"Mark that answer as {marked.verdict}?",
    done=lambda marked: f"Thank you. That answer is marked {marked.verdict}.",
)
Confirm(
    "ai.switch",
    switch_capability,
    title="Turn the language model on or off",
    example="turn the language model off",
    ask=lambda switch: f"Turn {switch.capability.lower()} {switch.state} for the whole company?",
    done=lambda switch: f"{switch.capability} is {switch.state}.",
    show=_switch,
)
Confirm(
    "token.revoke",
    revoke_agent_tokens,
    title="Revoke your agent tokens",
    example="revoke my agent tokens",
    ask=lambda ended: f"Revoke your {counted(ended.count, 'agent token')}? Every agent of yours loses its access.",
    done=lambda ended: f"Revoked your {counted(ended.count, 'agent token')}.",
)
