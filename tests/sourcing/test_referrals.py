import re

from services.kernel.access import ActorKind
from tests.assistant.chat import PRIYA, SARA_KHAN, TOM, Chat
from tests.company import cv_text
from tests.web.site import Site

DANA = {"name": "Dana Reyes", "email": "dana.reyes@example.org"}


def cv(**given):
    return [{"filename": "cv.txt", "content": cv_text(**given).encode()}]


def own(staff):
    return {each.name: each.progress for each in staff.do("referral.list").data.entries}


def sources(staff, **filters):
    return {each.candidate.name: each.source for each in staff.do("application.list", **filters).data.applications}


def test_an_interviewer_refers_and_learns_only_a_rough_status(company, maya):
    ben = company.staff("ben")
    said = Chat(ben).say(
        "refer Dana Reyes, dana.reyes@example.org, for the analyst job, we worked together", files=cv()
    )
    assert (said.outcome, said.data.job_title, said.data.note) == ("done", "Data Analyst", "we worked together")
    assert ben.do("referral.submit", **DANA, job="JOB-1002", files=cv()).data.is_repeat
    before = maya.do("candidate.show", candidate=PRIYA).data
    forged = {"name": "Priya Raman", "email": "priya.raman@example.org", "phone": "+44 7700 900001"}
    known = ben.do("referral.submit", **forged, job="analyst", files=cv(name="Priya Raman", contact=forged["email"]))
    company.work()
    assert known.text.splitlines()[0] == said.text.splitlines()[0].replace("Dana Reyes", "Priya Raman")
    assert maya.do("candidate.show", candidate=PRIYA).data == before
    assert own(ben) == {"Dana Reyes": "received", "Priya Raman": "received"}
    assert own(maya) == {}

    [dana] = maya.do("application.list", job="JOB-1002", source="referrals").data.applications
    assert (dana.source, dana.is_scored) == ("Referral: Ben Carter", True)
    assert ben.ask("candidate.show", candidate=dana.candidate.code).status == 404
    assert "Referral" in maya.do("report.sources").text
    maya.do("application.move", candidate=dana.candidate.code, stage="Interview")
    maya.do("application.reject", candidate=dana.candidate.code, reason="No SQL", mail="later")
    assert own(ben)["Dana Reyes"] == "in_progress"
    maya.do("message.cancel", candidate=dana.candidate.code)
    assert own(ben)["Dana Reyes"] == "closed"
    assert not re.search(r"(CAN|JOB|IN|APP)-\d|SQL", said.model_dump_json() + ben.do("referral.list").model_dump_json())

    assert "Staff Accountant" in Site(company).browser("ben").get("/forms/referral.submit").text
    maya.do("posting.withdraw", job="JOB-1006")
    hidden, missing = (ben.ask("referral.submit", **DANA, job=code) for code in ("JOB-1006", "JOB-9999"))
    assert hidden.asks_for == "job"
    assert hidden.text.replace("1006", "9999") == missing.text
    assert ben.ask("referral.submit", **DANA, job="JOB-1001", referrer="omar@example.com").status == 403

    agent = company.staff("ben", ActorKind.AI_AGENT)
    preview = agent.ask(
        "referral.submit", **DANA, job="JOB-1003", files=[{"filename": "a.pdf", "content": b"%PDF-\xff"}]
    )
    assert ben.confirm(preview).data.filename == "a.pdf"


def test_recruiters_record_referrals_and_select_by_source(company, maya):
    chat = Chat(maya)
    for text in (
        "log a referral from Omar: Dana Reyes for backend, dana.reyes@example.org",
        "refer Tom Becker for backend on behalf of Omar",
    ):
        reply = chat.say(text)
        assert reply.data, reply.text
        assert (chat.say("yes") if reply.confirmation else reply).data.referrer == "Omar Siddiqui"
    maya.do("referral.submit", candidate=SARA_KHAN, job="JOB-1001", referrer="Pat from the post room")
    company.work()
    maya.do("application.move", candidate=TOM, stage="Interview")
    assert own(company.staff("omar")) == {"Dana Reyes": "received", "Tom Becker": "received"}
    listed = chat.say("who was referred for backend?").data.applications
    assert {each.candidate.name for each in listed} == {"Dana Reyes", "Tom Becker", "Sara Khan"}
    assert "Pat from the post room" in maya.do("source.list", show="referrals").text

    for text in ("reject everyone on backend who was referred", "reject everyone on backend who came by referral"):
        asked = Chat(maya).say(text)
        assert (asked.asks_for, asked.arguments.get("matching")) == ("reason", {"source": "referral"}), asked.text
    chat.say("backend applicants")
    chat.say("reject all of those except the referrals")
    preview = chat.say("keep wei chen too. reason is no sql")
    assert [each.application.candidate.name for each in preview.data.changes] == ["Priya Raman"]
    assert len(preview.data.excluded) == 4
    assert len(chat.say("confirm").data.changes) == 1
    assert maya.ask("application.list", source="pigeon").asks_for == "source"


def test_staff_add_someone_under_any_of_the_companys_sources(company, maya, helen):
    helen.do("vocabulary.edit", vocabulary="source", name="Job centre")
    chat = Chat(maya)
    for text in (
        "add a walk-in, Noor Haddad, 07700 900456, for backend",
        "add Ivo Brandt, ivo@example.org, source job centre, for backend",
    ):
        if chat.say(text).confirmation:
            chat.say("yes")
    assert sources(maya, source="Job centre") == {"Ivo Brandt": "Job centre"}
    assert sources(maya, source="walk-in") == {"Noor Haddad": "Walk-in"}
    assert maya.ask("candidate.add", **DANA, source="pigeon").asks_for == "source"
