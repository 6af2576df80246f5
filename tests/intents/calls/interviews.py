from datetime import UTC, datetime, timedelta

from services.interview.dto import Part, Plan
from services.interview.service import book
from tests.intents.cast import EDITORS, INSIDERS, PRIYA, RECRUITERS

DAY = datetime.now(UTC).date() + timedelta(days=21 - datetime.now(UTC).weekday())
"""A Monday."""
LIAM = {"candidate": "CAN-5010"}

CALLS = {
    "interview.find_slots": (RECRUITERS, PRIYA),
    "interview.schedule": (RECRUITERS, PRIYA | {"panel": ["omar@example.com"], "start": f"{DAY}T09:00"}),
    "interview.reschedule": (RECRUITERS, LIAM | {"shift_minutes": 30}),
    "interview.edit": (RECRUITERS, LIAM | {"add": ["grace@example.com"]}),
    "interview.cancel": (RECRUITERS, LIAM),
    "interview.no_show": (RECRUITERS, LIAM),
    "interview.list": (INSIDERS, {}),
    "availability.set": (EDITORS | {"ben"}, {"away_from": str(DAY)}),
}
SEEN = [
    ("interview.list", LIAM),
    ("interview.find_slots", {"first_day": str(DAY), "last_day": str(DAY)}),
]


def set_the_scene(company):
    """Liam has had one interview with Jonas, and has another to come."""
    jonas = company.staff("jonas").caller
    application = company.value("SELECT id FROM app.v_application WHERE candidate_code = %s", LIAM["candidate"])
    plan = Plan(
        application_id=application,
        parts=[Part(user_ids=[jonas.actor.user_id])],
        organiser_id=jonas.actor.user_id,
        candidate_time_zone="Asia/Singapore",
    )
    with jonas.transaction("test") as ctx:
        for day in (DAY - timedelta(days=28), DAY + timedelta(days=1)):
            book(ctx, plan, datetime(day.year, day.month, day.day, 8, tzinfo=UTC), "Europe/Berlin")
