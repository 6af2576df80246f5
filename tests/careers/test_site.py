import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from services.careers import applying
from services.kernel.dto import CODE
from services.mail.dto import TryLater
from tests.company import cv_text
from tests.links import link_path
from tests.mail.post import Recorder, deliver, go_live, states, text_of
from tests.web.site import Site

JOB = "JOB-1001"
PHONE = "+44 20 7946 0999"
DANA = {"name": "Dana Reyes", "email": "dana.reyes@example.org", "consent": "yes"}


@pytest.fixture
def visitor(company):
    return Site(company).client(accept="text/html")


def path_of(company, job=JOB):
    return company.staff("maya").do("posting.list", job=job).data.postings[0].advert.path


def send(visitor, path, cv=None, filename="cv.txt", **fields):
    return visitor.post(path, data=DANA | fields, files={"cv": (filename, cv or cv_text())})


def mails(company):
    return company.sql("SELECT address, subject, body FROM app.mail_content ORDER BY id")


def test_what_the_public_and_staff_find(company, visitor, maya, helen, grace):
    def titles(client=visitor, **search):
        return re.findall(r"<h2><a [^>]+><bdi>(.*?)</bdi>", client.get("/careers", params=search).text)

    assert len(titles()) == 6
    assert titles(q="postgres engineers") == titles(location="London") == ["Senior Backend Engineer"]
    assert titles(q="\0<zebra>", department="Data") == []
    maya.do("job.edit", job=JOB, description="</script><b>Hi</b>\nYou will:\n- ship\n- mend")
    maya.do("job.submit", job=JOB, reason="Longer")
    grace.do("job.approve", job=JOB)
    maya.do("posting.publish", job=JOB)
    page = visitor.get(path := path_of(company)).text
    posting = json.loads(re.search(r'ld\+json">(.*?)</script>', page)[1])
    assert posting["description"].startswith("<p>&lt;/script&gt;&lt;b&gt;Hi&lt;/b&gt;</p><h2>You will</h2><ul><li>ship")
    assert posting["jobLocation"]["address"]["addressLocality"] == "London"
    assert not re.search(r"85,?000|weight|<b>", page)
    assert not CODE.search(page + visitor.get("/careers").text)
    assert path in visitor.get("/careers/sitemap.xml").text

    helen.do("posting.publish", job=JOB, board="Otta")
    tracked = path_of(company)
    assert f'canonical" href="{company.runtime.settings.base_url}{path}"' in visitor.get(tracked).text
    send(visitor, tracked)
    company.work()
    assert company.value("SELECT source FROM app.v_application ORDER BY id DESC LIMIT 1") == "Job board: Otta"

    helen.do("posting.publish", job=JOB, destinations="internal")
    staff = Site(company).browser("ben")
    assert (len(titles()), len(titles(staff))) == (5, 6)
    assert path not in staff.get("/careers/sitemap.xml").text
    answers = visitor.get(path), send(visitor, path), visitor.get(f"{path}/sent"), visitor.get(tracked), staff.get(path)
    assert [each.status_code for each in answers] == [404, 404, 404, 410, 200]
    maya.do("job.hold", job=JOB)
    assert "was not sent" in send(staff, path).text


def test_questions_mistakes_and_repeats(company, visitor, maya, grace, monkeypatch):
    def change(**changes):
        maya.do("job.edit", job=JOB, **changes)
        maya.do("job.submit", job=JOB, reason="Questions")
        grace.do("job.approve", job=JOB)
        maya.do("posting.publish", job=JOB)

    def who(words):
        reply = recruiter.post("/api/v1/chat", json={"text": words}).json()
        return [each["candidate"]["name"] for each in reply["data"]["applications"]] if reply["data"] else reply["text"]

    right = "Do you have the right to work in the UK?"
    change(
        add_questions=[right, "What is your salary expectation?", "How many weeks of notice must you give?"],
        add_requirements=[{"kind": "answer", "term": right, "threshold": "yes", "must_have": True}],
    )
    path, recruiter = path_of(company), Site(company).api("maya")
    read = re.search(r'name="posting" value="(.*?)"', visitor.get(path).text)[1]
    wrong = send(visitor, path, filename="cv.exe", email="dana@", consent="", answer_1="No", answer_3="2 months")
    assert wrong.status_code == 422
    assert re.findall(r'id="(\w+)-problem"', wrong.text) == ["email", "cv", "answer_2", "answer_3", "consent"]
    assert all(kept in wrong.text for kept in ('value="Dana Reyes"', 'value="No" checked', 'value="2 months"'))
    assert "over 10 MB" in send(visitor, path, cv=b"x" * (11 * 2**20)).text

    change(add_questions=["Can you work nights?"])
    answers = {"posting": read, "answer_1": "No", "answer_2": "£72k", "answer_3": "4", "talent_pool": "yes"}
    with ThreadPoolExecutor(20) as senders:
        pages = list(senders.map(lambda _: send(visitor, path, **answers), range(20)))
    assert all("Thank you for applying" in each.text for each in pages)
    company.work()
    assert company.sql(
        "SELECT p.public_id::text FROM app.submission JOIN app.job_posting p ON p.id = job_posting_id"
    ) == [(read,)]
    assert company.standing("CAN-5013") == "Applied"
    assert len(mails(company)) == 1
    consents = company.sql("SELECT purpose, wording FROM app.consent_event ORDER BY id")
    assert [purpose for purpose, _ in consents] == ["application", "talent_pool"]
    assert all(line in wrong.text for _, wording in consents for line in wording.splitlines())
    assert "Missing must-have" in maya.do("application.list", job=JOB, question="right to work", answer="no").text
    assert who("backend applicants without the right to work") == ["Dana Reyes"]
    assert who("who on backend is asking for less than 80k") == ["Dana Reyes"]
    assert who("backend applicants with notice under 4 weeks") == []
    assert "in the unit" in who("backend applicants with notice under 2 months")
    assert company.staff("ruth").ask("application.list", job=JOB, question="salary", answer="> 1").outcome == "refused"

    monkeypatch.setattr(applying, "_FORMS", replace(applying._FORMS, name="few", burst=1, per_second=0))
    assert [send(visitor, path, **answers).status_code for _ in range(2)] == [200, 429]


def test_a_stranger_learns_and_changes_nothing(company, visitor, maya):
    def sara():
        return maya.do("candidate.show", candidate="CAN-5005").data

    path, before = path_of(company), sara()
    new = send(visitor, path, name="Buy pills at example.net")
    known = send(visitor, path, cv_text("Sara Khan"), name="Sara Khan", email="Sara.Khan@example.org", phone=PHONE)
    company.work()
    assert new.text == known.text
    (_, *to_new), (address, *to_known) = mails(company)
    assert (address, to_known) == ("sara.khan@example.org", to_new)
    assert "pills" not in str(to_new)
    assert sara() == before
    [waiting] = maya.do("intake.list").data.items
    assert "(not verified)" in maya.do("intake.list", item=waiting.code).text

    own = link_path(company, "application")
    assert "Did you send this" in visitor.get(own).text
    assert visitor.post(own, data={"do": "cv"}, files={"cv": ("cv.txt", "x")}).status_code == 409
    company.work()
    assert sara() == before
    visitor.post(own, data={"do": "confirm"})
    company.work()
    assert (sara().employer, len(sara().applications), len(mails(company))) == ("Alder Systems", 2, 2)
    assert sara().phones == [*before.phones, PHONE]

    for number in range(7):
        send(visitor, path, name="Vic Tim", email=f"victim+{number}@example.org")
    company.work()
    assert len(mails(company)) == 2 + 5
    assert company.value("SELECT count(*) FROM app.v_application WHERE candidate_name = 'Vic Tim'") == 7


def test_the_applicants_own_page(company, visitor, maya):
    about = {"candidate": "CAN-5013", "job": JOB}
    send(visitor, path_of(company))
    company.work()
    own = link_path(company, "application")
    newer = cv_text().replace("Alder Systems", "Birch Labs")
    assert "We have your new CV" in visitor.post(own, data={"do": "cv"}, files={"cv": ("new.txt", newer)}).text
    company.work()
    dana = maya.do("candidate.show", candidate="CAN-5013").data
    assert (dana.employer, len(dana.applications)) == ("Birch Labs", 1)

    in_review = visitor.get(own).text
    assert not re.search(rf"{CODE.pattern}|[Ss]core", in_review)
    maya.do("application.reject", **about, reason="No Kafka", mail="now")
    assert visitor.get(own).text == in_review
    company.sql("UPDATE app.mail_message SET state = 'captured' WHERE is_rejection")
    assert "Not taken further" in visitor.get(own).text
    maya.do("application.reinstate", **about)

    assert "A recruiter will confirm" in visitor.post(own, data={"do": "withdraw"}).text
    assert company.standing("CAN-5013") == "Applied"
    assert "asks to withdraw" in maya.do("notification.list").text
    assert "asked to withdraw" in maya.do("candidate.show", candidate="CAN-5013").text
    maya.do("application.withdraw", **about)
    assert "Withdrawn" in visitor.get(own).text


def test_nothing_is_lost_when_mail_is_down_or_the_advert_comes_down_mid_form(company, visitor, maya):
    class Down(Recorder):
        def send(self, mail, reference):
            raise TryLater("Connection refused")

    def applicants():
        return {each.candidate.name for each in maya.do("application.list", job=JOB).data.applications}

    path = path_of(company)
    read = re.search(r'name="posting" value="(.*?)"', visitor.get(path).text)[1]
    send(visitor, path, cv=b"%PDF-1.4 broken", filename="cv.pdf")
    go_live(company)
    company.work()
    deliver(company, Down())
    assert ("Dana Reyes" in applicants(), states(company)) == (True, ["waiting"])
    [mail] = deliver(company, after="2 hours")
    assert "/application/" in text_of(mail)
    assert not CODE.search(mail.as_string())

    maya.do("job.hold", job=JOB)
    assert "We have kept" in send(visitor, path, name="Ivo Brandt", email="ivo@example.org", posting=read).text
    company.work()
    assert "on hold" in maya.do("intake.list").text
    maya.do("job.reopen", job=JOB)
    maya.do("posting.withdraw", job=JOB)
    late = {"name": "Noor Haddad", "email": "noor@example.org"}
    assert [send(visitor, path, **late, posting=each).status_code for each in ("", read)] == [410, 200]
    company.work()
    assert {"Ivo Brandt", "Noor Haddad"} <= applicants()
    assert len(mails(company)) == 3
