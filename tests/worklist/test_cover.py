from datetime import UTC, datetime, timedelta

from services.notifications.dto import Notice
from services.notifications.service import notify
from tests.assistant.chat import PRIYA, WEI, Chat
from tests.worklist.scenes import lines, notices, receive_reply

SOON = datetime.now(UTC).date() + timedelta(days=5)


def run_out(company):
    company.sql("UPDATE app.cover SET starts_at = now() - interval '1 day', ends_at = now()")


def submitted(person, job):
    person.do("job.edit", job=job, vacancies=9)
    person.do("job.submit", job=job)


def test_a_recruiters_work_goes_to_her_cover_between_the_dates_only(company, maya, helen):
    jonas = company.staff("jonas")
    receive_reply(company, WEI)
    maya.do("task.create", title="Ring Priya", candidate=PRIYA)
    assert jonas.ask("assignment.cover", absent=maya.email, user=jonas.email, last_day=SOON).status == 403
    maya.do("assignment.cover", user=jonas.email, first_day=SOON, last_day=SOON)
    assert lines(jonas, "reply") == lines(jonas, "task") == []
    assert "already away" in maya.ask("assignment.cover", user=helen.email, last_day=SOON).text
    assert "already away" in jonas.ask("assignment.cover", user=maya.email, last_day=SOON).text

    company.sql("UPDATE app.cover SET starts_at = now()")
    assert [(each.candidate.code, each.covering_for) for each in lines(jonas, "reply")] == [(WEI, "Maya Okafor")]
    with helen.caller.transaction("test") as ctx:
        for kind in ("mail_reply", "feedback_owed"):
            notify(ctx, [maya.caller.actor.user_id], Notice(kind, "News.", "job.show", {"job": "JOB-1001"}, 1))
    assert (notices(jonas, "mail_reply"), notices(jonas, "feedback_owed")) == (["For Maya Okafor: News."], [])
    assert company.sql("SELECT due_at FROM app.notification WHERE text = 'News.' AND kind = 'mail_reply'") == [(None,)]
    done = jonas.do("task.complete", task="ring").data.task
    assert (done.done_by, done.assignee) == ("Jonas Weber", "Maya Okafor")

    assert company.staff("omar").ask("assignment.cover", absent=maya.email, end=True).outcome == "refused"
    maya.do("assignment.cover", end=True)
    assert lines(jonas, "reply") == []
    assert [each.state for each in jonas.do("assignment.away", user=maya.email).data.covers] == ["ended"]


def test_cover_lends_jobs_within_a_role_and_never_a_role(company, maya):
    omar, lucia, ben = map(company.staff, ("omar", "lucia", "ben"))
    assert lucia.ask("candidate.show", candidate=WEI).status == 404
    assert "gains access" in omar.do("assignment.cover", user=lucia.email, last_day=SOON).text
    assert lucia.ask("candidate.show", candidate=WEI).outcome == "answered"
    assert lucia.ask("candidate.show", candidate="CAN-5010").status == 404
    run_out(company)
    assert lucia.ask("candidate.show", candidate=WEI).status == 404

    receive_reply(company, WEI)
    maya.do("task.create", title="Ring Wei", candidate=WEI)
    assert "nobody covers" in maya.do("assignment.cover", user=ben.email, last_day=SOON).text
    assert ben.ask("candidate.show", candidate=WEI).status == 404
    assert ben.ask("application.move", candidate=PRIYA, stage="Offer").status == 403
    assert "Wei" not in ben.do("me.agenda").text + ben.do("task.list").text


def test_a_stand_in_approves_on_the_record_but_never_their_own_job(company, maya, helen, grace):
    omar = company.staff("omar")
    submitted(maya, "JOB-1001")
    submitted(helen, "JOB-1002")
    assert "Approvals will wait" in grace.do("assignment.cover", user=omar.email, last_day=SOON).text
    assert omar.ask("job.approve", job="JOB-1001").status == helen.ask("job.approve", job="JOB-1001").status == 403
    run_out(company)

    grace.do("assignment.cover", user=helen.email, last_day=SOON)
    assert [(each.job.code, each.label) for each in lines(helen, "job_approval")] == [("JOB-1001", "Grace Lindqvist")]
    assert helen.ask("job.approve", job="JOB-1002").status == 403
    helen.do("job.approve", job="JOB-1001")
    assert "Helen Park (for Grace Lindqvist)" in maya.do("job.history", job="JOB-1001").text


def test_an_approver_is_chased_once_a_day_whoever_asks(company, maya, helen, grace):
    assert "Nothing" in maya.ask("approval.remind").text
    submitted(maya, "JOB-1001")
    assert "waiting for you" in grace.ask("approval.remind").text
    assert company.staff("lucia").ask("approval.remind", job="JOB-1001").status == 404
    assert "Reminded Grace Lindqvist" in Chat(maya).say("nudge grace about the backend approval").text
    assert notices(grace, "approval_needed")[0].startswith("A reminder from Maya Okafor")
    assert "already had a reminder" in helen.ask("approval.remind", job="JOB-1001").text
    company.sql("UPDATE app.approval_reminder SET created_at = now() - interval '25 hours'")
    grace.do("notification.configure", approvals="off")
    assert "can't send" in helen.ask("approval.remind", job="JOB-1001").text


def test_cover_is_arranged_and_ended_in_plain_words(company, maya):
    chat = Chat(maya)
    cover = chat.say("I'm on holiday next week, Jonas is covering").data.cover
    assert (cover.covering.name, cover.absent.name, cover.first_day.weekday()) == ("Jonas Weber", "Maya Okafor", 0)
    assert company.value("SELECT count(*) FROM app.cover") == 0
    chat.say("yes")
    assert chat.say("cancel my cover").data.is_ended
    chat.say("yes")
    assert maya.do("assignment.away").data.covers == []


def test_a_longer_cover_may_not_run_into_the_colleagues_own_absence(company, maya, helen):
    jonas, later = company.staff("jonas"), SOON + timedelta(days=3)
    maya.do("assignment.cover", user=jonas.email, last_day=SOON)
    jonas.do("assignment.cover", user=helen.email, first_day=later, last_day=later)
    assert "already away" in maya.ask("assignment.cover", last_day=later).text
    assert maya.do("assignment.cover", last_day=later - timedelta(days=1)).data.cover.covering.name == "Jonas Weber"
