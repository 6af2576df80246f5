from tests.intents.cast import EDITORS, INSIDERS, READERS, RECRUITERS

PAUSERS = RECRUITERS | {"grace"}

CALLS = {
    "job.list": (INSIDERS, {}),
    "job.show": (INSIDERS, {"job": "JOB-1001"}),
    "job.draft": (EDITORS, {"title": "Nurse", "requirements": ["Phlebotomy"]}),
    "job.edit": (EDITORS, {"job": "JOB-1001", "add_requirements": ["Go"]}),
    "job.submit": (EDITORS, {"job": "JOB-1002"}),
    "job.approve": ({"grace"}, {"job": "JOB-1003"}),
    "job.send_back": ({"grace"}, {"job": "JOB-1003", "reason": "Seven is too many"}),
    "approval.list": (EDITORS, {}),
    "approval.configure": ({"helen"}, {"steps": ["hiring manager", "grace@example.com"]}),
    "job.history": (READERS, {"job": "JOB-1001"}),
    "job.hold": (PAUSERS, {"job": "JOB-1001"}),
    "job.reopen": (PAUSERS, {"job": "JOB-1005"}),
    "job.close": (PAUSERS, {"job": "JOB-1003", "outcome": "cancelled"}),
}
SEEN = [("job.list", {}), ("job.show", {"job": "JOB-1001"})]


def set_the_scene(company):
    maya = company.staff("maya")
    for job in ("JOB-1002", "JOB-1003"):
        maya.do("job.edit", job=job, vacancies=7)
    maya.do("job.submit", job="JOB-1003")
    maya.do("job.hold", job="JOB-1005")
