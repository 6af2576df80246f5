from tests.intents.cast import EDITORS, INSIDERS, PRIYA, READERS, RECRUITERS

CALLS = {
    "candidate.show": (INSIDERS, PRIYA),
    "candidate.cv": (INSIDERS, PRIYA),
    "candidate.timeline": (READERS, PRIYA),
    "candidate.add": (RECRUITERS, {"name": "Ida Frost", "email": "ida@example.org", "job": "JOB-1001"}),
    "candidate.update": (RECRUITERS, PRIYA | {"email": "priya@example.net", "location": "Leeds"}),
    "candidate.note": (EDITORS, PRIYA | {"text": "Can start in May."}),
}
