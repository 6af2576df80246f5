"""Wordings that look like another request until a word or two is weighed."""

import pytest

from assistant.service import Assistant
from tests.assistant.chat import Chat


@pytest.fixture(scope="module")
def sample(new_company):
    with new_company() as company:
        yield company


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
