import re

import pytest

from services.identity.dto import CredentialKind
from tests.mail.post import deliver

MAYA = "maya@example.com"


@pytest.fixture(autouse=True)
def _mail_can_leave(company):
    deliver(company)


def submit(browser, page, **fields):
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    return browser.post(re.search(r'action="([^"]+)"', page.text)[1], data=hidden | fields)


def ask(site, email, page="/", client="192.0.2.1", **headers):
    browser = site.client(client, accept="text/html", **headers)
    return submit(browser, browser.get(page), email=email)


def links(company):
    return [re.search(r"http\S+", mail.get_body(("plain",)).get_content())[0] for mail in deliver(company, after="0s")]


def test_a_mailed_link_survives_a_scanner_and_works_once(site, company):
    for _ in range(2):
        ask(site, " Maya@Example.com ", "/jobs/JOB-1001", host="evil.example")
    link, spare = links(company)
    assert link.startswith("http://127.0.0.1:8000/sign-in/link?")
    token, scanner = re.search(r"tf_[\w-]+", link)[0], site.client(accept="text/html")
    assert (scanner.get(link).status_code, scanner.get(f"/sign-in/{token}").status_code) == (200, 401)
    assert not scanner.cookies
    browser = site.client(accept="text/html")
    button = browser.get(link)
    page = submit(browser, button)
    assert (page.url.path, "Maya Okafor" in page.text) == ("/jobs/JOB-1001", True)
    assert [submit(scanner, button).status_code, scanner.get(spare).status_code] == [401, 401]


def test_the_answer_is_the_same_for_staff_leavers_and_strangers(site, company, helen):
    helen.do("user.revoke", user="ben@example.com")
    answers = set()
    for email in (MAYA, "ben@example.com", "nobody@example.com"):
        pages = [ask(site, email, client=f"192.0.2.{number}") for number in range(4)]
        answers.add(tuple((page.status_code, page.text.replace(email, "")) for page in pages))
    [answer] = answers
    assert [status for status, _ in answer] == [200, 200, 200, 429]
    assert [mail["To"].addresses[0].addr_spec for mail in deliver(company, after="0s")] == [MAYA] * 3
    assert ask(site, "maya").status_code == 422


def test_one_network_cannot_ask_without_end(site, company):
    statuses = [ask(site, f"{n}@example.org", client=f"2001:db8::{n}").status_code for n in range(34)]
    assert (set(statuses[:30]), 429 in statuses) == ({200}, True)
    company.sql("UPDATE app.rate_limit SET measured_at = measured_at - interval '2 days'")
    assert ask(site, MAYA).status_code == 200
    assert company.value("SELECT count(*) FROM app.rate_limit") == 2


@pytest.mark.parametrize("ending", ["expired", "revoked and given back", "turned off"])
def test_a_link_stops_working(site, company, helen, monkeypatch, ending):
    ask(site, MAYA)
    browser = site.client(accept="text/html")
    button = browser.get(*links(company))
    if ending == "expired":
        company.sql("UPDATE app.credential SET expires_at = expires_at - interval '15 minutes'")
    elif ending == "turned off":
        monkeypatch.setenv("TALENTFLOW_SIGN_IN_BY_MAIL", "false")
    else:
        helen.do("user.revoke", user=MAYA)
        helen.do("user.grant", user=MAYA, role="recruiter")
    assert (submit(browser, button).status_code, list(browser.cookies)) == (401, [])


def test_with_microsoft_mail_is_off_unless_asked_for(site, company, maya, tenant, monkeypatch):
    browser = site.client(accept="text/html")
    assert "/sign-in/mail" not in browser.get("/").text
    monkeypatch.setenv("TALENTFLOW_SIGN_IN_BY_MAIL", "true")
    both = browser.get("/")
    assert ("/sign-in/mail" in both.text, "/sign-in/microsoft" in both.text) == (True, True)
    monkeypatch.delenv("TALENTFLOW_SIGN_IN_BY_MAIL")
    assert (submit(browser, both, email=MAYA).status_code, links(company)) == (403, [])
    assert "Hello, Maya" in browser.get(f"/sign-in/{maya.token(CredentialKind.SIGN_IN)}").text
