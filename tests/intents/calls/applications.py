from tests.intents.cast import PRIYA, READERS, RECRUITERS

CALLS = {
    "application.create": (RECRUITERS, PRIYA | {"job": "JOB-1002"}),
    "application.list": (READERS, {"job": "JOB-1001"}),
    "application.move": (RECRUITERS, PRIYA | {"stage": "Offer"}),
    "application.reject": (RECRUITERS, PRIYA | {"reason": "No experience of payments"}),
    "application.withdraw": (RECRUITERS, PRIYA),
    "application.reinstate": (RECRUITERS, {"candidate": "CAN-5007"}),
    "pipeline.show": (READERS, {"job": "JOB-1001"}),
}
SEEN = [("application.list", {"limit": 200})]


def set_the_scene(company):
    company.staff("maya").do("application.withdraw", candidate="CAN-5007")
