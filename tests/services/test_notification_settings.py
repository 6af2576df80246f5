from datetime import UTC, datetime, time, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.service import Assistant
from assistant.turn import Turn
from services.notifications.dto import TOPIC_OF, TOPICS, ConfigureNotifications, Kind, Preferences
from services.notifications.timing import when_in_digest, when_not_quiet

LONDON = ZoneInfo("Europe/London")
ZONES = st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]).map(ZoneInfo)
INSTANTS = st.integers(0, 365 * 24 * 6).map(lambda n: datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=10 * n))
CLOCKS = st.builds(time, st.integers(0, 23), st.sampled_from([0, 30]))


def utc(text):
    return datetime.fromisoformat(f"2027-{text}Z")


def test_every_kind_has_a_topic_that_can_be_set():
    assert TOPIC_OF.keys() == set(get_args(Kind))
    assert TOPICS.keys() <= ConfigureNotifications.model_fields.keys()


@pytest.mark.parametrize(
    ("start", "end", "now", "sent"),
    [
        ("18:00", "08:00", "01-12T17:59", "01-12T17:59"),
        ("18:00", "08:00", "01-12T18:00", "01-13T08:00"),
        ("18:00", "08:00", "01-13T00:30", "01-13T08:00"),
        ("18:00", "08:00", "07-13T17:30", "07-14T07:00"),
        ("12:00", "14:00", "01-12T13:00", "01-12T14:00"),
        ("18:00", "08:00", "03-27T20:00", "03-28T07:00"),  # the clocks go forward
        ("18:00", "08:00", "10-30T20:00", "10-31T08:00"),  # and back
        ("22:00", "01:30", "03-27T23:00", "03-28T01:30"),  # 01:30 is skipped
        ("22:00", "01:30", "10-31T01:10", "10-31T01:30"),  # the second 01:10
    ],
)
def test_quiet_hours_are_those_on_the_wall(start, end, now, sent):
    assert when_not_quiet(Preferences(quiet_from=start, quiet_until=end), LONDON, utc(now)) == utc(sent)


def test_a_quiet_weekend_ends_on_monday_morning():
    weekends, saturday = Preferences(quiet_weekends=True, digest_at="09:00"), utc("01-09T07:00")
    assert when_not_quiet(weekends, LONDON, saturday) == utc("01-11T08:00")
    assert when_in_digest(weekends, LONDON, saturday, saturday) == utc("01-11T09:00")


@pytest.mark.parametrize(
    ("at", "created", "now", "sent"),
    [
        ("08:00", "03-27T09:00", "03-27T09:00", "03-28T07:00"),
        ("08:00", "01-12T07:00", "01-12T08:01", "01-12T08:01"),
        ("08:00", "01-12T07:00", "01-12T23:00", "01-13T08:00"),  # late, and now in quiet hours
        ("06:00", "01-11T12:00", "01-12T06:01", "01-12T06:01"),  # asked for within them
        ("01:30", "10-31T00:45", "10-31T00:45", "11-01T01:30"),  # not again at the second 01:30
    ],
)
def test_the_digest_comes_once_a_day(at, created, now, sent):
    preferences = Preferences(digest_at=at, quiet_from="18:00", quiet_until="07:00")
    assert when_in_digest(preferences, LONDON, utc(created), utc(now)) == utc(sent)


@given(CLOCKS, CLOCKS, CLOCKS, st.booleans(), ZONES, INSTANTS)
def test_a_time_that_was_waited_for_holds_when_it_comes(start, end, digest, weekends, zone, now):
    hours = {"quiet_from": start, "quiet_until": end} if start != end else {}
    preferences = Preferences(digest_at=digest, quiet_weekends=weekends, **hours)
    at_once, daily = when_not_quiet(preferences, zone, now), when_in_digest(preferences, zone, now, now)
    assert now <= at_once <= now + timedelta(days=4)
    assert now < daily <= now + timedelta(days=4)
    assert when_not_quiet(preferences, zone, at_once) == at_once
    assert when_in_digest(preferences, zone, now, daily) == daily


def test_a_digest_takes_everything_but_approvals_and_can_be_ended(maya):
    maya.do("notification.configure", duplicates="off")
    modes = maya.do("notification.configure", digest_at="8am").data.modes
    assert (modes["approvals"], modes["duplicates"], modes["new_applicants"]) == ("at_once", "off", "digest")
    assert set(maya.do("notification.configure", no_digest=True).data.modes.values()) == {"at_once", "off"}


def test_asking_for_nothing_shows_the_settings_in_a_form(maya):
    maya.do("notification.configure", quiet_from="6 pm")
    reply = maya.do("notification.configure")
    assert "18:00 to 08:00" in reply.text
    [form] = [block for block in reply.blocks if block.type == "form"]
    typed = {field.name: field.value for field in form.fields if field.value}
    assert maya.do("notification.configure", **typed).data.changed == []


@pytest.mark.parametrize(
    "wrong", [{"quiet_from": "25:00"}, {"digest_at": "13pm"}, {"quiet_until": "0:00"}, {"time_zone": "Mars"}]
)
def test_a_wrong_setting_is_asked_for_again(maya, wrong):
    assert [maya.ask("notification.configure", **wrong).asks_for] == list(wrong)


@pytest.fixture(scope="module")
def chat(new_company):
    with new_company() as company:
        yield lambda text: Assistant(company.runtime).respond(company.staff("maya").caller, Turn(text=text))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("no pings after 6pm", {"quiet_from": "18:00:00"}),
        ("send me a digest at 8", {"digest_at": "08:00:00"}),
        ("stop telling me about new applicants", {"new_applicants": "off"}),
        ("don't send me notifications between 9pm and 6:30", {"quiet_from": "21:00:00", "quiet_until": "06:30:00"}),
        ("only ping me from 9 to 5", {"quiet_from": "17:00:00", "quiet_until": "09:00:00"}),
        ("mute duplicates and score changes", {"duplicates": "off", "score_changes": "off"}),
        ("put approvals in a daily summary at 4", {"approvals": "digest", "digest_at": "16:00:00"}),
        ("turn off all alerts except approvals", {"everything_else": "off", "approvals": "at_once"}),
        ("stop my daily digest", {"no_digest": True}),
        ("switch off my quiet hours", {"no_quiet_hours": True}),
        ("no alerts on weekends or after 7", {"weekends": "quiet", "quiet_from": "19:00:00"}),
        ("turn applicant alerts back on", {"new_applicants": "at_once"}),
    ],
)
def test_settings_are_changed_in_ones_own_words(chat, text, meant):
    reply = chat(text)
    assert (reply.intent, reply.arguments) == ("notification.configure", meant)


@pytest.mark.parametrize("text", ["mute notifications for JOB-1001", "no pings tomorrow", "mute alerts about parking"])
def test_what_would_silence_more_than_was_asked_is_not_done_at_once(chat, text):
    assert chat(text).outcome != "done"
