import pytest

from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.requisition.service import remind_of_waiting_drafts

JOB = {"job": "JOB-1001"}


@pytest.fixture
def omar(company):
    """The hiring manager of JOB-1001."""
    return company.staff("omar")


@pytest.fixture
def waiting(maya, helen):
    """JOB-1001 has changes that wait for Omar, then Grace, then Helen."""
    helen.do("approval.configure", steps=["hiring manager", "Department head", "helen@example.com"])
    maya.do("job.edit", **JOB, vacancies=2)
    maya.do("job.submit", **JOB, reason="A second team")


def buttons(reply):
    return [option.label for block in reply.blocks for option in getattr(block, "options", ())]


def told(company, kind):
    names = "SELECT split_part(u.name, ' ', 1) FROM app.notification JOIN app.app_user u ON u.id = user_id"
    return sorted(name for (name,) in company.sql(f"{names} WHERE kind = %s", kind))


@pytest.fixture(autouse=True)
def _no_earlier_news(company):
    company.sql("DELETE FROM app.notification")


@pytest.mark.usefixtures("waiting")
def test_each_step_is_taken_in_turn_and_only_the_last_mints_the_version(company, maya, omar, grace, helen):
    approvers = [omar, grace, helen]
    for approver in approvers:
        assert told(company, "approval_needed") == [approver.caller.actor.name.split()[0]]
        for other in approvers:
            shown = other.do("job.show", **JOB)
            assert ("Approve" in buttons(shown)) == (other is approver) == shown.data.is_my_turn
            assert len(other.do("approval.list").data.waiting_on_me) == (other is approver)
            assert other is approver or other.ask("job.approve", **JOB).status == 403
        assert maya.do("job.show", **JOB).data.version_no == 1
        assert f"Waiting for {approver.caller.actor.name}" in maya.do("approval.list").text
        approver.do("job.approve", **JOB, reason=f"Fine by {approver.email}")

    _, version = maya.do("job.history", **JOB).data.versions
    assert (version.reason, version.submission.submitted_by) == ("A second team", "Maya Okafor")
    assert [step.note for step in version.submission.steps] == [f"Fine by {each.email}" for each in approvers]
    same_terms = """SELECT count(*) FROM app.approval_decision JOIN app.job_version USING (content_hash)
                    WHERE version_no = 2"""
    assert company.value(same_terms) == 3
    assert (told(company, "approval_needed"), told(company, "approval_settled")) == ([], ["Maya"])


def test_by_default_only_a_department_head_approves(maya, omar, helen, grace):
    maya.do("job.edit", **JOB, vacancies=2, add_requirements=["Redis"])
    assert "waiting for Grace Lindqvist" in maya.do("job.submit", **JOB).text
    assert [each.ask("job.approve", **JOB).status for each in (maya, omar, helen)] == [403] * 3
    assert grace.do("job.approve", **JOB).data.change_reason == "Changed requirements, vacancies"


@pytest.mark.usefixtures("waiting")
def test_an_edit_restarts_the_chain_and_undoing_it_does_not(company, maya, omar, grace):
    omar.do("job.approve", **JOB)
    preview = grace.ask("job.approve", **JOB)
    assert "takes it back" in maya.do("job.edit", **JOB, vacancies=3).text
    assert told(company, "approval_needed") == []
    assert grace.confirm(preview).outcome == "refused"
    maya.do("action.undo")
    assert told(company, "approval_needed") == ["Grace"]
    maya.do("job.edit", **JOB, vacancies=4)
    assert "waiting for Omar" in maya.do("job.submit", **JOB).text


@pytest.mark.usefixtures("waiting")
def test_a_submission_cannot_be_undone_once_someone_has_decided(maya, omar):
    omar.do("job.approve", **JOB)
    assert maya.ask("action.undo").outcome == "refused"


@pytest.mark.usefixtures("waiting")
def test_a_submission_keeps_its_steps_until_it_is_submitted_again(maya, helen, grace):
    assert "already waiting for approval by Omar" in maya.ask("job.submit", **JOB).text
    assert "keeps its steps" in helen.do("approval.configure", use_default=True).text
    assert grace.ask("job.approve", **JOB).status == 403
    maya.do("job.submit", **JOB)
    assert grace.do("job.approve", **JOB).data.version_no == 2


def test_a_departments_chain_comes_before_the_companys(maya, helen):
    helen.do("approval.configure", steps=["Omar Siddiqui"], department="engineering")
    for job in ("JOB-1001", "JOB-1002"):
        maya.do("job.edit", job=job, vacancies=9)
    assert "waiting for Omar" in maya.do("job.submit", job="JOB-1001").text
    assert "waiting for Grace" in maya.do("job.submit", job="JOB-1002").text
    assert "In Engineering: Omar Siddiqui." in maya.do("approval.list").text
    assert helen.do("approval.configure", department="Engineering", use_default=True).data.after == ["Department head"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "It is now: Department head"),
        ({"steps": ["department head"]}, "already the chain"),
        ({"steps": ["recruiter"]}, "neither a colleague nor a role"),
        ({"steps": ["victor@example.com"]}, "Victor Hale cannot approve"),
        ({"steps": ["omar@example.com", "Omar Siddiqui"]}, "only once"),
        ({"steps": ["hiring manager"], "department": "Enginering"}, "no department called"),
    ],
)
def test_a_chain_that_cannot_work_is_refused(helen, arguments, cause):
    assert cause in helen.ask("approval.configure", **arguments).text


@pytest.mark.parametrize(
    ("step", "cause"),
    [("hiring manager", "nobody has the Hiring manager role"), ("omar@example.com", "Omar Siddiqui has no")],
)
def test_a_step_that_nobody_can_take_is_refused_at_submission(company, maya, helen, step, cause):
    helen.do("approval.configure", steps=["department head", step])
    maya.do("job.edit", job="JOB-1006", vacancies=2)
    assert f"at step 2 of its chain, {cause}" in maya.ask("job.submit", job="JOB-1006").text
    assert told(company, "approval_needed") == []


def test_nobody_approves_their_own_submission_if_anyone_else_could(helen, grace, company):
    grace.do("job.edit", **JOB, vacancies=2)
    grace.do("job.submit", **JOB)
    preview = grace.ask("job.approve", **JOB)
    assert "You submitted this yourself" in preview.text
    helen.do("user.grant", user="dev@example.com", name="Dev Rao", role="department_head", department="Engineering")
    assert "waiting for Dev Rao" in grace.confirm(preview).text
    assert company.staff("dev").do("job.approve", **JOB).data.version_no == 2


def test_two_steps_of_one_role_go_to_two_people(company, maya, helen, grace):
    helen.do("user.grant", user="dev@example.com", name="Dev Rao", role="department_head")
    helen.do("approval.configure", steps=["department head", "department head"])
    maya.do("job.edit", **JOB, vacancies=2)
    maya.do("job.submit", **JOB)
    assert "waiting for Dev Rao to" in grace.do("job.approve", **JOB).text
    assert grace.ask("job.approve", **JOB).status == 403


@pytest.mark.usefixtures("waiting")
def test_sending_back_needs_a_reason_which_the_submitter_sees(company, maya, omar, grace):
    omar.do("job.approve", **JOB)
    assert grace.ask("job.send_back", **JOB).asks_for == "reason"
    grace.do("job.send_back", **JOB, reason="One is enough")
    assert (told(company, "approval_needed"), told(company, "approval_settled")) == ([], ["Maya", "Omar"])
    for reply in (maya.do("job.show", **JOB), maya.do("approval.list"), maya.do("job.history", **JOB)):
        assert "One is enough" in reply.text
    assert "One is enough" not in company.staff("ben").do("job.show", **JOB).model_dump_json()
    assert "waiting for Omar" in maya.do("job.submit", **JOB).text


@pytest.mark.usefixtures("waiting")
def test_a_long_wait_and_a_stale_draft_are_each_mentioned_once(company, omar):
    def days_later(days):
        company.sql("DELETE FROM app.notification")
        company.sql("UPDATE app.job_draft SET remind_at = remind_at - make_interval(days => %s)", days)
        remind_of_waiting_drafts.run(Caller(company.runtime, SYSTEM))
        return told(company, "approval_needed"), told(company, "job_reminder")

    omar.do("job.edit", job="JOB-1003", vacancies=2)
    assert days_later(2) == ([], [])
    assert days_later(2) == (["Omar"], ["Maya"])
    assert days_later(9) == ([], [])
    assert days_later(2) == ([], ["Jonas", "Omar"])
    assert days_later(30) == ([], [])


def test_an_administrator_sees_an_approval_that_nobody_can_take(helen, grace, waiting):
    assert helen.do("approval.list").data.stuck == []
    helen.do("user.revoke", user="omar@example.com")
    listed = helen.do("approval.list")
    assert [each.job.code for each in listed.data.stuck] == ["JOB-1001"]
    assert "a step that nobody can take" in listed.text
    assert grace.do("approval.list").data.stuck == []
