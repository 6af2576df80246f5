"""From a CV to a hire. Staff use nothing but Teams, and the candidate nothing but her mail."""

import re

from channels.teams.tasks import send_notifications
from services.feedback.service import ask_for_scorecards
from tests.calendar.diary import BEN, next_week, words
from tests.company import cv_text
from tests.journeys.outside import hold_the_interview, inbox, link_in
from tests.mail.post import deliver
from tests.outlook.calendars import attendees
from tests.outlook.microsoft365 import MAILBOX
from tests.teams.conftest import BASE_URL, connected_tenant
from tests.teams.soundness import assert_sound


def test_from_a_cv_to_a_hire(new_company, microsoft, monkeypatch):
    monkeypatch.setenv("TALENTFLOW_OUTLOOK_CALENDAR", MAILBOX)
    microsoft.calendars.own = {BEN: [(next_week(0), next_week(23), "oof")]}
    with new_company(base_url=BASE_URL) as company, connected_tenant(company) as tenant:
        deliver(company)
        company.sql("DELETE FROM app.notification; DELETE FROM app.new_applicant")
        maya, ben, grace = (install(tenant, name) for name in ("maya", "ben", "grace"))

        dana = take_in(maya)
        book(maya, microsoft.calendars)
        hold_the_interview(company)
        give_feedback(ben, maya)
        make_an_offer(maya, grace)
        accept(tenant)
        assert company.standing(dana) == "Offer"
        hire_and_wrap_up(maya)

        assert [company.standing(each) for each in (dana, "CAN-5002")] == ["hired", "rejected"]
        assert not re.search(r"92,000|[Oo]ffer|\b[Ss]cores?\b", " ".join(card.text for card in ben.cards))
        for card in (*maya.cards, *ben.cards, *grace.cards):
            assert_sound(card)


def take_in(maya):
    cv = maya.tenant.microsoft.attachment("dana.txt", cv_text().encode())
    assert "Received 1 new file" in maya.say("for the backend job", cv).text
    maya.tenant.company.work()
    assert "PostgreSQL" in maya.say("why did Dana Reyes get that score?").text
    return re.search(r"CAN-\d+", maya.say("move her to Interview").text)[0]


def book(maya, calendars):
    away = next_week(11)
    clash = maya.say(f"book Dana with Ben on {away:%-d %B} at 11am")
    assert "Ben Carter is" in clash.text
    preview = press(maya, clash, next(iter(clash.buttons)))
    assert "Booked an interview with Dana Reyes" in press(maya, preview, "Book an interview").text

    [invitation] = inbox(maya.tenant.company)
    [event] = calendars.live
    assert attendees(event) == {BEN}
    assert not event["start"]["dateTime"].startswith(f"{away:%Y-%m-%d}")
    assert event["onlineMeeting"]["joinUrl"] in words(invitation)


def give_feedback(ben, maya):
    request = news(ben, ask_for_scorecards)
    assert "Dana Reyes: Please give your scorecard" in request.text
    form = press(ben, request, "Submit a scorecard")
    given = {"ratings.Python": "5", "ratings.PostgreSQL": "4", "recommendation": "yes", "notes": "Calm and exact."}
    preview = press(ben, form, "Review and submit", **given)
    assert "is in, and locked" in press(ben, preview, "Submit a scorecard").text
    debrief = maya.say("what did the panel think of Dana?")
    assert ("Calm and exact." in debrief.text, "Draft an offer" in debrief.buttons) == (True, True)


def make_an_offer(maya, grace):
    assert "Ben Carter has given feedback" in news(maya).text
    draft = maya.say("offer her 92k with a 10% bonus")
    press(maya, draft, "Move to Offer")
    assert "It is with Grace Lindqvist" in press(maya, draft, "Submit for approval").text

    request = news(grace)
    assert all(each in request.text for each in ("Dana Reyes", "GBP 92,000", "band"))
    assert "not issued yet" in press(grace, press(grace, request, "Approve"), "Approve an offer").text
    assert inbox(maya.tenant.company) == []

    preview = press(maya, news(maya), "Issue")
    assert "Dear Dana Reyes" in preview.text
    assert "Issued version 1" in press(maya, preview, "Issue an offer").text


def accept(tenant):
    [mail] = inbox(tenant.company)
    assert next(mail.iter_attachments()).get_content().startswith(b"%PDF")
    assert "GBP 92,000" in tenant.http.get(link_in(mail)).text
    answer = {"version": 1, "answer": "accepted", "name": "Dana Reyes"}
    assert tenant.http.post(f"{link_in(mail)}/answer", data=answer).status_code == 303


def hire_and_wrap_up(maya):
    answer = news(maya)
    assert "Dana Reyes" in answer.text
    hired = press(maya, press(maya, answer, "Hire"), "Hire")
    assert "Hired Dana Reyes" in hired.text
    assert maya.tenant.company.standing("CAN-5002") == "Screening"
    assert "Rejected 3" in press(maya, press(maya, hired, "Tell the rest"), "Reject").text
    assert "closed as filled" in press(maya, press(maya, hired, "Close the job"), "Close a job").text


def install(tenant, name):
    tenant.link(name)
    person = tenant.person(name)
    person.post(person.activity("installationUpdate", action="add"))
    tenant.microsoft.chats[person.chat].clear()
    return person


def press(person, card, title, **typed):
    """Returns the card that answers it."""
    assert title in card.buttons, (card.text, list(card.buttons))
    person.press(card, title, **typed)
    return person.cards[-1]


def news(person, *tasks):
    """The card that reaches them next, unasked."""
    before = len(person.cards)
    for task in (*tasks, send_notifications):
        person.tenant.company.sql("UPDATE app.notification SET due_at = now() WHERE due_at > now()")
        person.tenant.work(task)
    [card] = person.cards[before:]
    return card
