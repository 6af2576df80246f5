"""What one step of hiring does to the others."""

from services.offer.service import watch_offers
from tests.calendar.diary import next_week, run
from tests.links import link_path
from tests.offers.steps import PRIYA, TOM, WEI, issued, notices, state
from tests.web.site import Site


def under_way(company, maya):
    maya.do("interview.schedule", **PRIYA, panel="Ana, Ben Carter", start=next_week(10).isoformat())
    maya.do("assessment.assign", **PRIYA)
    issued(company)


def test_undoing_a_hire_takes_back_only_an_acceptance_that_nobody_gave(company, maya):
    under_way(company, maya)
    maya.do("application.create", **PRIYA, job="JOB-1002")
    backend, link = PRIYA | {"job": "JOB-1001"}, link_path(company, "offer")
    assert "stays active for Data Analyst" in maya.do("application.hire", **backend).text
    undone = maya.do("action.undo").text
    assert all(each in undone for each in ("Interviews that were", "Assessments that were", "for an answer again"))
    assert state(company) == ("issued", 1, "issued")

    yes = {"version": 1, "answer": "accepted", "name": "Priya Raman"}
    assert "You accepted" in Site(company).client().post(f"{link}/answer", data=yes).text
    maya.do("application.hire", **backend)
    maya.do("action.undo")
    assert state(company)[0] == "accepted"

    assert "An offer was sent to Priya Raman" in maya.do("application.reject", **backend, reason="References").text
    assert "does not come back" in maya.do("application.reinstate", **backend).text


def test_a_job_that_stops_says_what_goes_on_and_hurries_nobody(company, maya):
    under_way(company, maya)
    left = "1 booked interview, 1 open assessment, 1 issued offer"
    assert left in maya.do("job.hold", job="JOB-1001").text
    assert left in maya.do("job.close", job="JOB-1001", outcome="cancelled").text
    company.sql("UPDATE app.offer SET remind_at = now()")
    run(company, watch_offers)
    assert "has not been reminded" in notices(maya)[0]
    assert "a colleague called be" in maya.ask("interview.edit", **PRIYA, add="be").text


def test_whoever_pulls_out_after_being_hired_frees_the_vacancy(company, maya):
    issued(company)
    for whom in (PRIYA, TOM):
        maya.do("application.hire", **whom)
        assert "vacancy is free again" in maya.do("application.withdraw", **whom).text
        assert maya.ask("action.undo").outcome == "refused"
        assert company.standing(whom["candidate"]) == "withdrawn"
    assert state(company)[0] == "reneged"
    maya.do("application.hire", **WEI)


def test_holiday_cover_counts_as_time_off(maya, grace):
    grace.do("assignment.cover", user="helen@example.com", last_day=next_week(10).date().isoformat())
    asked = maya.ask("interview.schedule", **PRIYA, panel="Grace", start=next_week(10).isoformat())
    assert (asked.outcome, "Grace Lindqvist" in asked.text) == ("needs_input", True)
