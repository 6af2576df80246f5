"""Private links, attachments and automatic mail, as another module would use them."""

import base64
from datetime import UTC, datetime, timedelta

import pytest
from fastapi import FastAPI
from sqlalchemy import text
from starlette.testclient import TestClient

from api.guard import Guard
from api.web.errors import explain
from api.web.outside import Holding, candidate_router
from channels.outlook.sending import GraphTransport
from services.application.service import view_applications
from services.candidate_access.dto import TOKEN
from services.candidate_access.service import consume_link, issue_link, revoke_links
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.errors import Conflict
from services.mail.dto import LINK, Announcement, Attachment, TryLater
from services.mail.service import follow_up, letter_to, queue_mail
from tests.links import link_path
from tests.mail.post import Recorder, deliver, states
from tests.outlook.conftest import _microsoft365, microsoft  # noqa: F401
from tests.outlook.microsoft365 import MAILBOX

LETTER = Attachment("Zoë's offer.pdf", "application/pdf", b"%PDF-1.7 \x00\xff")


def write(staff, attachment=LETTER):
    with staff.caller.transaction("test") as ctx:
        ctx.session.execute(text("SET LOCAL app.confirmed = 77"))
        [application] = view_applications(ctx, [1])
        link = issue_link(ctx, "offer", 5, 1, datetime.now(UTC) + timedelta(days=3))
        later = Announcement("offer", 5, "a reminder")
        draft = letter_to(
            ctx, application, "Offer", f"See {LINK}", link=link, attachments=[attachment], announces=later
        )
        queue_mail(ctx, [draft], None)
    return link


def browser(company):
    pages, app = candidate_router("offer"), FastAPI()

    @pages.api_route("", methods=["GET", "POST"])
    def page(holder: Holding, use: bool = False):
        return holder.run(consume_link if use else lambda ctx, link: link.subject_id)

    app.state.runtime = company.runtime
    app.include_router(pages)
    app.add_middleware(Guard, upload_paths=(), loopback_only=False, explain=explain)
    return TestClient(app)


def path_in(words):
    return f"/c/offer/{TOKEN.search(words)[0]}"


def test_only_the_candidate_ever_holds_a_link_and_it_ends_when_we_say(company, maya):
    link, web = write(maya), browser(company)

    class Refusing(Recorder):
        def send(self, mail, reference):
            super().send(mail, reference)
            raise TryLater(f"451 for {self.sent[0].get_body().get_content()}")

    deliver(company, refusing := Refusing())
    assert not TOKEN.search(maya.do("message.list", candidate="CAN-5001").text)
    [mail] = deliver(company)
    refused, path = (path_in(each.get_body().get_content()) for each in (refusing.sent[0], mail))
    [file] = mail.iter_attachments()
    assert (file.get_filename(), file.get_content()) == (LETTER.filename, LETTER.content)

    opened = web.get(path)
    assert opened.json() == 5
    assert [opened.headers[name] for name in ("referrer-policy", "cache-control")] == ["no-referrer", "no-store"]
    assert "noindex" in opened.headers["x-robots-tag"]
    assert web.get(path + "?use=1").status_code == 500, "a GET cannot write"
    assert web.post(path + "?use=1").status_code == 200
    assert company.value("SELECT count(consumed_at) FROM app.candidate_access WHERE id = %s", link.id) == 1
    trail = "SELECT DISTINCT actor_kind, subjects FROM audit.audit_event WHERE action = 'link.offer'"
    assert company.sql(trail) == [("integration", ["CAN-5001", "JOB-1001"])]
    tables = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname IN ('app', 'audit', 'public')"
    holding = (f"SELECT '{name}' FROM {name} t WHERE t::text LIKE '%tfc\\_%'" for (name,) in company.sql(tables))
    assert company.sql(" UNION ".join(holding)) == []

    gone = [web.get(refused), web.get("/c/offer/nonsense")]
    write(maya)
    gone.append(web.get(path))
    newer = link_path(company, "offer")
    assert web.get(newer).status_code == 200
    company.sql("UPDATE app.candidate_access SET expires_at = now() WHERE revoked_at IS NULL")
    gone.append(web.post(newer))
    assert {(each.status_code, each.text) for each in gone} == {(404, gone[0].text)}
    assert deliver(company) == []
    assert states(company) == ["sent", "cancelled"]

    company.sql("UPDATE app.rate_limit SET allowance = -100")
    assert web.get(path).status_code == 429


def test_automatic_mail_needs_a_policy_and_outlook_keeps_no_copy_of_a_link(company, maya, microsoft):  # noqa: F811
    with pytest.raises(Conflict, match="can carry 2 MB"):
        write(maya, Attachment("big.pdf", "application/pdf", bytes(2_100_000)))
    link = write(maya)
    with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
        reminder = letter_to(ctx, view_applications(ctx, [1])[0], "Reminder", f"See {LINK}", link=link)
        assert not follow_up(ctx, reminder, "offer", 6)
        assert follow_up(ctx, reminder, "offer", 5)
    assert company.value("SELECT count(*) FROM audit.event_values WHERE content::text LIKE '%confirmation 77%'") == 1
    assert maya.do("message.list", candidate="CAN-5001").data.messages[0].allowed_by == "Maya Okafor"

    transport = GraphTransport(MAILBOX)
    transport.per_minute = 10**6
    deliver(company, transport)
    reminded, offered = (each["message"] for each in microsoft.delivered)
    assert microsoft.mailbox.messages == {}
    assert base64.b64decode(offered["attachments"][0]["contentBytes"]) == LETTER.content
    paths, web = {path_in(each["body"]["content"]) for each in (reminded, offered)}, browser(company)
    assert [web.get(path).status_code for path in paths] == [200, 200]
    with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
        revoke_links(ctx, "offer", [5])
    assert [web.get(path).status_code for path in paths] == [404, 404]
