"""Notifications reach people once: as cards that can be acted on, or by mail."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from channels.teams import framework
from channels.teams.tasks import send_notifications
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.notifications.dto import Notice
from services.notifications.service import announce_strong_applicants, notify
from tests.company import cv_text
from tests.mail.post import deliver
from tests.teams.client import Card
from tests.teams.conftest import BASE_URL, connected_tenant
from tests.teams.microsoft import Microsoft
from tests.teams.soundness import assert_valid

STRONG = "Built services in Python and PostgreSQL, on Docker, Kubernetes and AWS."


@pytest.fixture
def tenant(new_company):
    with new_company(base_url=BASE_URL) as company, connected_tenant(company) as tenant:
        deliver(company)
        company.sql("DELETE FROM app.notification; DELETE FROM app.new_applicant")
        yield tenant


def installed(tenant, name):
    person = tenant.person(name)
    tenant.link(name)
    person.post(person.activity("installationUpdate", action="add"))
    tenant.microsoft.chats[person.chat].clear()
    return person


@pytest.fixture
def maya(tenant):
    return installed(tenant, "maya")


def tell(tenant, text="News.", name="maya", kind="job_status", job=1):
    user_id = tenant.company.staff(name).caller.actor.user_id
    with Caller(tenant.company.runtime, SYSTEM).transaction("test") as ctx:
        notify(ctx, [user_id], Notice(kind, text, "job.show", {"job": "JOB-1001"}, job))


def send(tenant, passed="0 seconds"):
    tenant.company.sql(f"""
        UPDATE app.new_applicant SET arrived_at = arrived_at - interval '{passed}';
        UPDATE app.notification SET due_at = due_at - interval '{passed}',
                                    created_at = created_at - interval '{passed}'""")
    tenant.work(announce_strong_applicants, send_notifications)


def test_an_approval_is_given_from_its_card_through_a_preview(tenant):
    grace, recruiter = installed(tenant, "grace"), tenant.company.staff("maya")
    recruiter.do("job.edit", job="JOB-1001", location="Leeds")
    recruiter.do("job.submit", job="JOB-1001", reason="The team has moved")
    send(tenant)
    [card] = grace.cards
    assert_valid(card)
    assert "needs your approval" in card.text
    assert "Leeds" in card.text
    grace.press(card, "Send back")
    assert grace.cards[-1].of_type("Input.")
    grace.press(card, "Approve")
    assert recruiter.do("job.show", job="JOB-1001").data.awaits_approval
    assert "is approved" in Card(grace.press(grace.cards[-1], "Approve a job")["value"]).text
    assert not recruiter.do("job.show", job="JOB-1001").data.awaits_approval


def test_an_import_makes_one_card_and_only_once_it_is_over(tenant, maya):
    helen, names = tenant.company.staff("helen"), ["Dana Reyes", "Ivo Marek", "Nell Osei"]
    cvs = [cv_text(name, f"{name.split()[0]}@example.org", STRONG) for name in names]
    helen.upload(cvs[0], cv_text("Una Baker", "una@example.org", "Ran a bakery."), job="JOB-1001")
    send(tenant)
    helen.do("intake.upload", files=[{"filename": "cv.txt", "content": cv.encode()} for cv in cvs[1:]], job="JOB-1001")
    send(tenant, "5 minutes")
    assert maya.cards == []
    send(tenant, "1 minute")
    send(tenant, "1 minute")
    [card] = maya.cards
    assert_valid(card)
    assert card.text.startswith("3 strong new applicants for Senior Backend Engineer (JOB-1001).")
    assert [name for name in [*names, "Una Baker"] if name in card.text] == names


def test_someone_who_may_not_see_scores_hears_of_no_strong_applicant(tenant, maya):
    company = tenant.company
    company.staff("helen").upload(cv_text(did=STRONG), job="JOB-1001")
    company.sql("UPDATE app.new_applicant SET arrived_at = arrived_at - interval '1 minute'")
    tenant.work(announce_strong_applicants)
    assert "strong new applicant" in company.staff("maya").do("notification.list").text
    company.sql("UPDATE ref.role SET sees_scores = false WHERE key = 'recruiter'")
    company.staff("helen").upload(cv_text("Ivo Marek", "ivo@example.org", STRONG), job="JOB-1001")
    send(tenant, "1 minute")
    assert (maya.cards, deliver(company)) == ([], [])
    assert "strong" not in company.staff("maya").do("notification.list").text
    assert company.value("SELECT count FROM app.notification") == 1


def test_several_workers_send_it_once(tenant, maya, monkeypatch):
    for name, value in tenant.microsoft.environment.items():
        monkeypatch.setenv(name, value)
    tell(tenant)
    tell(tenant, name="helen")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send_notifications.run, [Caller(tenant.company.runtime, SYSTEM)] * 4))
    assert [card.text for card in maya.cards] == ["News."]
    assert [mail["To"] for mail in deliver(tenant.company)] == ["helen@example.com"]


def test_one_that_was_throttled_is_sent_later_and_one_in_doubt_is_not(tenant, maya, monkeypatch):
    monkeypatch.setattr(framework, "SEND_TIMEOUT_SECONDS", 1)
    tell(tenant)
    tenant.microsoft.failures = [(429, {"Retry-After": "120"})]
    send(tenant)
    send(tenant, "1 minute")
    assert maya.cards == []
    tenant.microsoft.is_slow_to_answer = True
    send(tenant, "2 minutes")
    send(tenant, "1 hour")
    assert (len(maya.cards), deliver(tenant.company)) == (1, [])


def test_one_for_a_teams_that_is_down_is_kept(tenant, maya):
    with Microsoft() as gone:
        pass
    tenant.company.sql(
        "UPDATE app.teams_chat SET address = jsonb_set(address, '{service_url}', to_jsonb(%s::text))", gone.service_url
    )
    tell(tenant)
    send(tenant)
    maya.say("help")
    send(tenant, "1 minute")
    assert maya.cards[-1].text == "News."


@pytest.mark.parametrize("how", ["removed", "blocked"])
def test_without_the_bot_it_comes_by_mail_until_they_are_back(tenant, maya, how):
    if how == "removed":
        maya.post(maya.activity("installationUpdate", action="remove"))
    else:
        tenant.microsoft.blocked.add(maya.chat)
    tenant.company.staff("helen").upload(cv_text(did=STRONG), job="JOB-1001")
    send(tenant, "1 minute")
    [mail] = deliver(tenant.company)
    text = mail.get_body(["plain"]).get_content()
    assert (mail["To"], maya.cards) == ("maya@example.com", [])
    assert "A strong new applicant" in text
    assert f"{BASE_URL}/notifications" in text
    assert not re.search("Dana|Reyes|CAN-", mail.as_string())
    tenant.microsoft.blocked.clear()
    maya.say("help")
    tell(tenant)
    send(tenant)
    assert (maya.cards[-1].text, deliver(tenant.company)) == ("News.", [])


def test_quiet_hours_hold_it_back_until_they_are_lifted(tenant, maya):
    now, herself = datetime.now(UTC), tenant.company.staff("maya")
    start, end = (f"{now + timedelta(hours=hours):%H:%M}" for hours in (-1, 1))
    herself.do("notification.configure", quiet_from=start, quiet_until=end, time_zone="UTC")
    tell(tenant)
    send(tenant)
    assert maya.cards == []
    assert "News." in herself.do("notification.list").text
    herself.do("notification.configure", no_quiet_hours=True)
    send(tenant)
    assert len(maya.cards) == 1


def test_the_digest_is_one_card_of_what_is_still_unread(tenant, maya):
    herself = tenant.company.staff("maya")
    herself.do(
        "notification.configure",
        digest_at=f"{datetime.now(UTC) + timedelta(hours=2):%H:%M}",
        duplicates="off",
        everything_else="digest",
        time_zone="UTC",
    )
    tell(tenant, "Read already.", job=4)
    herself.do("notification.read")
    for text, kind in (("On hold.", "job_status"), ("Yours now.", "assignment"), ("Unwanted.", "duplicates")):
        tell(tenant, text, kind=kind)
    send(tenant)
    assert maya.cards == []
    send(tenant, "1 day")
    send(tenant, "1 day")
    [digest] = maya.cards
    assert_valid(digest)
    assert digest.text == "Your daily digest, with 2 new notifications.\nOn hold.\n›\nYours now.\n›"


def test_someone_who_has_lost_access_is_sent_nothing(tenant):
    omar = installed(tenant, "omar")
    tell(tenant, name="omar")
    tenant.company.staff("helen").do("user.revoke", user="omar@example.com")
    send(tenant)
    assert (omar.cards, deliver(tenant.company)) == ([], [])
    assert tenant.company.value("SELECT count(due_at) FROM app.notification") == 0
