import pytest

from tests.assistant.chat import SARA_KHAN, SARA_NOVAK, THOMAS, TOM, Chat
from tests.duplicates.records import merge, pairs, show


@pytest.fixture(scope="module")
def unchanged(new_company):
    with new_company() as company:
        yield company.staff("helen")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("merge thomas becker and tom becker", {"candidate": TOM, "duplicate": THOMAS}),
        ("could you fold CAN-5002 into CAN-5011", {"candidate": THOMAS, "duplicate": TOM}),
        ("merge the beckers into one record", {"candidate": TOM, "duplicate": THOMAS}),
        ("merge tom and thomas, keep thomas", {"candidate": THOMAS, "duplicate": TOM}),
        (
            "merge tom with thomas and use thomas's name and cv, because he reapplied",
            {"candidate": TOM, "duplicate": THOMAS, "name_from": THOMAS, "cv_from": THOMAS, "reason": "he reapplied"},
        ),
        ("merge thomas into tom, same mobile", {"candidate": TOM, "duplicate": THOMAS, "reason": "same mobile"}),
    ],
)
def test_a_merge_is_read_in_peoples_own_words(unchanged, text, expected):
    reply = Chat(unchanged).say(text)
    assert (reply.intent, {name: value for name, value in reply.arguments.items() if value}) == (
        "duplicate.merge",
        expected,
    )


@pytest.mark.parametrize(
    "text", ["don't merge tom and thomas", "should we merge the beckers?", "jonas merged tom and thomas last week"]
)
def test_talk_of_a_merge_starts_none(unchanged, text):
    assert Chat(unchanged).say(text).outcome not in ("done", "needs_confirmation", "needs_input")


def test_reviewing_merging_with_a_change_of_mind_and_undoing(helen):
    chat = Chat(helen)
    assert THOMAS in chat.say("got any duplicates?").text
    assert chat.say("merge them").asks_for == "reason"
    assert chat.say("he told me on the phone").data.reason == "he told me on the phone"
    assert chat.say("yes but use thomas's name").outcome == "needs_confirmation"
    assert chat.say("yes").outcome == "done"
    assert (show(helen, THOMAS).candidate.code, show(helen, TOM).candidate.name) == (TOM, "Thomas Becker")
    assert chat.say("undo the merge because they are brothers").outcome == "needs_confirmation"
    assert chat.say("yes").outcome == "done"
    assert show(helen, TOM).candidate.name == "Tom Becker"


def test_the_old_name_and_code_mean_the_survivor(helen):
    merge(helen)
    for text in ("show thomas becker", "show becker", "show CAN-5011"):
        assert Chat(helen).say(text).data.candidate.code == TOM


def test_flagging_and_dismissing(helen, maya):
    for staff, text, expected in (
        (maya, "flag sara khan as a duplicate of sara novak", {(TOM, THOMAS), (SARA_KHAN, SARA_NOVAK)}),
        (helen, "the two saras are different people, dismiss it", {(TOM, THOMAS)}),
        (helen, "thomas becker isn't a duplicate", set()),
    ):
        chat = Chat(staff)
        reply = chat.say(text)
        assert (chat.say("yes") if reply.confirmation else reply).outcome == "done", reply.text
        assert set(pairs(helen)) == expected


def test_an_unknown_second_name_is_asked_about_rather_than_guessed(unchanged):
    reply = Chat(unchanged).say("merge tom becker with john nobody")
    assert (reply.outcome, "john nobody" in reply.text, THOMAS in reply.text) == ("needs_input", True, False)


def test_any_two_people_can_be_compared(unchanged):
    [pair] = Chat(unchanged).say("are the saras the same person?").data.pairs
    assert (pair.candidate.code, pair.duplicate.code, pair.state) == (SARA_KHAN, SARA_NOVAK, "not_flagged")


def test_keep_says_which_record_stays_and_undo_points_to_the_unmerge(helen):
    chat = Chat(helen)
    assert "May be the same person as Thomas Becker" in chat.say("reject tom becker").text
    assert "May be the same person as Thomas Becker" in chat.say("show tom becker").text
    chat.say("merge him with thomas because he applied twice")
    for text, kept in (("the other way round", THOMAS), ("keep tom", TOM), ("keep thomas", THOMAS)):
        assert chat.say(text).data.candidate.code == kept, text
    assert chat.say("yes").outcome == "done"
    assert "undo the merge" in chat.say("undo").text
