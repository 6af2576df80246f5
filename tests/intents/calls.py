"""One valid call of every intent, and who in the sample company may make it. A new intent needs a line here."""

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.identity.dto import CredentialKind
from tests.company import cv_text

RECRUITERS = {"maya", "helen"}
EDITORS = RECRUITERS | {"omar", "grace"}
READERS = EDITORS | {"ruth"}
INSIDERS = READERS | {"ben"}
EVERYONE = INSIDERS | {"victor"}
AUDITORS = {"helen", "ruth"}

PRIYA = {"candidate": "CAN-5001"}
BROKEN_FILE = {"item": "IN-7013"}

CALLS = {
    "help.show": (EVERYONE, {}),
    "action.undo": (EVERYONE, {}),
    "job.list": (INSIDERS, {}),
    "job.show": (INSIDERS, {"job": "JOB-1001"}),
    "job.draft": (EDITORS, {"title": "Nurse", "requirements": ["Phlebotomy"]}),
    "job.edit": (EDITORS, {"job": "JOB-1001", "add_requirements": ["Go"]}),
    "job.submit": (EDITORS, {"job": "JOB-1002"}),
    "job.approve": ({"grace"}, {"job": "JOB-1003"}),
    "intake.upload": (RECRUITERS, {"job": "JOB-1001", "files": [{"filename": "a.txt", "content": cv_text().encode()}]}),
    "intake.list": (RECRUITERS, {}),
    "intake.resolve": (RECRUITERS, BROKEN_FILE | {"name": "Ida Frost", "email": "ida@example.org"}),
    "intake.retry": (RECRUITERS, BROKEN_FILE),
    "intake.discard": (RECRUITERS, BROKEN_FILE),
    "candidate.search": (INSIDERS, {"query": "python"}),
    "candidate.show": (INSIDERS, PRIYA),
    "candidate.cv": (INSIDERS, PRIYA),
    "candidate.timeline": (READERS, PRIYA),
    "candidate.add": (RECRUITERS, {"name": "Ida Frost", "email": "ida@example.org", "job": "JOB-1001"}),
    "candidate.update": (RECRUITERS, PRIYA | {"email": "priya@example.net", "location": "Leeds"}),
    "candidate.note": (EDITORS, PRIYA | {"text": "Can start in May."}),
    "application.create": (RECRUITERS, PRIYA | {"job": "JOB-1002"}),
    "application.list": (READERS, {"job": "JOB-1001"}),
    "application.move": (RECRUITERS, PRIYA | {"stage": "Offer"}),
    "application.reject": (RECRUITERS, PRIYA | {"reason": "No experience of payments"}),
    "application.withdraw": (RECRUITERS, PRIYA),
    "application.reinstate": (RECRUITERS, {"candidate": "CAN-5007"}),
    "pipeline.show": (READERS, {"job": "JOB-1001"}),
    "score.explain": (READERS, PRIYA),
    "audit.search": (AUDITORS, {}),
    "ai.runs": (AUDITORS, {}),
    "ai.feedback": (EVERYONE, {"verdict": "wrong"}),
    "ai.switch": ({"helen"}, {"state": "off"}),
    "assistant.misses": ({"helen"}, {}),
    "token.revoke": (EVERYONE, {}),
    "user.grant": ({"helen"}, {"user": "ben@example.com", "role": "recruiter"}),
    "user.revoke": ({"helen"}, {"user": "ana@example.com"}),
}


def set_the_scene(company):
    """Puts records in the states that the calls above need."""
    maya = company.staff("maya")
    maya.upload(b"")
    maya.do("application.withdraw", candidate="CAN-5007")
    for job in ("JOB-1002", "JOB-1003"):
        maya.do("job.edit", job=job, vacancies=7)
    maya.do("job.submit", job="JOB-1003")
    helen = company.staff("helen")
    helen.token(CredentialKind.AGENT)
    with helen.caller.transaction("chat") as ctx:
        record_run(ctx, AiRun(Capability.INTENT_CLASSIFICATION, "classifier", "1", "succeeded", "help.show", 0))
    helen.do("candidate.note", candidate="CAN-5004", text="Something for Helen to undo.")


def someone_allowed(company, intent, **options):
    allowed, _ = CALLS[intent]
    return company.staff("helen" if "helen" in allowed else min(allowed), **options)
