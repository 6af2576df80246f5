from datetime import timedelta

import pytest

from services.mail.dto import SECRET, TryLater, Undeliverable
from services.mail.service import can_send_mail, mail_staff
from tests.mail.post import Recorder, deliver, go_live, let_pass, make_rounds

LINK = "https://jobs.example.com/sign-in/Zq81-very-secret"


def send_link(staff):
    with staff.caller.transaction("test") as ctx:
        mail_staff(ctx, ctx.actor.user_id, "Sign in", f"Open {SECRET}", secret=LINK, lifetime=timedelta(minutes=15))


def tables_with(company, text):
    tables = company.sql("""SELECT schemaname || '.' || tablename FROM pg_tables
                            WHERE schemaname NOT IN ('pg_catalog', 'information_schema')""")
    looks = (f"SELECT '{name}' FROM {name} t WHERE strpos(t::text, '{text}') > 0" for (name,) in tables)
    return [name for (name,) in company.sql(" UNION ".join(looks))]


def test_a_link_leaves_at_once_and_is_then_nowhere(company, maya):
    go_live(company)
    send_link(maya)
    assert tables_with(company, "very-secret") == ["app.mail_secret"]
    [mail] = deliver(company, after="0 seconds")
    assert (mail["To"], mail.get_content().strip()) == ("maya@example.com", f"Open {LINK}")
    assert tables_with(company, "very-secret") == []
    assert deliver(company) == []


@pytest.mark.parametrize("error", [TryLater(f"busy with {LINK}"), Undeliverable(f"spam: {LINK}"), TimeoutError()])
def test_a_link_that_cannot_leave_is_wiped_too(company, maya, error):
    class Failing(Recorder):
        def send(self, mail, reference):
            raise error

    go_live(company)
    send_link(maya)
    deliver(company, Failing(), after="0 seconds")
    let_pass(company, "16 minutes")
    make_rounds(company, None)
    assert tables_with(company, "very-secret") == []
    assert deliver(company) == []


def test_the_demo_sends_nothing_and_keeps_no_link(company, maya):
    send_link(maya)
    assert tables_with(company, "very-secret") == []
    make_rounds(company, transport := Recorder())
    assert (transport.sent, company.sql("SELECT state FROM app.mail_message")) == ([], [("captured",)])
    with maya.caller.transaction("test") as ctx:
        assert not can_send_mail(ctx)


def test_a_rollback_takes_the_mail_with_it(company, maya):
    def change_of_mind():
        with maya.caller.transaction("test") as ctx:
            mail_staff(ctx, ctx.actor.user_id, "News", "Something happened.")
            raise KeyError

    with pytest.raises(KeyError):
        change_of_mind()
    assert deliver(company) == []


def test_someone_revoked_meanwhile_gets_nothing(company, maya, helen):
    go_live(company)
    send_link(company.staff("ben"))
    helen.do("user.revoke", user="ben@example.com")
    assert deliver(company) == []
