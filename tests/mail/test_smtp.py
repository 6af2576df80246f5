"""Against a real SMTP server on loopback, which insists on STARTTLS and a password."""

import asyncio
import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from services.mail.service import diagnose_smtp, smtp_transport
from tests.assistant.chat import PRIYA
from tests.mail.post import deliver, states, text_of

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated", "ignore:Requiring AUTH while")


class Postmaster:
    def __init__(self):
        self.received, self.passwords = [], []
        self.on_recipient, self.on_data = "250 OK", "250 OK"

    def authenticate(self, server, session, envelope, mechanism, login):
        self.passwords.append(login.password)
        return AuthResult(success=(login.login, login.password) == (b"jobs", b"hunter2"), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.on_recipient

    async def handle_DATA(self, server, session, envelope):
        if self.on_data[0] not in "45":
            self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if self.on_data == "hang up":
            server.transport.abort()
        if self.on_data == "silence":
            await asyncio.sleep(30)
        return self.on_data


@pytest.fixture
def serve(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    @contextmanager
    def serving(offers="starttls", **settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        usual = {"host": "127.0.0.1", "port": port, "sender": "jobs@example.com", "per_minute": 100_000}
        usual |= {"username": "jobs", "password": "hunter2", "ca_file": tmp_path / "ca.pem"}
        for name, value in (usual | settings).items():
            monkeypatch.setenv(f"TALENTFLOW_SMTP_{name.upper()}", str(value))
        options = {
            "starttls": {"tls_context": tls, "require_starttls": True},
            "tls": {"ssl_context": tls, "auth_require_tls": False},
            "nothing": {"auth_require_tls": False},
        }[offers]
        postmaster = Postmaster()
        server = Controller(
            postmaster, "127.0.0.1", port, authenticator=postmaster.authenticate, auth_required=True, **options
        )
        server.start()
        try:
            yield postmaster
        finally:
            server.stop()

    return serving


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_mail_arrives_whole_and_for_one_recipient(company, maya, serve, security):
    words = "Grüße, 王伟\n.\nMAIL FROM:<x@example.net>\n.. the end"
    maya.do("message.send", candidate=PRIYA, subject="Zoë\r\nBcc: x@example.net", text=words)
    with serve(security, security=security) as server:
        assert diagnose_smtp()[0]
        deliver(company, smtp_transport())
    [(recipients, mail)] = server.received
    assert (recipients, mail["Bcc"], text_of(mail)) == (["priya.raman@example.org"], None, words)
    assert (mail["Subject"], str(mail["From"])) == ("Zoë Bcc: x@example.net", "Larkfield Group <jobs@example.com>")
    assert states(company) == ["sent"]


@pytest.mark.parametrize(("offers", "settings"), [("nothing", {}), ("starttls", {"ca_file": ""})])
def test_no_password_goes_to_a_server_that_is_not_secure(serve, offers, settings):
    with serve(offers, **settings) as server:
        is_well, said = diagnose_smtp()
    assert (is_well, "No secure sign-in" in said, server.passwords) == (False, True, [])


def test_mail_waits_through_trouble_with_growing_pauses_and_then_leaves(company, maya, serve):
    maya.do("message.send", candidate=PRIYA, text="Hi")
    wait = "SELECT round(extract(epoch FROM due_at - now()) / 30) FROM app.mail_message"
    with serve(password="wrong"):
        deliver(company, gone := smtp_transport())
    assert "TALENTFLOW_SMTP_PASSWORD" in maya.do("message.list").text
    deliver(company, gone)
    assert ("Cannot reach" in maya.do("message.list").text, company.value(wait)) == (True, 2)
    with serve() as server:
        server.on_data = "451 Try later"
        deliver(company, smtp_transport())
        server.on_data = "250 OK"
        deliver(company, smtp_transport(), after="1 minute")
        assert (server.received, states(company)) == ([], ["waiting"])
        deliver(company, smtp_transport(), after="2 minutes")
    assert (len(server.received), states(company)) == (1, ["sent"])


def test_a_refusal_is_shown_and_not_retried(company, maya, serve):
    maya.do("message.send", candidate=PRIYA, text="Hi")
    with serve() as server:
        server.on_recipient = "550 No such user"
        deliver(company, smtp_transport())
        server.on_recipient = "250 OK"
        deliver(company, smtp_transport(), after="2 hours")
    assert server.received == []
    assert "550 No such user" in maya.do("message.list", show="problems").text
    maya.do("message.cancel", message=str(maya.do("message.list").data.messages[0].id))
    assert (maya.do("message.list", show="problems").data.total, states(company)) == (0, ["failed"])


@pytest.mark.parametrize("mishap", ["hang up", "silence"])
def test_no_answer_after_the_text_is_left_for_a_person(company, maya, serve, mishap):
    maya.do("message.send", candidate=PRIYA, text="Hi")
    with serve(timeout_seconds=2) as server:
        server.on_data = mishap
        deliver(company, smtp_transport())
        server.on_data = "250 OK"
        for _ in range(2):
            deliver(company, smtp_transport(), after="2 hours")
    assert (len(server.received), states(company)) == (1, ["unknown"])
    assert maya.ask("message.resend").outcome == "refused"
    assert "could get it twice" in maya.ask("message.resend", candidate=PRIYA).text


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"host": "127.0.0.1"}, "TALENTFLOW_SMTP_SENDER is not set"),
        ({"sender": "a@example.com"}, "TALENTFLOW_SMTP_HOST is not set"),
        ({"host": "127.0.0.1", "sender": "a@example.com", "username": "a"}, "Set TALENTFLOW_SMTP_PASSWORD"),
        ({"host": "127.0.0.1", "sender": "Jobs <a@example.com>"}, "TALENTFLOW_SMTP_SENDER must be a bare address"),
        (
            {
                "host": "127.0.0.1",
                "sender": "a@example.com",
                "username": "a",
                "password": "hunter2",
                "security": "none",
            },
            "never sent unencrypted",
        ),
    ],
)
def test_doctor_names_the_setting_and_the_worker_still_starts(monkeypatch, settings, named):
    for name, value in settings.items():
        monkeypatch.setenv(f"TALENTFLOW_SMTP_{name.upper()}", value)
    is_well, said = diagnose_smtp()
    assert (is_well, named in said, "hunter2" in said, smtp_transport()) == (False, True, False, None)
