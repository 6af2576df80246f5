from tests.intents.cast import EDITORS, PRIYA, READERS, RECRUITERS

CALLS = {
    "application.triage": (EDITORS, {"job": "JOB-1001", "stage": "Screening"}),
    "application.verdict": (EDITORS, PRIYA | {"verdict": "yes"}),
    "application.share": (EDITORS, PRIYA | {"user": "jonas@example.com"}),
    "application.opinions": (READERS, {"job": "JOB-1001"}),
    "application.transfer": (RECRUITERS, PRIYA | {"to_job": "JOB-1002"}),
}
SEEN = [("application.opinions", {"job": "JOB-1001"})]
