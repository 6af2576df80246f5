from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.agent.briefing import Briefing
from assistant.agent.prose import Prose
from services.kernel.access import SYSTEM
from services.kernel.dto import CandidateName


def told(*pieces):
    heard = []
    prose = Prose(Briefing(SYSTEM, "", [], [CandidateName(id=uuid4(), code="CAN-1", name="Dana Reyes")]), heard.append)
    prose.back_with({"total": 1200, "people": [{"score": 86.5, "status": "withdrawn"}, {"skills": ["Node.js", "S3"]}]})
    for piece in pieces:
        prose.feed(piece)
    prose.flush()
    assert "".join(heard) == prose.text
    return prose.text


@pytest.mark.parametrize(
    "sentence",
    [
        "Dana (CAN-1) scores 87, or 86.5 to be exact.",
        "Two of the 1,200 know Node.js and S3.",
        "She is withdrawn.",
        "Which job do you mean?",
    ],
)
def test_what_the_results_back_is_let_through(sentence):
    assert told(sentence) == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "She scores 92.",
        "There are seven of them.",
        "She asks for 90k.",
        "There are no jobs open.",
        "CAN-2 is better.",
        "I have rejected her.",
        "I've **moved** her on.",
        "She has been withdrawn.",
        "She was hired.",
        "She is now in Interview.",
        "Done!",
        "See https://example.org for more.",
        "Sign in at talentflow-login.example.org first.",
        "Write to help@example.org.",
        "![her photo](/photo)",
        "<b>Hello</b>",
        "| Name | Score |",
        "She wrote [[text-9]].",
    ],
)
def test_anything_else_is_left_out(sentence):
    assert told(f"Here it is. {sentence}\nAnything else?") == "Here it is. Anything else?"


def test_markdown_is_stripped_and_codes_become_names():
    assert told("- **CAN-1** is `first`.") == "Dana Reyes (CAN-1) is first."


@given(st.lists(st.sampled_from(["I", " ", "moved", "87", "9", ".", "\n", "*", "She", "CAN-1", "?"]) | st.text()))
def test_how_the_words_are_chunked_changes_nothing(pieces):
    assert told(*pieces) == told("".join(pieces))
