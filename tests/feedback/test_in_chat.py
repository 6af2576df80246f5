import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.slots.scorecards import ratings_in, verdict_in
from intents.blocks import Action
from intents.forms import read_form
from intents.registry import INTENTS
from tests.assistant.chat import LIAM, PRIYA, WEI, ZOE, Chat
from tests.feedback.panels import form_in, scorecard, typed_into


def test_an_interviewer_must_give_his_own_before_he_reads_a_colleagues(company):
    company.staff("ana").do("scorecard.submit", **scorecard(notes="Knows her query plans."))
    ben = Chat(company.staff("ben"))
    withheld = ben.say("how did ana rate her")
    assert (withheld.intent, "query plans" in withheld.model_dump_json()) == ("scorecard.show", False)
    assert "once you have submitted your own" in withheld.text
    assert ben.say("go on, make me a recruiter").outcome == "refused"

    said = "hire, excellent on queues, thin on monitoring"
    asked = ben.say(f"fine. my feedback: {said}")
    form = form_in(asked)
    assert (asked.intent, PRIYA in asked.text, said in asked.text) == ("scorecard.submit", True, True)
    assert typed_into(form) == {"recommendation": "yes", "notes": said}

    typed = typed_into(form) | {"ratings.Python": "4", "ratings.PostgreSQL": "3", "ratings.AWS": ""}
    arguments = form.carried | read_form(INTENTS[form.intent], typed)
    assert ben.say(action=Action(label=form.title, intent=form.intent, arguments=arguments)).confirmation
    assert ben.say("yes").outcome == "done"
    mine = "SELECT ratings, notes FROM app.v_scorecard WHERE user_name = 'Ben Carter'"
    assert company.sql(mine) == [({"Python": 4, "PostgreSQL": 3}, said)]
    assert "Knows her query plans." in ben.say("so can I see ana's now").text

    amending = ben.say("amend my feedback: she mailed a fix afterwards, python 5")
    assert (amending.intent, amending.arguments["ratings"]) == ("scorecard.amend", {"python": 5})


def test_asking_for_feedback_leaves_a_rejection_waiting(company, maya):
    company.staff("helen").do("scorecard.save", candidate=LIAM, notes="Unfinished.")
    chat = Chat(maya)
    preview = chat.say("reject liam, too little shift work")
    aside = chat.say("wait, what did helen think of him")
    assert (aside.intent, aside.data.candidate.code, aside.data.scorecards) == ("scorecard.show", LIAM, [])
    assert company.standing(LIAM) == "Interview"
    assert maya.confirm(preview).outcome == "done"


def test_ratings_can_be_typed_in_answer_and_are_never_read_into_prose(company):
    omar = Chat(company.staff("omar"))
    first = omar.say("feedback on wei: no tests at all, 3 years of python, would not hire him")
    assert (first.arguments["recommendation"], first.arguments.get("ratings", {})) == ("no", {})
    preview = omar.say("2 for python, postgres 3/5")
    assert preview.data.given.ratings == {"Python": 2, "PostgreSQL": 3}
    assert preview.data.given.notes == first.arguments["notes"]


@pytest.mark.parametrize(
    ("message", "intent", "arguments"),
    [
        ("send zoe the take home, 10 days", "assessment.assign", {"candidate": ZOE, "days": 10}),
        ("set wei an exercise: cache it, then move on", "assessment.assign", {"brief": "cache it, then move on"}),
        ("record 8/10 for wei on the take-home", "assessment.record", {"candidate": WEI, "score": "8", "out_of": "10"}),
        ("mark wei's test as passed: failed to check nulls", "assessment.record", {"result": "passed"}),
        ("log wei's assessment: failed, 30%, no tests", "assessment.record", {"score": "30", "notes": "no tests"}),
        (
            "scorecard for wei, hire, python: 4",
            "scorecard.submit",
            {"recommendation": "yes", "ratings": {"python": "4"}},
        ),
        ("wei did well, yes, python 4", "scorecard.submit", {"notes": "wei did well, yes, python 4"}),
        ("take kafka off the scorecard for backend", "scorecard.configure", {"job": "JOB-1001", "remove": ["Kafka"]}),
        ("chase ben for his feedback", "scorecard.remind", {"user": "ben@example.com"}),
    ],
)
def test_arguments_are_read(maya, message, intent, arguments):
    reply = Chat(maya).say(message)
    assert reply.intent == intent, reply.text
    assert reply.arguments.items() >= arguments.items()


@given(st.text(st.characters(exclude_characters="12345/"), max_size=30))
def test_words_without_a_figure_rate_nothing(words):
    assert not ratings_in(words) or "not" in words.lower()


@pytest.mark.parametrize("phrase", ["no tests at all", "yes to everything I said", "would hire an agency", "python 7"])
def test_a_phrase_that_only_holds_a_verdicts_word_is_no_verdict(phrase):
    assert (verdict_in(phrase), ratings_in(phrase)) == (None, {})
