"""Booking, syncing and reading invitations in tests."""

from datetime import UTC, datetime, time, timedelta

from icalendar import Calendar

from services.interview.calendar.service import sync_calendars
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.mail.post import deliver

ANA, BEN, OMAR = (f"{name}@example.com" for name in ("ana", "ben", "omar"))
PRIYA = {"candidate": "CAN-5001"}


def next_week(hour):
    """On a Wednesday that is three to nine days away."""
    day = datetime.now(UTC).date() + timedelta(3)
    return datetime.combine(day + timedelta((2 - day.weekday()) % 7), time(hour), UTC)


def run(company, task):
    task.run(Caller(company.runtime, SYSTEM))


def sync(company):
    """Without waiting for the next attempt."""
    company.sql("UPDATE app.interview_calendar SET due_at = now() WHERE due_at IS NOT NULL")
    run(company, sync_calendars)


def post(company):
    """What leaves once calendars are up to date, by recipient. The one outside example.com is "candidate"."""
    sync(company)
    mails = deliver(company)
    by_recipient = {each["To"] if each["To"] in (ANA, BEN, OMAR) else "candidate": each for each in mails}
    assert len(by_recipient) == len(mails)
    return by_recipient


def words(mail):
    return mail.get_body(("plain",)).get_content()


def invitation_in(mail):
    [part] = [each for each in mail.walk() if each.get_content_type() == "text/calendar"]
    calendar = Calendar.from_ical(part.get_content())
    [event] = calendar.events
    assert part.get_param("method") == calendar["method"]
    return str(calendar["method"]), event


def notices(staff):
    return " ".join(each.text for each in staff.do("notification.list").data.notifications)
