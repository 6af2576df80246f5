from datetime import UTC, datetime, timedelta

from tests.intents.cast import EDITORS, EVERYONE, RECRUITERS
from tests.worklist.scenes import receive_reply

_NEXT_MONTH = datetime.now(UTC).date() + timedelta(days=30)

CALLS = {
    "task.create": (EVERYONE, {"title": "Book the room", "due": str(_NEXT_MONTH)}),
    "task.list": (EVERYONE, {}),
    "me.agenda": (EVERYONE, {"missed": True}),
    "agenda.settings": (RECRUITERS, {}),
    "agenda.configure": ({"helen"}, {"screening_days": 3, "references": "on"}),
    "approval.remind": (EDITORS, {"job": "JOB-1003"}),
    "task.complete": (EVERYONE, {"task": "agency"}),
    "task.snooze": (EVERYONE, {"task": "agency"}),
    "task.reassign": (EVERYONE, {"task": "agency", "user": "jonas@example.com"}),
    "agenda.dismiss_reply": (RECRUITERS, {"candidate": "CAN-5004"}),
    "assignment.cover": (
        EVERYONE,
        {"user": "jonas@example.com", "first_day": str(_NEXT_MONTH), "last_day": str(_NEXT_MONTH)},
    ),
    "assignment.away": (EVERYONE, {}),
}
SEEN = [("task.list", {}), ("agenda.settings", {}), ("message.list", {"show": "replies"})]


def set_the_scene(company):
    receive_reply(company, "CAN-5004")
    for name in sorted(EVERYONE):
        company.staff(name).do("task.create", title="Call the agency")
