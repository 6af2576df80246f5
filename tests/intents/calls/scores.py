from tests.intents.cast import AUDITORS, EDITORS, PRIYA, READERS, RECRUITERS

WILL = {"candidate": "CAN-5008"}
A_SET = {"filename": "set.csv", "content": b"sex,selected\nF,yes\nM,no\n"}

CALLS = {
    "score.explain": (READERS, PRIYA),
    "score.review": (EDITORS, PRIYA | {"outcome": "disregard", "note": "The dates were misread"}),
    "score.preview": (READERS, {"job": "JOB-1001", "remove_requirements": ["Kafka"]}),
    "score.backfill": ({"helen"}, {"job": "JOB-1006"}),
    "scoring.show": (READERS, {"job": "JOB-1001"}),
    "scoring.configure": ({"helen"}, {"job": "JOB-1001", "strong_from": 80}),
    "application.answer": (RECRUITERS, WILL | {"answer": "yes"}),
    "application.answers": (READERS, WILL),
    "fairness.show": (AUDITORS, {}),
    "fairness.evaluate": (AUDITORS, {"files": [A_SET]}),
}
SEEN = [("application.answers", WILL)]


def set_the_scene(company):
    maya = company.staff("maya")
    maya.do("job.edit", job="JOB-1004", add_questions=["Can you travel?"])
    maya.do("job.submit", job="JOB-1004")
    company.staff("grace").do("job.approve", job="JOB-1004")
    company.staff("helen").do("scoring.configure", job="JOB-1006", strong_from=70)
    company.work()
    company.upgrade_from_an_earlier_scorer("JOB-1006")
