"""Writing to candidates: what is previewed, what is queued and what leaves."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.assistant.chat import AIKO, PRIYA, TOM, WEI
from tests.mail.post import Recorder, deliver, go_live, let_pass, make_rounds, states, text_of

BACKEND = {"job": "JOB-1001"}


def test_what_is_confirmed_is_what_leaves_after_the_delay_and_only_once(company, maya):
    deliver(company)
    words = "Hi Priya,\n\n.a dot, a brace { x }, 王伟 and a long line " + "word " * 300 + "end"
    preview = maya.ask("message.send", candidate=PRIYA, text=words)
    assert words in preview.text
    assert "priya.raman@example.org" in preview.text
    assert deliver(company) == []
    maya.confirm(preview)
    assert deliver(company, after="2 minutes") == []
    [mail] = deliver(company, after="2 minutes")
    assert (mail["To"], text_of(mail)) == ("priya.raman@example.org", words)
    assert mail["Subject"] == "Your application for Senior Backend Engineer"
    assert deliver(company, after="1 day") == []
    assert "Mail sent" in maya.do("candidate.timeline", candidate=PRIYA).text


def test_an_unedited_template_is_sent_whole(company, maya):
    for name in ("acknowledgement", "update"):
        maya.do("message.send", candidate=PRIYA, template=name, text=None)
    for mail in deliver(company):
        assert text_of(mail).startswith("Hello Priya,")
        assert "Senior Backend Engineer" in text_of(mail)
        assert "{" not in text_of(mail) + mail["Subject"]
    assert states(company) == ["sent", "sent"]
    assert (
        maya.ask("message.send", candidate=PRIYA).asks_for
        == maya.ask("message.send", candidate=PRIYA, text=" ").asks_for
        == "text"
    )


@pytest.mark.parametrize(
    ("intent", "change"),
    [
        ("template.edit", {"template": "update", "text": "Something else."}),
        ("template.edit", {"template": "update", "reply_to": "other@example.com"}),
        ("candidate.update", {"candidate": PRIYA, "email": "new@example.org"}),
        ("candidate.update", {"candidate": PRIYA, "name": "Pria Raman"}),
    ],
)
def test_a_change_after_the_preview_brings_a_new_preview(company, maya, helen, intent, change):
    preview = maya.ask("message.send", candidate=PRIYA, template="update")
    helen.do(intent, **change)
    assert maya.confirm(preview).outcome == "needs_confirmation"
    assert states(company) == []


def test_a_waiting_mail_keeps_its_version_of_the_template(company, maya, helen):
    maya.do("message.send", candidate=PRIYA, template="update")
    helen.do("template.edit", template="update", text="Newer.", sender="offers@example.com", reply_to="hr@example.com")
    maya.do("message.send", candidate=TOM, template="update")
    old, new = deliver(company)
    assert ("still considering" in text_of(old), old["Reply-To"]) == (True, None)
    assert (text_of(new), new["From"].addresses[0].addr_spec, new["Reply-To"]) == (
        "Newer.",
        "offers@example.com",
        "hr@example.com",
    )
    assert [each.template_version for each in maya.do("message.list").data.messages] == [2, 1]


def test_a_selection_is_frozen_and_each_gets_their_own_mail(company, maya):
    preview = maya.ask("message.send", **BACKEND, matching={}, excluding=[PRIYA], text="Hi {{ first_name }}")
    maya.do("application.create", candidate=AIKO, **BACKEND)
    maya.do("application.withdraw", candidate=WEI)
    assert "Wei Chen (CAN-5004): changed after the preview" in maya.confirm(preview).text
    assert [(mail["To"], text_of(mail)) for mail in deliver(company)] == [("tom.becker@example.org", "Hi Tom")]


def test_later_means_the_senders_own_time(company, maya):
    company.sql("UPDATE app.app_user SET time_zone = 'Asia/Karachi' WHERE email = 'maya@example.com'")
    day = datetime.now(UTC).date() + timedelta(days=3)
    assert "14:30 PKT" in maya.do("message.send", candidate=PRIYA, text="Hi", send_at=f"{day} 14:30").text
    assert maya.do("message.send", candidate=TOM, text="Hi", send_at=str(day)).data.due_at == datetime(
        day.year, day.month, day.day, 9, tzinfo=ZoneInfo("Asia/Karachi")
    )
    assert deliver(company, after="2 days") == []
    for wrong in ("2020-01-01 10:00", "9999-12-31T23:59", "0001-01-01T00:00", "soon"):
        assert maya.ask("message.send", candidate=PRIYA, text="Hi", send_at=wrong).asks_for == "send_at"


def test_with_no_transport_mail_waits_visibly_and_goes_stale(company, maya):
    go_live(company)
    assert "No mail server is connected" in maya.do("message.send", candidate=PRIYA, text="Old news").text
    let_pass(company, "2 days")
    maya.do("message.send", candidate=TOM, text="Fresh")
    assert "No mail server is connected" in maya.do("message.list", show="waiting").text
    assert [text_of(mail) for mail in deliver(company)] == ["Fresh"]
    assert states(company) == ["held", "sent"]
    assert "may not have arrived" in maya.do("notification.list").text
    maya.do("message.resend")
    assert [text_of(mail) for mail in deliver(company)] == ["Old news"]
    assert maya.ask("message.resend").outcome == "refused"


def test_the_demo_keeps_mail_whatever_is_configured(company, maya):
    assert "no mail really leaves" in maya.do("message.send", candidate=PRIYA, text="Hi").text
    let_pass(company, "1 hour")
    make_rounds(company, transport := Recorder())
    assert (transport.sent, states(company)) == ([], ["captured"])


def test_cancelling_stops_only_what_was_meant(company, maya):
    jonas = company.staff("jonas")
    maya.do("message.send", candidate=WEI, text="Earlier")
    maya.do("message.send", candidate=PRIYA, text="Oops")
    jonas.do("message.send", candidate=AIKO, text="A colleague's")
    assert "Priya" in maya.do("message.cancel").text
    assert maya.ask("message.cancel").outcome == "refused"
    assert [text_of(mail) for mail in deliver(company)] == ["Earlier", "A colleague's"]
    assert "too late" in maya.ask("message.cancel", candidate=WEI).text
    assert "too late" in jonas.ask("action.undo").text
    maya.do("message.resend", candidate=PRIYA)
    assert [text_of(mail) for mail in deliver(company)] == ["Oops"]


def test_cancelling_several_is_previewed_and_owns_up_to_those_that_left(company, maya):
    maya.do("message.send", candidates=[PRIYA, TOM], text="Hi")
    preview = maya.ask("message.cancel")
    company.sql("UPDATE app.mail_message SET due_at = now() WHERE candidate_id = 1")
    assert len(deliver(company, after="0 seconds")) == 1
    assert "1 more had already left" in maya.confirm(preview).text
    assert sorted(states(company)) == ["cancelled", "sent"]


def test_mail_is_held_if_its_address_was_corrected_meanwhile(company, maya):
    maya.do("message.send", candidate=PRIYA, text="Hi")
    maya.do("candidate.update", candidate=PRIYA, email="priya@example.net")
    assert deliver(company) == []
    maya.do("message.resend", candidate=PRIYA)
    assert [mail["To"] for mail in deliver(company)] == ["priya@example.net"]


def test_erased_mail_is_gone_and_does_not_leave(company, maya):
    maya.do("message.send", candidate=PRIYA, text="Hi")
    company.sql("DELETE FROM app.mail_content")
    assert deliver(company) == []
    assert "Cancelled" in maya.do("message.list").text
    assert "erased" in maya.ask("message.resend", candidate=PRIYA).text


@pytest.mark.parametrize("text", ["\u200b", "\ufeff .", "Subject: Next steps"])
def test_no_blank_mail_reaches_a_candidate(maya, helen, text):
    assert maya.ask("message.send", candidate=PRIYA, text=text).asks_for == "text"
    assert helen.ask("template.edit", template="update", text=text).asks_for == "text"


@pytest.mark.parametrize(
    "text",
    [
        "About CAN-5001",
        "About CAN\u20115001",
        "re job-1001",
        "You scored 42 on our screen.",
        "You got 82/100 on our screening",
        "You were a 61% match",
        "Hi {{ score }}",
    ],
)
def test_no_code_or_score_reaches_a_candidate(maya, text):
    assert maya.ask("message.send", candidate=PRIYA, text=text).asks_for == "text"
    assert maya.ask("message.send", candidate=PRIYA, text="Hi", subject=text).asks_for == "subject"


def test_mail_is_scoped_to_the_job(company, maya, helen):
    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1001")
    maya.do("application.create", candidate=PRIYA, job="JOB-1006")
    maya.do("message.send", candidate=PRIYA, **BACKEND, subject="Backend", text="One")
    maya.do("message.send", candidate=PRIYA, job="JOB-1006", subject="Accounts", text="Two")
    rita, hidden = company.staff("rita"), str(maya.do("message.list").data.messages[0].id)
    for reply in (rita.do("message.list"), rita.do("candidate.timeline", candidate=PRIYA)):
        assert ("Backend" in reply.text, "Accounts" in reply.model_dump_json()) == (True, False)
    assert rita.do("message.list", message=hidden).data.total == 0
    assert rita.do("message.list").data.outbox.waiting == 1
    assert rita.ask("message.cancel", message=hidden).outcome == "refused"
    rita.do("message.cancel", everything=True)
    assert states(company) == ["cancelled", "waiting"]
    assert "Mail " not in company.staff("omar").do("candidate.timeline", candidate=PRIYA).text


def test_mail_follows_a_merge_and_its_reversal(company, maya, helen):
    maya.do("message.send", candidate="CAN-5011", text="For Thomas")
    helen.do("duplicate.merge", candidate=TOM, duplicate="CAN-5011", reason="They applied twice")
    assert maya.do("message.list", candidate=TOM).data.total == 1
    assert [mail["To"] for mail in deliver(company)] == ["thomas.becker@example.org"]
    helen.do("duplicate.unmerge", candidate=TOM, reason="Two people")
    assert [maya.do("message.list", candidate=each).data.total for each in (TOM, "CAN-5011")] == [0, 1]
