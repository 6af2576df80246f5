import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from services.assessment.service import watch_deadlines
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.feedback.panels import notices
from tests.links import link_path
from tests.mail.post import deliver
from tests.services.test_virus_scan import MARK, Clamd
from tests.web.site import Site

WEI = {"candidate": "CAN-5004"}


def watch(company):
    watch_deadlines.run(Caller(company.runtime, SYSTEM))


def state(staff):
    return staff.do("assessment.list", **WEI).data.assessments[0].state


def subjects(company):
    return [mail["Subject"].partition(" for ")[0] for mail in deliver(company)]


def test_an_assessment_goes_from_invitation_to_result(new_company):
    with (scanner := Clamd().start()).socket, new_company(clamd=scanner.address) as company:
        site, maya, omar = Site(company), company.staff("maya"), company.staff("omar")
        preview = maya.ask("assessment.assign", **WEI)
        assert all(words in preview.text for words in ("two hours", "reminder before the deadline", "23:59"))
        maya.confirm(preview)
        assert maya.ask("assessment.assign", **WEI).status == 409
        maya.do("assessment.configure", template="take-home", brief="A later brief.")

        [invitation] = deliver(company)
        path, wei = re.search(r"/c/assessment/\w+", invitation.get_body().get_content())[0], site.client()
        page = wei.get(path).text
        assert "two hours" in page
        assert not re.search("A later brief|CAN-|JOB-", page)

        def hand_in(*files, answer=""):
            return wei.post(path, data={"answer": answer}, files=[("files", file) for file in files] or None)

        assert hand_in().status_code == 422
        assert "empty.txt is empty" in hand_in(("empty.txt", b"")).text
        assert "20 files" in hand_in(*((f"{n}.txt", b"x") for n in range(21))).text
        assert hand_in(("film.mp4", bytes(27 * 2**20))).status_code == 413
        infected = hand_in(("bad.zip", MARK.encode()), answer="Kept <b>words</b>")
        assert ("refused bad.zip" in infected.text, "Kept &lt;b&gt;words" in infected.text) == (True, True)
        assert state(maya) == "invited"

        for _ in range(2):
            assert "We received your work" in hand_in(("work.html", b"<script>1</script>"), answer="See it.").text
        assert (subjects(company), len(notices(maya, "assessment_news"))) == (["We have your work"], 1)
        assert company.value("SELECT count(*) FROM app.v_assessment_awaiting_result") == 1
        shown = omar.do("assessment.list", **WEI)
        [file] = [block for block in shown.blocks if block.type == "file"]
        assert shown.data.assessments[0].answer == "See it."
        download = site.api("omar").get(file.path)
        assert download.content == b"<script>1</script>"
        assert download.headers["content-type"] == "application/octet-stream"
        assert download.headers["content-disposition"].startswith("attachment")
        assert [site.api(who).get(file.path).status_code for who in ("lucia", "ben")] == [404, 403]

        assert maya.ask("assessment.record", **WEI, score=12, out_of=10).asks_for == "score"
        assert maya.ask("assessment.record", **WEI, result="pass", score=8.5, out_of=10).outcome == "done"
        assert "Passed, 8.5 of 10" in omar.do("assessment.list", **WEI).text
        assert hand_in(answer="Too late").status_code == 409
        assert not re.search(r"8\.5|assed", wei.get(path).text)
        assert "Before: passed" in maya.ask("assessment.record", **WEI, result="failed").text
        maya.do("action.undo")
        assert (state(maya), company.standing("CAN-5004")) == ("handed_in", "Screening")


def test_a_deadline_is_announced_missed_and_extended_and_ending_the_application_cancels_it(company, maya):
    today = datetime.now(ZoneInfo("Asia/Tokyo")).date()
    assert maya.ask("assessment.assign", **WEI, due=str(today - timedelta(days=2))).asks_for == "due"
    set_for = maya.do("assessment.assign", **WEI, brief="Model a queue.", days=5, time_zone="Asia/Tokyo").data
    due = set_for.assessment.due_at.astimezone(ZoneInfo("Asia/Tokyo"))
    assert (due.date() - today, due.hour) == (timedelta(days=5), 23)
    path, wei = link_path(company, "assessment"), Site(company).client()
    watch(company)
    assert subjects(company) == ["Your exercise"]

    company.sql("UPDATE app.assessment SET remind_at = now()")
    for _ in range(2):
        watch(company)
    assert subjects(company) == ["A reminder of your exercise"]

    company.sql("UPDATE app.assessment SET due_at = now()")
    assert (state(maya), maya.do("assessment.list").data.total) == ("expired", 0)
    assert "deadline has passed" in wei.get(path).text
    assert wei.post(path, data={"answer": "Late"}).status_code == 409
    watch(company)
    assert "missed the deadline" in notices(maya, "assessment_news")[0].text

    maya.do("assessment.extend", **WEI, days=2)
    assert (subjects(company), "Hand it in" in wei.get(path).text) == (["More time"], True)

    preview = maya.ask("application.withdraw", **WEI)
    assert "1 assessment will be cancelled" in preview.text
    maya.confirm(preview)
    assert (state(maya), wei.get(path).status_code, subjects(company)) == ("cancelled", 404, [])
    assert "has ended" in maya.ask("assessment.assign", **WEI).text


def test_templates_cancelling_and_tests_taken_elsewhere(company, maya):
    maya.do("assessment.configure", template="SQL exercise", brief="Three queries.", days=3, out_of=20)
    maya.do("assessment.configure", template="sql exercise", brief="Four queries.")
    assert maya.do("assessment.templates", template="SQL test", version=1).data.templates[0].brief == "Three queries."
    assert maya.ask("assessment.assign", **WEI).asks_for == "template"
    assigned = maya.do("assessment.assign", **WEI, template="the SQL test").data.assessment
    assert (assigned.name, assigned.version_no, assigned.out_of) == ("SQL exercise", 2, 20)

    maya.do("assessment.cancel", **WEI)
    assert subjects(company) == []
    maya.do("assessment.configure", template="SQL exercise", retire=True)
    maya.do("assessment.assign", **WEI)
    assert subjects(company) == ["Your exercise"]

    elsewhere = maya.ask("assessment.record", **WEI, assessment="Codility", score=74, out_of=100)
    assert "Take-home still has no result" in elsewhere.text
    maya.confirm(elsewhere)
    assert maya.do("assessment.list", show="recorded").data.total == 1
    maya.do("action.undo")
    assert maya.do("assessment.list", show="recorded").data.total == 0

    maya.do("assessment.cancel", **WEI)
    assert "no longer need" in deliver(company)[0].get_body().get_content()
    assert company.staff("lucia").do("assessment.list", show="all").data.total == 0
