from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.posting.service import live_adverts
from tests.web.site import Site

JOB = "JOB-1001"


def live(company, destination="careers_site"):
    with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
        return live_adverts(ctx, destination, job_id=1)


def test_an_advert_keeps_its_words_until_a_person_publishes_new_ones(company, maya, helen, grace):
    def approve(**changes):
        maya.do("job.edit", job=JOB, **changes)
        maya.do("job.submit", job=JOB, reason="Changed")
        grace.do("job.approve", job=JOB)
        return maya.do("posting.list", job=JOB).data.postings[0].is_outdated

    [first] = live(company)
    assert first.must_have == ["Python, 4+ years", "PostgreSQL"]
    assert (first.pay, first.salary_min) == (None, None)
    assert "already advertised" in maya.ask("posting.publish", job=JOB).text
    assert not approve(add_requirements=["Kafka, weight 1.5"], salary_max=110_000)
    assert approve(title="Staff Engineer", add_questions=["Can you work in the UK? (yes/no)"])
    assert live(company) == [first]
    assert "earlier words" in maya.do("notification.list").text

    preview = maya.ask("posting.publish", job=JOB)
    assert "acknowledgement" in preview.text
    assert "85,000" not in preview.text
    assert live(company) == [first]
    maya.confirm(preview)
    [second] = live(company)
    assert (second.title, second.key) == ("Staff Engineer", first.key)
    maya.do("posting.publish", job=JOB, show_pay=True)
    assert live(company)[0].pay == "GBP 85,000 to 110,000"
    history = maya.do("posting.list", job=JOB, history=True).data.postings
    assert [each.advert.state for each in history] == ["live", "replaced", "replaced"]


def test_where_adverts_go_and_when_they_come_down(company, maya, helen):
    assert "post to job boards" in maya.ask("posting.publish", job=JOB, destinations="LinkedIn").text
    helen.do("posting.publish", job=JOB, destinations=["linkedin"], board="Otta")
    assert len({each[0].path for each in (live(company), live(company, "linkedin"), live(company, "other_board"))}) == 3
    assert maya.ask("posting.publish", job=JOB, destinations="internal").outcome == "refused"

    assert "LinkedIn" in maya.do("job.hold", job=JOB).text
    assert live(company) == live(company, "linkedin") == []
    maya.do("job.reopen", job=JOB)
    maya.do("posting.withdraw", job=JOB, board="otta")
    preview = maya.ask("job.close", job=JOB, outcome="cancelled")
    assert "advert on the careers site and LinkedIn comes down" in preview.text
    maya.confirm(preview)
    assert live(company) == []
    maya.do("action.undo")
    assert (len(live(company)), len(live(company, "linkedin")), live(company, "other_board")) == (1, 1, [])

    maya.do("job.close", job=JOB, outcome="cancelled")
    maya.do("job.reopen", job=JOB)
    maya.do("job.close", job=JOB, outcome="cancelled")
    maya.do("action.undo")
    assert live(company) == []
    maya.do("posting.publish", job=JOB)
    assert "comes down" in maya.do("posting.publish", job=JOB, destinations="internal").text
    assert (live(company), len(live(company, "internal"))) == ([], 1)


def test_adverts_in_peoples_own_words(company):
    helen = Site(company).api("helen")
    for words, intent, said in [
        ("get the designer role onto LinkedIn and Indeed", "posting.publish", "on Indeed and LinkedIn?"),
        ("publish backend with the pay range", "posting.publish", "GBP 85,000 to 100,000"),
        ("advertise the accountant job on Workopolis", "posting.publish", "on Workopolis?"),
        ("advertise the warehouse job internally only", "posting.publish", "for staff only?"),
        ("take the marketing ad off our website", "posting.withdraw", "off the careers site?"),
        ("where's the analyst job advertised?", "posting.list", "/careers/jobs/data-analyst-karachi-"),
    ]:
        reply = helen.post("/api/v1/chat", json={"text": words}).json()
        assert (reply["intent"], said in reply["text"]) == (intent, True), (words, reply["text"])
