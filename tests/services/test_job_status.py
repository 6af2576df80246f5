"""Holding, closing and reopening, and the history that they and approvals leave."""

import pytest

from tests.assistant.chat import Chat
from tests.company import cv_text
from tests.services.test_jobs import approve

JOB = {"job": "JOB-1001"}
STOPS = [("job.hold", {}), ("job.close", {"outcome": "filled"})]


@pytest.mark.parametrize(("intent", "arguments"), STOPS)
def test_a_stopped_job_takes_nobody_new_but_its_applicants_can_still_be_dealt_with(company, maya, intent, arguments):
    maya.do(intent, **JOB, **arguments)
    assert company.standing("CAN-5001") == "Interview"
    assert "until it is reopened" in maya.ask("application.create", candidate="CAN-5005", **JOB).text
    assert "until it is reopened" in maya.ask("application.move", candidate="CAN-5001", stage="Hired").text
    maya.do("application.move", candidate="CAN-5002", stage="Interview")
    maya.do("application.reject", candidate="CAN-5004", reason="Role filled")
    assert maya.ask("application.reinstate", candidate="CAN-5004").outcome == "refused"
    maya.do("job.reopen", **JOB)
    maya.do("application.create", candidate="CAN-5005", **JOB)


@pytest.mark.parametrize(("intent", "arguments"), STOPS)
def test_a_cv_for_a_stopped_job_waits_in_the_inbox(company, maya, intent, arguments):
    maya.do(intent, **JOB, **arguments)
    [item] = maya.upload(cv_text(), **JOB)
    assert "until it is reopened" in item.problem
    maya.do("job.reopen", **JOB)
    maya.do("intake.resolve", item=item.code)
    assert "Dana Reyes" in maya.do("application.list", **JOB, limit=200).text


def test_closing_counts_who_is_left_and_only_offers_to_reject_them(company, maya, grace):
    active = maya.do("job.show", **JOB).data.active_applications
    assert maya.ask("job.close", **JOB).asks_for == "outcome"
    assert f"still has {active} active applicants" in maya.ask("job.close", **JOB, outcome="filled").text
    chat = Chat(maya)
    chat.say("close JOB-1001 as filled")
    preview = chat.press(chat.say("yes"), "Reject the remaining")
    assert (preview.outcome, company.standing("CAN-5001")) == ("needs_confirmation", "Interview")
    chat.say("yes")
    assert company.standing("CAN-5001") == "rejected"
    assert [job.job.code for job in grace.do("job.list", status="closed").data.jobs] == ["JOB-1001"]


def test_closing_ends_an_approval_and_edits_but_a_hold_does_not(company, maya, grace):
    maya.do("job.hold", **JOB)
    maya.do("job.edit", **JOB, vacancies=2)
    assert (approve(maya, grace, "JOB-1001").status, maya.do("job.show", **JOB).data.version_no) == ("on_hold", 2)
    maya.do("job.edit", **JOB, vacancies=3)
    maya.do("job.submit", **JOB)
    company.sql("DELETE FROM app.notification")
    grace.do("job.close", **JOB, outcome="cancelled")
    assert company.sql("SELECT kind, user_id = %s FROM app.notification", maya.caller.actor.user_id) == [
        ("job_status", True)
    ]
    assert "not waiting" in grace.ask("job.approve", **JOB).text
    assert "is closed" in maya.ask("job.edit", **JOB, vacancies=4).text
    assert "is closed" in maya.ask("job.submit", **JOB).text


def test_closing_discards_a_draft_that_was_never_approved(maya):
    code = maya.do("job.draft", title="Cook", requirements=["Baking"]).data.job.code
    maya.do("job.submit", job=code)
    assert "Only an open job" in maya.ask("job.hold", job=code).text
    assert "Discarded" in maya.do("job.close", job=code).text
    assert maya.ask("job.show", job=code).status == 404
    maya.do("action.undo")
    assert maya.do("job.show", job=code).data.awaits_approval


def test_a_filled_jobs_title_passes_to_its_successor(maya, grace):
    maya.do("job.close", job="JOB-1006", outcome="filled")
    assert Chat(maya).say("show the staff accountant job").data.job.code == "JOB-1006"
    code = maya.do("job.draft", copy_of="JOB-1006").data.job.code
    approve(maya, grace, code)
    maya.do("application.create", candidate="CAN-5009", job=code)
    assert Chat(maya).say("show the staff accountant job").data.job.code == code
    assert Chat(maya).say("show JOB-1006").data.closed_as == "filled"


@pytest.fixture
def three_versions(company, maya, grace):
    """Version 2 came at 23:30 UTC on 10 March 2025, and version 3 today."""
    maya.do("job.edit", **JOB, add_requirements=["Redis"], salary_max=123_456)
    approve(maya, grace, "JOB-1001")
    maya.do("job.edit", **JOB, remove_requirements=["Kafka"], description="Run the platform.")
    approve(maya, grace, "JOB-1001")
    company.sql(
        """SET LOCAL session_replication_role = replica;
           UPDATE app.job_version SET created_at = '2025-01-01' WHERE job_id = 1 AND version_no = 1;
           UPDATE app.job_version SET created_at = '2025-03-10 23:30Z' WHERE job_id = 1 AND version_no = 2"""
    )


@pytest.mark.usefixtures("three_versions")
def test_any_two_versions_or_a_version_and_the_draft_are_compared(maya):
    def differences(**which):
        return maya.ask("job.history", **JOB, **which).text

    assert all(words in differences(version=3, other_version=1) for words in ("Redis · none →", "123,456", "Kafka"))
    assert "123,456" not in differences(version=2, other_version=3)
    assert "Description, added · Run the platform." in differences()
    assert "The latest is version 3" in differences(version=4)
    assert "has no draft" in differences(against_draft=True)
    maya.do("job.edit", **JOB, add_questions=["Can you work nights?"])
    assert "“Can you work nights?” · none → Yes or no" in differences(against_draft=True)


@pytest.mark.usefixtures("three_versions")
def test_the_version_in_force_follows_the_viewers_day(company, maya):
    def in_force(zone, day):
        company.sql("UPDATE app.app_user SET time_zone = %s", zone)
        return [version.version_no for version in maya.do("job.history", **JOB, on=day).data.versions]

    assert in_force("Europe/London", "2025-03-10") == [1, 2]
    assert in_force("Asia/Karachi", "2025-03-10") == [1]
    assert in_force("Europe/London", "2025-03-11") == [2]
    assert in_force("Europe/London", "2024-06-01") == []


@pytest.mark.usefixtures("three_versions")
def test_history_hides_pay_from_those_who_may_not_see_it(company):
    for which in ({}, {"version": 2}, {"version": 1, "other_version": 2}, {"on": "2025-04-01"}):
        shown = company.staff("ruth").do("job.history", **JOB, **which).model_dump_json()
        assert "Redis" in shown
        assert "123456" not in shown.replace(",", "")


def test_history_tells_who_changed_the_status_and_why(maya, grace):
    maya.do("job.hold", **JOB, reason="Budget freeze")
    grace.do("job.close", **JOB, outcome="cancelled", reason="Team disbanded")
    maya.do("job.reopen", **JOB)
    assert [
        (each.status, each.changed_by, each.reason) for each in maya.do("job.history", **JOB).data.statuses[2:]
    ] == [
        ("on_hold", "Maya Okafor", "Budget freeze"),
        ("closed", "Grace Lindqvist", "Cancelled: Team disbanded"),
        ("open", "Maya Okafor", None),
    ]
