"""Invitations by mail, and reminders."""

import re
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from services.interview.calendar.dto import Meeting
from services.interview.calendar.ical import as_attachment
from services.interview.calendar.service import remind_of_interviews
from services.kernel.dto import CODE
from tests.calendar.diary import ANA, BEN, OMAR, PRIYA, invitation_in, next_week, notices, post, run, sync, words


def test_every_change_updates_the_same_event_for_those_whom_it_concerns(company, maya, site):
    preview = maya.ask(
        "interview.schedule", **PRIYA, panel=[ANA, BEN], start=next_week(10).isoformat(), location="Room 4"
    )
    maya.confirm(preview)
    booked = post(company)
    assert booked.keys() == {ANA, BEN, "candidate"}
    assert words(booked["candidate"]).replace("\r", "").strip() in preview.text.replace("> ", "").replace("\n>", "\n")
    method, theirs = invitation_in(booked["candidate"])
    assert (method, theirs.start, theirs.end) == ("REQUEST", next_week(10), next_week(11))
    seen = words(booked["candidate"]) + theirs.to_ical().decode().replace("\r\n ", "")
    assert not CODE.search(seen)
    assert not any(each in seen for each in (ANA, "scorecard", "http"))
    assert "is booked" in notices(company.staff("ana"))
    assert post(company) == {}
    brief = site.browser("ana").get(re.search(r"http\S+", words(booked[ANA]))[0])
    assert (brief.status_code, "PostgreSQL" in brief.text) == (200, True)

    maya.do("interview.reschedule", **PRIYA, start=next_week(12).isoformat())
    sync(company)
    maya.do("interview.reschedule", **PRIYA, start=next_week(13).isoformat())
    sync(company)
    waiting = maya.do("message.list", **PRIYA, show="waiting").data.messages
    assert len(waiting) == 1, "the mail about the time in between made way"
    company.sql("UPDATE app.mail_message SET state = 'cancelled' WHERE state = 'waiting' AND staff_user_id IS NOT NULL")
    _, moved = invitation_in(post(company)["candidate"])
    assert (moved.uid, moved.start, moved.sequence > theirs.sequence) == (theirs.uid, next_week(13), True)

    maya.do("interview.edit", **PRIYA, add=[OMAR], remove=[BEN])
    swapped = {to: invitation_in(mail) for to, mail in post(company).items()}
    assert {to: each[0] for to, each in swapped.items()} == {OMAR: "REQUEST", BEN: "CANCEL", "candidate": "REQUEST"}
    assert swapped[BEN][1].uid == swapped[OMAR][1].uid == invitation_in(booked[BEN])[1].uid

    maya.do("application.reject", **PRIYA, reason="weak on databases")
    ended = post(company)
    assert {to: invitation_in(mail)[0] for to, mail in ended.items()} == dict.fromkeys(
        [ANA, OMAR, "candidate"], "CANCEL"
    )
    assert invitation_in(ended[OMAR])[1].sequence > swapped[OMAR][1].sequence
    assert not any(each in words(ended["candidate"]) for each in ("reject", "databases"))


def test_a_candidate_hears_nothing_of_a_booking_that_was_taken_back_in_time(company, maya):
    refused = maya.ask("interview.schedule", **PRIYA, start=next_week(10).isoformat(), title="Round for JOB-1001")
    assert "JOB-1001" in refused.text
    assert refused.outcome == "refused"
    maya.do("interview.schedule", **PRIYA, panel=[ANA], start=next_week(10).isoformat())
    sync(company)
    maya.do("interview.cancel", **PRIYA)
    sync(company)
    assert maya.do("message.list", **PRIYA, show="waiting").data.messages == []


def test_reminders_come_once_and_only_shortly_before(company, maya):
    loop = [{"panel": [ANA], "title": "Coding"}, {"panel": [BEN], "title": "Design"}]
    maya.do("interview.schedule", **PRIYA, loop=loop, start=next_week(10).isoformat())
    company.staff("ben").do("notification.configure", interviews="off")
    sync(company)
    company.sql("UPDATE app.mail_message SET state = 'captured' WHERE state = 'waiting'")

    def reminded(ahead):
        shift = company.value("SELECT min(starts_at) - now() - %s FROM app.interview", ahead)
        for id in company.value("SELECT array_agg(id ORDER BY id) FROM app.interview"):
            moving = "UPDATE app.interview SET starts_at = starts_at - %s, ends_at = ends_at - %s WHERE id = %s"
            company.sql(moving, shift, shift, id)
        run(company, remind_of_interviews)
        run(company, remind_of_interviews)
        return post(company)

    assert reminded(timedelta(hours=25)) == {}
    text = words(reminded(timedelta(hours=23.5))["candidate"])
    assert "Coding" in text
    assert "Design" in text
    assert "You interview" not in notices(company.staff("ana"))
    reminded(timedelta(minutes=30))
    assert notices(company.staff("ana")).count("You interview") == 1
    reminded(timedelta(minutes=-30))
    assert "You interview" not in notices(company.staff("ben"))


@settings(max_examples=30)
@given(st.text(st.sampled_from('ab ,;:"é\n中'), min_size=1).map(lambda text: f"{text}\nATTENDEE:mailto:x@y.z"))
def test_words_stay_words_in_an_invitation(text):
    meeting = Meeting("uid", text, text, next_week(9), next_week(10), text, False, {ANA: text})
    [event] = Calendar.from_ical(as_attachment(meeting, (BEN, text), 0, is_cancelled=False).content).events
    assert (event["summary"], event["attendee"]) == (text, f"mailto:{ANA}")
