from tests.assistant.chat import PRIYA, TOM, WEI
from tests.mail.post import deliver, states, text_of

WHY = {"reason": "No experience of payments"}
EVERYONE = {"job": "JOB-1001", "matching": {}}


def test_by_default_nobody_is_told_and_buttons_add_the_mail(company, maya):
    preview = maya.ask("application.reject", candidate=TOM, **WHY)
    assert "sends them no message" in preview.text
    now, later = (option for block in preview.blocks for option in getattr(block, "options", ()))
    assert "decided not to take your application further" in maya.ask(now.intent, **now.arguments).text
    assert "09:00" in maya.ask(later.intent, **later.arguments).text
    maya.confirm(preview)
    assert states(company) == []


def test_now_and_later_and_the_reason_stays_inside(company, maya):
    maya.do("application.reject", candidate=TOM, mail="now", **WHY)
    due = maya.do(
        "application.reject", candidate=WEI, mail="later", template="position filled", **WHY
    ).data.mailing.due_at
    [mail] = deliver(company)
    assert (mail["To"], "payments" in text_of(mail)) == ("tom.becker@example.org", False)
    assert due.weekday() < 5
    company.sql("UPDATE app.mail_message SET due_at = now()")
    assert "been filled" in text_of(*deliver(company))


def test_a_bulk_rejection_says_who_has_no_address(company, maya):
    maya.do("candidate.update", candidate=WEI, clear=["email"])
    preview = maya.ask("application.reject", **EVERYONE, mail="now", **WHY)
    assert "No mail goes to Wei Chen (CAN-5004): no usable e-mail address" in preview.text
    maya.confirm(preview)
    assert [company.standing(each) for each in (PRIYA, TOM, WEI)] == ["rejected"] * 3
    assert len(deliver(company)) == 2


def test_someone_skipped_after_the_preview_gets_no_mail(company, maya):
    preview = maya.ask("application.reject", **EVERYONE, mail="now", **WHY)
    company.staff("jonas").do("application.move", candidate=TOM, stage="Interview")
    assert maya.confirm(preview).outcome == "done"
    assert {mail["To"] for mail in deliver(company)} == {"priya.raman@example.org", "wei.chen@example.org"}


def test_reinstating_and_undoing_stop_the_mail(company, maya):
    maya.do("application.reject", candidates=[TOM, WEI], mail="now", **WHY)
    assert "had not left, and is cancelled" in maya.do("application.reinstate", candidate=WEI).text
    maya.do("application.reject", candidate=PRIYA, mail="now", **WHY)
    assert "had not left, and is cancelled" in maya.do("action.undo").text
    assert [mail["To"] for mail in deliver(company)] == ["tom.becker@example.org"]
    assert "already gone" in maya.do("application.reinstate", candidate=TOM).text
    assert "no longer rejected" in maya.ask("message.resend", candidate=WEI).text


def test_the_rejected_can_be_told_afterwards_once_each_and_nobody_else(company, maya):
    maya.do("application.reject", candidate=TOM, mail="now", **WHY)
    maya.do("application.reject", candidate=WEI, **WHY)
    assert "has not been rejected" in maya.ask("message.send", candidate=PRIYA, template="rejection").text
    told = maya.do("message.send", **EVERYONE, status="rejected", template="rejection")
    assert "Tom Becker (CAN-5002): already told" in told.text
    assert [mail["To"] for mail in deliver(company)] == ["tom.becker@example.org", "wei.chen@example.org"]


def test_someone_who_has_applied_again_is_not_one_of_the_rejected(company, maya):
    maya.do("application.reject", candidates=[TOM, WEI], **WHY)
    maya.do("application.create", candidate=TOM, job="JOB-1001", override_reason="The role has changed")
    maya.do("message.send", **EVERYONE, status="rejected", template="rejection")
    assert [mail["To"] for mail in deliver(company)] == ["wei.chen@example.org"]


def test_a_waiting_rejection_does_not_reach_someone_taken_on_again(company, maya):
    maya.do("application.reject", candidate=TOM, mail="now", **WHY)
    maya.do("application.create", candidate=TOM, job="JOB-1001", override_reason="The role has changed")
    assert deliver(company) == []


def test_good_news_written_before_a_rejection_is_held(company, maya):
    maya.do("message.send", candidate=TOM, template="update")
    maya.do("application.reject", candidate=TOM, **WHY)
    assert (deliver(company), states(company)) == ([], ["held"])
    preview = maya.ask("message.resend", candidate=TOM)
    assert "rejected since this was written" in preview.text
    maya.confirm(preview)
    assert len(deliver(company)) == 1
