import json

import pytest

from tests.agent.provider import call
from tests.company import cv_text

QUESTION = "Has she run a migration?"


@pytest.fixture
def dana(maya):
    did = "Never moved a live database to Zanzibar.\n- Mother of two."
    [item] = maya.upload(cv_text(did=did))
    return item.candidate.code


def test_a_models_picks_are_checked_widened_and_logged(dana, provider, company, maya):
    provider.will(json.dumps({"passages": ["moved a live  database", "She is the best.", "Mother of two."]}))
    found = maya.do("candidate.ask", candidate=dana, question=QUESTION).data
    assert [quote.text for quote in found.quotes] == ["Never moved a live database to Zanzibar."]
    assert not provider.requests[0].tools
    assert company.sql("SELECT status, subjects FROM ai.run WHERE capability_key = 'cv_question'") == [
        ("succeeded", [dana])
    ]


def test_a_model_that_fails_or_is_switched_off_leaves_the_answer_to_the_rules(dana, provider, maya, helen):
    provider.will("Certainly!")
    assert "Zanzibar" in maya.do("candidate.ask", candidate=dana, question="Has she moved a live database?").text
    helen.do("ai.switch", capability="text_reading", state="off")
    maya.do("candidate.ask", candidate=dana, question=QUESTION)
    assert len(provider.requests) == 1


def test_the_model_with_tools_never_sees_the_answers_words(dana, provider, say, maya):
    provider.will(
        call("candidate_ask", candidate=dana, question="Where does she work?"),
        call("candidate_compare", candidates=[dana, "CAN-5001"], job="JOB-1001"),
        call("pool_rematch", job="JOB-1001"),
        "There you are.",
    )
    assert "Alder Systems" in say(maya).text
    assert len(provider.requests) == 4
    for words in ("Alder", "Reyes", "Bristol", "Zanzibar", "Fenwick"):
        assert words not in provider.requests[-1].text
