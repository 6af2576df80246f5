from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.config.dto import bundled_vocabulary
from services.kernel.errors import Invalid
from services.search.cues import Known
from services.search.dto import Wanted
from services.search.plain import is_follow_up, read_query, read_request
from tests.assistant.chat import PRIYA, TOM, Chat

STAGES = ["Screening", "Interview"]
KNOWN = Known(bundled_vocabulary(), lambda: STAGES, lambda name: name.lower() in ("berlin", "london", "new york"))
BEFORE = Wanted(query="payments", skills=["Python", "SQL"], location="London", min_years=5)


def in_the_box(text):
    return read_query(Wanted(query=text), KNOWN).given()


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Python in Berlin with 5+ years", {"skills": ["Python"], "location": "Berlin", "min_years": 5}),
        (
            "k8s or docker, 3-5 yrs, new york",
            {"skills": ["Kubernetes or Docker"], "location": "New York", "min_years": 3, "max_years": 5},
        ),
        ("nurses near leeds with under three years", {"query": "nurses", "location": "Leeds", "max_years": 2}),
        ("anyone in Paris or Lyon with Figma", {"skills": ["Figma"], "location": "Paris or Lyon"}),
        ("who speaks german and knows python", {"skills": ["Python"], "languages": ["German"]}),
        ("french or dutch speaking, with a master's", {"languages": ["French or Dutch"], "education": "master"}),
        ("who worked at Fenwick Payments in london", {"employer": "Fenwick Payments", "location": "London"}),
        ('people tagged "on hold" in the Graduates pool', {"tags": ["on hold"], "pool": "Graduates"}),
        ("rejected candidates in screening", {"status": "rejected", "stage": "Screening"}),
        ("people who know Go but not in Berlin", {"query": "NOT Berlin", "skills": ["Go"]}),
        ("who doesn't speak german", {"query": "NOT german"}),
        ("someone with experience in Retail Banking ops", None),
        ('(aws OR gcp) "in London" in Berlin', {"query": '(aws OR gcp) "in London"', "location": "Berlin"}),
        ("find Ruby Chen", {"query": "Ruby Chen"}),
        ("is there anyone called Julia", {"query": "Julia"}),
    ],
)
def test_a_request_becomes_filters(text, wanted):
    assert in_the_box(text) == wanted if wanted else "location" not in in_the_box(text)


@pytest.mark.parametrize(
    "text",
    [
        "experience",
        "python",
        "user experience",
        "public speaking",
        "scrum master",
        "Will Mayer",
        "40 years old",
        "python in Berlin OR java in London",
        "2 years java OR 5 years python",
    ],
)
def test_keywords_stay_as_typed(text):
    assert in_the_box(text) == {"query": text}


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("only in Berlin", {"location": "Berlin"}),
        ("what about Berlin?", {"location": "Berlin"}),
        ("anywhere", {"location": None}),
        ("drop the years", {"min_years": None}),
        ("forget london and sql", {"location": None, "skills": ["Python"]}),
        ("drop payments", {"query": None}),
        ("remove the location, and add kafka", {"location": None, "skills": ["Python", "SQL", "Kafka"]}),
        ("make it under 3 years", {"min_years": None, "max_years": 2}),
        ("java instead", {"skills": ["Java"]}),
        ("which of them speak german?", {"languages": ["German"]}),
        ("without java", {"query": "payments NOT java"}),
        ("only fintech or insurtech", {"query": "payments (fintech OR insurtech)"}),
    ],
)
def test_a_follow_up_changes_only_what_it_names(text, change):
    assert is_follow_up(text, BEFORE, STAGES)
    assert read_request(text, BEFORE, KNOWN) == BEFORE.model_copy(update=change)


@pytest.mark.parametrize("text", ["drop Tom", "find java people", "and the inbox?", "now list my jobs", "remove it"])
def test_other_words_are_no_follow_up(text):
    assert not is_follow_up(text, BEFORE, STAGES)


PIECES = 'python go in berlin not or and who with 5+ years speaks german tagged at the pool ( ) " - , drop only §'


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text("ab1é王'.\\", max_size=4), min_size=1, max_size=9))
def test_any_words_are_read_or_refused(pieces):
    with suppress(Invalid):
        wanted = read_request(" ".join(pieces), BEFORE, KNOWN)
        assert Wanted.model_validate(wanted.given()).given() == wanted.given()


def test_a_search_is_narrowed_and_widened_in_chat(maya):
    chat = Chat(maya)
    first = chat.say("find python developers in London with 3+ years of experience")
    assert first.arguments == {"query": "developers", "skills": ["Python"], "location": "London", "min_years": 3}
    assert "Filters: Python · In London · 3+ years" in first.text
    assert PRIYA in first.text
    assert chat.say("only in Berlin").data.total == 0
    assert chat.say("drop the years and the location").arguments == {"query": "developers", "skills": ["Python"]}
    screened = chat.say("just those in screening")
    assert TOM in screened.text
    assert PRIYA not in screened.text
    assert PRIYA in chat.press(screened, "Remove: Stage").text
    assert (
        chat.say("only those who applied to JOB-1001").arguments.items()
        >= {"query": "developers", "job": "JOB-1001"}.items()
    )
    assert len(chat.say("just the top 1").data.hits) == 1
    assert chat.say("which of them know kafka?").arguments["skills"] == ["Python", "Kafka"]
    assert chat.say("drop Tom Becker").intent != "candidate.search"
    assert chat.say(f"anyone else like {PRIYA}?").intent == "candidate.similar"
