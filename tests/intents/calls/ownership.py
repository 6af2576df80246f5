from services.notifications.dto import Notice
from services.notifications.service import notify
from tests.intents.cast import EVERYONE, READERS, RECRUITERS

CALLS = {
    "assignment.set": ({"helen"}, {"job": "JOB-1001", "user": "jonas@example.com"}),
    "assignment.history": (READERS, {"job": "JOB-1001"}),
    "assignment.workload": (RECRUITERS | {"grace"}, {}),
    "notification.list": (EVERYONE, {}),
    "notification.read": (EVERYONE, {}),
}
SEEN = [("job.list", {}), ("notification.list", {})]


def set_the_scene(company):
    helen = company.staff("helen").caller.actor.user_id
    with company.staff("maya").caller.transaction("test") as ctx:
        notify(ctx, [helen], Notice("job_status", "A job is on hold.", "job.show", {"job": "JOB-1001"}, 1))
