"""Everything here is sent to the test's own server, on loopback."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_network

import pytest
import trustme

from services.integrations_outbound.addresses import SETTING, checked_url, may_connect_to
from services.integrations_outbound.service import send_webhooks
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.errors import Invalid
from services.kernel.signatures import sign
from tests.assistant.chat import Chat
from tests.company import cv_text
from tests.web.site import Scripted, Site

EVENTS = ["hired", "offer_accepted", "received", "moved", "ended", "job_opened", "job_closed"]


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.got.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.send_header("Retry-After", "7200")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv(SETTING, "127.0.0.1/32")
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.got, server.status, server.url = [], 204, f"https://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def send(company, receiver, *, later=False):
    """One run of the worker. Returns the messages that arrived, by path."""
    if later:
        company.sql("UPDATE app.webhook_delivery SET due_at = now()")
    receiver.got.clear()
    send_webhooks.run(Caller(company.runtime, SYSTEM))
    arrived = {}
    for path, headers, body in receiver.got:
        secret = company.value("SELECT secret FROM app.webhook WHERE url = %s", receiver.url + path)
        assert headers["webhook-signature"] == sign(secret, headers["webhook-id"], headers["webhook-timestamp"], body)
        arrived.setdefault(path, []).append(json.loads(body))
    return arrived


def types(messages):
    return [each["type"] for each in messages]


def test_a_hire_reaches_the_hr_system_and_pay_only_where_it_was_chosen(company, helen, maya, grace, receiver):
    helen.do("webhook.add", url=f"{receiver.url}/hr?key=sesame", with_terms=True)
    helen.do("webhook.add", url=f"{receiver.url}/all", events=EVENTS)
    wei = {"candidate": "CAN-5004"}
    maya.upload(cv_text(), job="JOB-1002")
    maya.do("application.move", candidate="CAN-5002", stage="Interview")
    maya.do("application.reject", candidate="CAN-5002", reason="Other")
    maya.do("application.reinstate", candidate="CAN-5002")
    maya.do("job.hold", job="JOB-1002")
    maya.do("job.reopen", job="JOB-1002")
    assert maya.ask("application.withdraw", candidate="CAN-5005").confirmation
    company.sql("SET app.importing = '1'; UPDATE app.job SET status_key = 'on_hold' WHERE reference_code = 'JOB-1006'")
    arrived = send(company, receiver)
    assert list(arrived) == ["/all"]
    changes = [f"application.{each}" for each in ("received", "moved", "ended", "reinstated")]
    assert types(arrived["/all"]) == [*changes, "job.held", "job.opened"]
    ended = arrived["/all"][2]["data"]
    assert [ended["application"][key] for key in ("stage", "status", "status_now")] == [
        "Interview",
        "rejected",
        "active",
    ]
    assert ended["candidate"].keys() == {"id", "code", "name"}

    maya.do("offer.draft", **wei, base="91k", start_date="2099-03-01")
    for person, step in ((maya, "offer.submit"), (grace, "offer.approve"), (maya, "offer.issue")):
        person.do(step, **wei)
    maya.do("offer.respond", **wei, answer="accepted")
    maya.do("application.hire", **wei)
    arrived = send(company, receiver)
    [hire] = arrived["/hr?key=sesame"]
    candidate, offer = hire["data"]["candidate"], hire["data"]["offer"]
    assert (hire["type"], candidate["name"], len(candidate["emails"])) == ("application.hired", "Wei Chen", 1)
    assert (offer["start_date"], offer["terms"]["base_amount"]) == ("2099-03-01", "91000")
    assert {"offer.accepted", "application.hired"} <= set(types(arrived["/all"]))
    assert "91000" not in json.dumps(arrived["/all"])
    maya.do("offer.rescind", **wei, reason="The budget is gone")
    assert types(send(company, receiver)["/hr?key=sesame"]) == ["application.hire_reversed"]
    assert send(company, receiver, later=True) == {}

    secret, site = (
        company.value("SELECT secret FROM app.webhook WHERE with_terms"),
        Site(company, assistant=Scripted(None)),
    )
    code = helen.do("webhook.list").data.webhooks[0].code
    assert secret in site.browser("helen").get(f"/webhooks/{code}/secret").text
    assert site.browser("maya").get(f"/webhooks/{code}/secret").status_code == 403
    trail = str(company.sql("SELECT content FROM audit.event_values")) + helen.do("webhook.list").model_dump_json()
    assert secret not in trail + str(company.sql("SELECT * FROM app.confirmation"))
    assert "sesame" not in trail
    assert f"application.hired to {code}" in trail
    assert "Wei" not in str(company.sql("SELECT * FROM app.webhook_delivery"))


def test_failures_are_retried_in_order_until_they_are_dead(company, helen, maya, receiver, monkeypatch):
    def listed():
        return helen.do("webhook.list").data.webhooks[0]

    helen.do("webhook.add", url=f"{receiver.url}/in", events="moved")
    for stage in ("Interview", "Assessment"):
        maya.do("application.move", candidate="CAN-5002", stage=stage)
    monkeypatch.delenv(SETTING)
    assert send(company, receiver) == {}
    assert SETTING in listed().deliveries[-1].problem
    monkeypatch.setenv(SETTING, "127.0.0.1/32")

    receiver.status = 307
    arrived = send(company, receiver, later=True)
    assert (list(arrived), len(arrived["/in"]), send(company, receiver)) == (["/in"], 1, {})
    assert company.value("SELECT max(due_at) > now() + interval '119 minutes' FROM app.webhook_delivery")
    receiver.status = 500
    assert {send(company, receiver, later=True)["/in"][0]["id"] for _ in range(8)} == {arrived["/in"][0]["id"]}
    assert (listed().dead, listed().failing) == (1, 1)
    [notice] = [each for each in helen.do("notification.list").data.notifications if each.kind == "webhook_problem"]
    assert "given up" in notice.text
    assert "1 dead" in helen.do("channel.status").text
    assert "dead" not in maya.do("channel.status").text

    receiver.status = 200
    helen.do("webhook.retry")
    stages = [each["data"]["application"]["stage"] for each in send(company, receiver)["/in"]]
    assert (stages, listed().delivered, helen.ask("webhook.retry").status) == (["Interview", "Assessment"], 2, 409)
    helen.do("webhook.test")
    company.work()
    assert json.loads(receiver.got[-1][2])["type"] == "webhook.test"

    maya.do("application.move", candidate="CAN-5002", stage="Interview")
    helen.do("webhook.remove")
    helen.do("webhook.add", url=receiver.url.replace("localhost", "127.0.0.1"))
    helen.do("webhook.test")
    assert send(company, receiver) == {}
    assert "certificate" in listed().deliveries[0].problem


def test_in_chat(helen):
    def arguments(text, intent):
        reply = chat.say(text)
        assert (reply.intent, reply.outcome) == (intent, "needs_confirmation"), reply.text
        return reply.arguments

    chat, url = Chat(helen), "https://hr.invalid/hooks/Reject-Priya?a=1&b=Two"
    hires = arguments(f"whenever we hire somebody, send it to {url}, salary included", "webhook.add")
    assert hires == {"url": url, "with_terms": True}
    assert chat.say("yes").outcome == "done"
    assert chat.say("how are our webhooks doing?").intent == "webhook.list"
    assert arguments("could you ping the hr webhook", "webhook.test") == {"webhook": "hr"}
    chat.say("no")
    rest = arguments("new webhook https://bi.invalid/x for all events except stage moves, without pay", "webhook.add")
    assert (set(EVENTS) - set(rest["events"]), rest.get("with_terms")) == ({"moved"}, None)
    chat.say("no")
    some = arguments(f"i want a webhook at {url}2 for new applications and when jobs close", "webhook.add")
    assert some["events"] == ["received", "job_closed"]
    chat.say("no")
    assert arguments("please get rid of HOOK-2", "webhook.remove") == {"webhook": "HOOK-2"}


def test_the_guard_as_a_pure_function():
    local = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 192.0.0.9
               :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"""
    assert [each for each in local.split() if may_connect_to(each, [])] == []
    assert all(may_connect_to(each, []) for each in ("93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"))
    allowed = [ip_network("10.2.0.0/16")]
    assert [may_connect_to(each, allowed) for each in ("10.2.3.4", "::ffff:10.2.3.4", "10.3.0.1")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "url",
    ["http://hr.invalid", "hr.invalid", "ftp://hr.invalid", "https://", "https://a:b@hr.invalid", "https://hr.invalid:99999",
     "https://10.0.0.1/x", "https://[::1]/", "http://localhost/", "https://hr.invalid/a b", "https://a..b/", "https://["],
)  # fmt: skip
def test_an_address_that_cannot_be_allowed(url):
    with pytest.raises(Invalid):
        checked_url(url)
