"""Messages that give the old value beside the new one, or a circumstance beside either."""

from datetime import UTC, datetime

import pytest

from tests.assistant.chat import DIEGO, Chat

YEAR = datetime.now(UTC).year + 1


@pytest.fixture
def chat(sample):
    return Chat(sample.staff("maya"))


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("update Wei's location to Porto from Lisbon", "location", "Porto"),
        ("set Wei's location to Dubai since he moved", "location", "Dubai"),
        ("change Tom Becker's name to Tom Bekker as per his passport", "name", "Tom Bekker"),
        ("tag Diego as senior, not junior", "tags", ["senior"]),
        ("tag Diego as not interested", "tags", ["not interested"]),
        ("draft a Nurse job in York starting in March, must have triage", "location", "York"),
        ("remind me to ask Wei if he can start on 1 March", "title", "Ask Wei if he can start on 1 March"),
        ("record a fail for Zoë's take-home, 45 against a pass mark of 60", "result", "failed"),
        ("Zoë scored 30 out of 80 on the take-home, pass mark was 60", "result", None),
    ],
)
def test_the_value_is_taken_alone(chat, text, name, value):
    assert chat.say(text).arguments.get(name) == value


def test_an_offers_start_and_allowance_leave_its_deadline_and_period_alone(chat):
    chat.say("offer Priya 95k")
    moved = chat.say(f"change the start date from 1 March {YEAR} to 15 March {YEAR}").arguments
    assert (moved["start_date"], "expires_on" in moved) == (f"{YEAR}-03-15", False)
    added = chat.say("add a car allowance of 400 a month to Priya's offer").arguments
    assert (added["add_other"], added.keys() & {"expires_on", "period"}) == (["Car allowance: 400 a month"], set())


def test_a_task_moves_to_the_second_day(chat):
    code = chat.say("remind me next Wednesday to order lunch").data.task.code
    assert chat.say(f"move {code} from next Wednesday to next Friday").data.task.due_at.weekday() == 4


def test_a_jobs_requirements_keep_their_years_and_their_priority(chat):
    text = "draft a Tester job in Leeds, 50-60k GBP, must have AWS with 3 years and Java with 2 years, no degree needed"
    needs = [(each["term"], each["years"], each["must_have"]) for each in chat.say(text).arguments["requirements"]]
    assert needs == [("AWS", "3", True), ("Java", "2", True)]
    assert "GBP 50,000 to 65,000" in chat.say("raise the max salary from 60k to 65k").text
    assert "Kotlin · Must have" in chat.say("replace Java with Kotlin").text


def test_two_days_off_do_not_take_the_day_between(chat):
    assert chat.say("block Monday and Wednesday next week").asks_for == "away_from"


def test_someone_moved_between_pools_leaves_the_first(chat, sample):
    maya = sample.staff("maya")
    maya.do("pool.add", candidate=DIEGO, pool="Alumni")
    reply = chat.say("move Diego from the Alumni pool to the Finalists pool")
    while reply.confirmation:
        reply = chat.say("yes")
    assert [len(maya.do("pool.show", pool=name).data.members) for name in ("Alumni", "Finalists")] == [0, 1]


def test_a_list_is_never_the_opposite_of_what_was_asked(chat):
    jobs = chat.say("list open jobs not in London")
    assert ("matching" in jobs.arguments, "I made no use of “not in London”" in jobs.text) == (False, True)
