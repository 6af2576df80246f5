from datetime import date

import pytest

from tests.assistant.chat import Chat
from tests.offers.steps import AIKO, FATIMA, PRIYA, issued, notices, state


def labels(reply):
    rows = (row.action for block in reply.blocks for row in getattr(block, "rows", ()) if row.action)
    return [each.label for each in (*rows, *(each for block in reply.blocks for each in getattr(block, "options", ())))]


def test_a_counter_offer_is_revised_approved_again_and_only_then_sent(company, maya, grace):
    issued(company)
    recruiter, approver = Chat(maya), Chat(grace)

    heard = recruiter.say("priya rang, she is asking for 105")
    assert (heard.intent, state(company)) == ("offer.show", ("issued", 1, "issued"))
    assert "GBP 95,000" in heard.text
    assert "GBP 5,000 (5%) above the yearly band" in heard.text
    assert labels(heard) == ["Note that they ask", "Revise to GBP 105,000"]

    revised = recruiter.say("go up to 100 and a 5k signing bonus")
    assert (revised.outcome, state(company)) == ("done", ("issued", 2, "draft")), revised.text
    assert "GBP 95,000 a year → GBP 100,000 a year" in revised.text
    assert "none → GBP 5,000" in revised.text
    assert "needs approval again" in revised.text

    assert (recruiter.say("send it over to her").outcome, state(company)[2]) == ("refused", "draft")
    assert "It is with Grace Lindqvist" in recruiter.say("ok, do that").text
    own = recruiter.say("approve it please")
    assert (own.intent, own.status, labels(own)) == ("offer.approve", 403, ["Remind them"])

    preview = approver.say("sign off priya's offer")
    assert "version 2" in preview.text
    assert "→" in preview.text
    assert "top of the yearly band" in preview.text
    assert "Maya Okafor has been told" in approver.say("yes").text
    assert state(company) == ("issued", 2, "approved")
    assert "ready to issue" in notices(maya)[0]

    preview = recruiter.say("ok now send it")
    assert preview.intent == "offer.issue"
    assert state(company) == ("issued", 2, "approved")
    assert all(words in preview.text for words in ("Dear Priya Raman", "To: priya", "Answer due", "Version 1 can"))
    assert (recruiter.say("yes").outcome, state(company)) == ("done", ("issued", 2, "issued"))
    assert not any("ready to issue" in notice for notice in notices(maya))
    assert "Only version 2" in maya.ask("offer.respond", **PRIYA, answer="accepted", version=1).text


def test_a_hire_and_its_wrap_up_are_separate_confirmed_steps(company):
    jonas = company.staff("jonas")
    jonas.do("application.create", candidate="CAN-5010", job="JOB-1006")
    jonas.do("application.create", candidate="CAN-5008", job="JOB-1006")
    issued(company, AIKO, base=75_000)
    jonas.do("pool.add", candidate="CAN-5007", pool="silver medalists")
    chat = Chat(jonas)

    preview = chat.say("aiko has signed!! she starts 1 march")
    assert (preview.intent, preview.data.state) == ("offer.respond", "accepted"), preview.text
    assert preview.data.start_date.timetuple()[1:3] == (3, 1)
    assert preview.data.answer.note is None
    preview = chat.say("yes, and mark her as hired")
    assert (preview.intent, state(company, AIKO)[0], company.standing("CAN-5012")) == (
        "application.hire",
        "accepted",
        "Offer",
    )
    assert "3 other applicants are still active" in preview.text
    assert labels(chat.say("yes"))[:2] == ["Tell the rest", "Close the job"]

    preview = chat.say("tell the others it's filled, but not fatima, i'll call her")
    assert {each.application.candidate.code for each in preview.data.changes} == {"CAN-5010", "CAN-5008"}, preview.text
    assert preview.data.reason == "Role filled"
    assert "It has now been filled" in preview.text
    chat.say("ok")
    assert company.standing(FATIMA["candidate"]) == "Interview"

    preview = chat.say("talked to her. reject, no email, and add to the silver medalists pool")
    assert jonas.do("candidate.show", candidate=FATIMA["candidate"]).data.pools == ["silver medalists"], preview.text
    assert (preview.outcome, preview.intent) == ("needs_confirmation", "application.reject"), preview.text
    assert (preview.data.mailing, preview.data.reason) == (None, "Role filled")
    preview = chat.say("yes, then close the req")
    assert company.standing(FATIMA["candidate"]) == "rejected"
    assert (preview.intent, preview.outcome) == ("job.close", "needs_confirmation"), preview.text
    assert jonas.do("job.show", job="JOB-1006").data.status == "open"
    assert "filled" in chat.say("yes").text
    assert jonas.do("job.show", job="JOB-1006").data.closed_as == "filled"
    assert jonas.do("pool.show", pool="silver medalists").data.total == 2


def test_an_offer_is_drafted_and_submitted_in_one_message(company, maya):
    assert Chat(maya).say("offer priya 90k and submit it").intent == "offer.submit"
    assert state(company)[0] == "awaiting_approval"


def test_an_interviewer_learns_nothing_of_pay_or_of_whether_there_is_an_offer(company, maya):
    before = Chat(company.staff("ben")).say("what will we be paying priya")
    maya.do("offer.draft", **PRIYA, base=95_000)
    after = Chat(company.staff("ben")).say("what will we be paying priya")
    assert (after.outcome, after.text) == ("refused", before.text)
    assert "pay" in after.text
    assert "offer" not in after.text.lower()


@pytest.mark.parametrize(
    ("words", "terms"),
    [
        ("offer wei 100k", {"Base pay": "GBP 100,000 a year"}),
        ("make wei an offer of 92", {"Base pay": "GBP 92,000 a year"}),
        ("draft an offer for wei at 95.000 €", {"Base pay": "EUR 95,000 a year"}),
        ("offer wei ¥14,500,000", None),
        ("draft an offer for wei: KWD 2,950.500 per month", {"Base pay": "KWD 2,950.50 a month"}),
        ("offer wei £45 an hour", {"Base pay": "GBP 45 an hour"}),
        (
            "draft wei an offer, base 90k bonus 10% and 3k relocation, subject to references",
            {
                "Base pay": "GBP 90,000 a year",
                "Target bonus": "10% of base pay",
                "Also": "Relocation: GBP 3,000",
                "Conditions": "references",
            },
        ),
        (
            "put an offer together for wei, 95k base 12.5% bonus 2,000 options, starting 2 June 2099",
            {
                "Base pay": "GBP 95,000 a year",
                "Target bonus": "12.5% of base pay",
                "Equity": "2,000 options",
                "Start date": f"{date(2099, 6, 2):%-d %B %Y}",
            },
        ),
        ("offer wei 9", None),
    ],
)
def test_terms_are_read_from_words_or_asked_about(maya, words, terms):
    reply = Chat(maya).say(words)
    assert reply.intent == "offer.draft", reply.text
    assert (reply.data and reply.data.latest.stated()) == terms, reply.text
    assert terms or (reply.outcome == "needs_input" and len(labels(reply)) == 2)
