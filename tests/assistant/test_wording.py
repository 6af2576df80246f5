"""Wordings that look like another request until a word or two is weighed."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.service import Assistant
from assistant.words.times import read_when
from tests.assistant.chat import PRIYA, WEI, Chat


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("post Product Designer to the careers site", "posting.publish"),
        ("repost Product Designer", "posting.publish"),
        ("recind Aiko's offer", "offer.rescind"),
        ("send Aiko the offer letter", "offer.issue"),
        ("email Aiko her offer letter", "offer.issue"),
        ("email Liam the take-home assignment", "assessment.assign"),
        ("email Zoë a booking link, we keep missing each other", "interview.invite"),
        ("ask Wei to book a slot that suits him", "interview.invite"),
        ("ask Wei to send his portfolio", "message.send"),
        ("ask Wei to renew his consent", "consent.renew"),
        ("task: chase the agency's invoice", "task.create"),
        ("task-4 finished", "task.complete"),
        ("delete my saved search Leeds analysts, I don't use it", "pool.remove"),
        ("Hello, my jobs. Many thanks!", "job.list"),
        ("Good morning! Inbox", "intake.list"),
        ("hello", "help.show"),
    ],
)
def test_it_is_read_as(sample, text, intent):
    assert Assistant(sample.runtime).understand(sample.staff("maya").caller, text).intent == intent


def test_a_mail_says_a_sentence_and_never_the_name_of_a_thing(sample):
    said = Chat(sample.staff("maya")).say("email Priya the office is closed on Monday")
    assert "The office is closed on Monday." in said.arguments["text"]
    assert Chat(sample.staff("maya")).say("email Priya the directions to the office").asks_for == "text"


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("Priya asked for 100k, offer her 92k", {"base": "92k"}),
        ("Wei is on 80k now, so let's offer him 90k", {"base": "90k"}),
        ("reject Wei Chen for no Go and Tom Becker for being junior", {"candidate": WEI, "reason": "no Go"}),
        ("book Priya with Ana next Friday 10am, don't email her, I've told her", {"panel": ["ana@example.com"]}),
        ("how many open jobs does Jonas have?", {"status": "open", "matching": "Jonas"}),
    ],
)
def test_it_takes_the_part_that_was_meant(sample, text, arguments):
    assert Chat(sample.staff("maya")).say(text).arguments.items() >= arguments.items()


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("offer Tom Becker 80k or 85k", "base"),
        ("Wei agreed to stay on file but doesn't want marketing emails", "wish"),
        ("email Priya to say we are late. Also move Wei to Interview", "text"),
        ("email Priya and ask if she's free on Thursday afternoon", "text"),
        ("remind me every Friday at 3 to update the managers", "due"),
        ("remind me the day before Wei's interview to send him the pack", "due"),
    ],
)
def test_what_cannot_be_settled_is_asked(sample, text, field):
    asked = Chat(sample.staff("maya")).say(text)
    assert (asked.asks_for, "After this" in asked.text) == (field, False)


def test_a_wish_for_no_mail_that_cannot_be_met_is_owned_up_to(sample):
    said = Chat(sample.staff("maya")).say("book Priya with Ana next Friday 10am, don't email her")
    assert said.confirmation
    assert "I made no use of “don't email her”" in said.text


def test_a_mail_leaves_by_their_clock_and_takes_another_subject(sample):
    chat = Chat(sample.staff("maya"))
    due = chat.say("email Sara Novak next Tuesday at 9am her time: Are you still interested?").data.due_at
    assert due.astimezone(ZoneInfo("America/New_York")).hour == 9
    [letter] = chat.say("change the subject to Your plans").data.letters
    assert letter.subject == "Your plans"


def test_two_periods_get_a_report_each_and_namesakes_are_named(sample):
    helen = sample.staff("helen")
    text = Chat(helen).say("how many applications in March 2025 vs April 2025?").text
    assert "March 2025" in text
    assert "April 2025" in text
    twin = helen.do("job.draft", copy_of="JOB-1001").data.job.code
    assert helen.do("report.kpis", job="JOB-1001").data.covers.namesakes == [twin]


def test_only_one_colleagues_interviews_are_cancelled(company, maya):
    chat = Chat(maya)
    for text in ("book Priya with Ana next Friday at 11", "yes", "book Wei with Omar next Friday at 10", "yes"):
        chat.say(text)
    assert maya.do("interview.list").data.total == 2
    chat.say("cancel all of Omar's interviews next Friday")
    chat.say("yes")
    assert [each.candidate.code for each in maya.do("interview.list").data.interviews] == [PRIYA]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("a week on friday", date(2027, 1, 15)),
        ("a week on monday", date(2027, 1, 11)),
        ("two weeks from tomorrow", date(2027, 1, 19)),
        ("the first monday of february", date(2027, 2, 1)),
        ("last friday in april", date(2027, 4, 30)),
    ],
)
def test_a_counted_day(words, day):
    assert read_when(f"{words} at 11", datetime(2027, 1, 4, 9, tzinfo=UTC)).day == day


def test_a_button_for_no_intent_is_refused(sample):
    assert Chat(sample.staff("maya")).say(action={"label": "Go", "intent": "job.vanish"}).outcome == "refused"
