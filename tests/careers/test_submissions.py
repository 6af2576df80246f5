from services.intake.dto import Submission
from services.intake.service import receive_submission
from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller
from tests.company import cv_text


def submit(company, **given):
    with Caller(company.runtime, Actor(ActorKind.INTEGRATION)).transaction("test") as ctx:
        submitted = receive_submission(ctx, Submission(job_id=1, **given))
    company.work()
    return submitted


def test_submissions_from_other_ways_in(company, maya):
    def applications():
        listed = maya.do("application.list", job="JOB-1001").data.applications
        return {each.candidate.name: each for each in listed}

    dana = {"name": "Dana Reyes", "email": "dana@example.org", "source": "agency", "via": "Northstar"}
    cv = {"filename": "cv.txt", "content": cv_text(contact="priya.raman@example.org").encode()}
    answers = [{"question": "Expected salary?", "value": "90k"}]
    first = submit(company, **dana, cv=cv, answers=answers, external_reference="77")
    again = submit(company, **dana, external_reference="77")
    assert (again.intake_id, again.is_repeat) == (first.intake_id, True)
    assert applications()["Dana Reyes"].source == "Agency: Northstar"
    assert applications()["Dana Reyes"].score > 0
    assert company.sql("SELECT value, is_about_pay FROM app.application_answer") == [("90k", True)]
    assert "Agency" in maya.do("report.sources").text

    submit(company, name="Noor Haddad", phone="+44 7700 900999", source="walk_in")
    broken = {"filename": "cv.pdf", "content": b"%PDF-1.4 broken"}
    submit(company, name="Ivo Brandt", email="ivo@example.org", source="campus", cv=broken)
    zipped = {"filename": "cv.zip", "content": b"PK"}
    submit(company, name="Bo Ek", email="bo@example.org", source="campus", cv=zipped)
    assert {"Noor Haddad", "Ivo Brandt", "Bo Ek"} <= applications().keys()

    submit(company, name="Sara Khan", email="sara.khan@example.org", source="referral")
    assert "Sara Khan" not in applications()
    [waiting] = maya.do("intake.list").data.items
    maya.do("intake.retry", item=waiting.code)
    company.work()
    maya.do("intake.resolve", item=waiting.code)
    assert applications()["Sara Khan"].candidate.code == "CAN-5005"
    assert company.value("SELECT count(*) FROM app.mail_message") == 0
