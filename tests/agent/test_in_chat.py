"""The agent behind the assistant."""

from uuid import uuid4

import pytest

from assistant.service import Assistant
from assistant.turn import Turn
from tests.agent.provider import call

SEVERAL_STEPS = "check how Tom Becker scored, then move him to Interview"


@pytest.fixture
def chat(provider, maya):
    assistant, conversation = Assistant(maya.company.runtime), uuid4()
    return lambda text: assistant.respond(maya.caller, Turn(text=text, conversation=conversation))


def test_a_yes_confirms_the_models_preview(provider, chat, company):
    provider.will(call("application_move", candidate="CAN-5002", stage="Interview"))
    assert chat(SEVERAL_STEPS).outcome == "needs_confirmation"
    assert '\\"called\\":\\"Tom Becker\\"' in provider.requests[0].text
    assert company.standing("CAN-5002") == "Screening"
    assert chat("yes").outcome == "done"
    assert company.standing("CAN-5002") == "Interview"


def test_answering_the_models_question_never_writes_at_once(provider, chat, company):
    provider.will(call("application_move", candidate="CAN-5004"))
    assert chat(SEVERAL_STEPS).outcome == "needs_input"
    chat("Interview")
    assert company.standing("CAN-5004") == "Screening"


def test_local_understanding_answers_when_the_model_fails(provider, chat, maya, helen):
    provider.will(500)
    fallen_back = chat(SEVERAL_STEPS)
    maya.do("action.undo")
    helen.do("ai.switch", state="off")
    local = Assistant(maya.company.runtime).respond(maya.caller, Turn(text=SEVERAL_STEPS))

    # The second explanation also lists the first move among its decisions.
    assert (fallen_back.intent, fallen_back.outcome) == (local.intent, local.outcome)
    assert fallen_back.text.partition("Decisions")[0] == local.text.partition("Decisions")[0]
    assert len(provider.requests) == 1
