import re
from collections import defaultdict

import pytest

from services.identity.dto import CredentialKind
from tests.web.site import Site

WITHOUT_A_COOKIE = ("/api/", "/c/", "/careers/")
MOVE_TOM = {"candidate": "CAN-5002", "stage": "Interview"}


def link_for(company, first_name):
    return f"/sign-in/{company.staff(first_name).token(CredentialKind.SIGN_IN)}"


def csrf_in(page):
    return {"_csrf": re.search(r'name="_csrf" value="(\w+)"', page.text)[1]}


def test_a_link_lands_on_the_assistant_once(site, company):
    link = link_for(company, "maya")
    assert "set-cookie" not in site.client().head(link).headers
    previewer = {"user-agent": "Mozilla/5.0 SkypeUriPreview Preview/0.5"}
    assert "set-cookie" not in site.client().get(link, headers=previewer).headers
    page = site.client(accept="text/html").get(link)
    assert (page.url.path, "Hello, Maya" in page.text) == ("/", True)
    cookie = page.history[0].headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=lax" in cookie, "secure" in cookie) == (True, True, False)
    again = site.client(accept="text/html").get(link)
    assert (again.status_code, "has been used" in again.text, "set-cookie" in again.headers) == (401, True, False)


def test_an_api_token_is_no_link_and_no_cookie(site, maya):
    token = maya.token()
    assert site.client().get(f"/sign-in/{token}").status_code == 401
    assert site.client(cookie=f"talentflow_session={token}").get("/jobs").status_code == 401
    assert site.api("maya").get("/jobs").status_code == 401
    assert site.browser("maya").post("/api/v1/job.list").status_code == 401


def test_a_person_makes_an_agent_token_that_is_shown_once_and_cannot_confirm(site):
    maya = site.browser("maya")
    [token] = re.findall(r"tf_[\w-]+", maya.post("/agents", data=maya.csrf).text)
    assert token not in maya.get("/agents").text
    agent = site.client(authorization=f"Bearer {token}")
    preview = agent.post("/api/v1/application.move", json=MOVE_TOM).json()["confirmation"]
    assert agent.post(f"/api/v1/confirmations/{preview['id']}/confirm").status_code == 403


def test_under_https_the_cookie_is_secure(new_company):
    with new_company(base_url="https://hiring.example.com") as company:
        page = Site(company).client().get(link_for(company, "maya"))
    assert re.match("__Host-talentflow_session=.*Secure", page.history[0].headers["set-cookie"])
    assert "max-age" in page.headers["strict-transport-security"]


def test_signing_out_ends_the_session_and_its_widgets(site):
    maya = site.browser("maya")
    stolen = site.client(cookie=f"talentflow_session={maya.cookies['talentflow_session']}")
    widget = site.client(authorization=f"Bearer {maya.post('/widget/token', data=maya.csrf).json()['token']}")
    assert (stolen.get("/jobs").status_code, widget.get("/widget/welcome").status_code) == (200, 200)
    assert "Sign in to TalentFlow" in maya.post("/sign-out", data=maya.csrf).text
    assert (stolen.get("/jobs").status_code, widget.get("/widget/welcome").status_code) == (401, 401)


def test_every_post_with_a_cookie_needs_our_own_page(company, maya):
    site = Site(company, is_demo=True)
    browser, other = site.browser("maya"), site.browser("maya")
    preview = maya.ask("application.reject", candidate="CAN-5002", reason="Too little PostgreSQL").confirmation.id
    posted = [path for path, methods in site.app.openapi()["paths"].items() if "post" in methods]
    paths = [path for path in posted if not path.startswith(WITHOUT_A_COOKIE)]
    assert len(paths) >= 7
    for path in (each.format_map(defaultdict(lambda: preview, name="application.move")) for each in paths):
        for csrf, headers in [
            ({"_csrf": ""}, {}),
            (other.csrf, {}),
            (browser.csrf, {"origin": "http://127.0.0.1:9"}),
            (browser.csrf, {"origin": "null"}),
            (browser.csrf, {"sec-fetch-site": "same-site"}),
        ]:
            fields = MOVE_TOM | csrf | {"email": "helen@example.com", "_confirm": str(preview)}
            response = browser.post(path, data=fields, headers=headers | {"x-csrf-token": csrf["_csrf"]})
            assert response.status_code == 403, (path, headers)
    assert company.standing("CAN-5002") == "Screening"
    browser.post("/forms/application.move", data=MOVE_TOM | browser.csrf, headers={"origin": "http://127.0.0.1:8000"})
    assert company.standing("CAN-5002") == "Interview"


def test_only_the_demo_lets_a_visitor_be_anyone(site, company):
    visitor = site.client(accept="text/html")
    assert "Helen" not in visitor.get("/").text + site.browser("maya").get("/").text
    assert visitor.post("/demo/switch", data={"email": "helen@example.com"}).status_code == 404

    visitor = Site(company, is_demo=True).client(accept="text/html")
    page = visitor.post("/demo/switch", data={"email": "helen@example.com"} | csrf_in(visitor.get("/")))
    assert "Hello, Helen" in page.text
    assert "Hello, Ana" in visitor.post("/demo/switch", data={"email": "ana@example.com"} | csrf_in(page)).text


def test_the_demo_answers_only_on_loopback(company):
    demo = Site(company, is_demo=True)
    hosts = ("hiring.example.com", "127.0.0.1.example.com", "localhost.example.com:8000", "[")
    for outsider in (demo.client("192.0.2.7"), demo.client("2001:db8::1"), *(demo.client(host=host) for host in hosts)):
        for path in ("/", "/readyz", "/static/logo.svg"):
            response = outsider.get(path, headers={"accept": "text/html"})
            assert (response.status_code, "Maya" in response.text) == (403, False)
    for insider in (demo.client("::1", host="[::1]:8000"), demo.client(host="localhost:8000")):
        assert insider.get("/readyz").status_code == 200
    assert Site(company).client("192.0.2.7", host="hiring.example.com").get("/readyz").status_code == 200


def test_nothing_redirects_to_another_site(company):
    demo = Site(company, is_demo=True)
    maya = demo.browser("maya")
    for back in (
        "//example.org",
        "https://example.org",
        "/\\example.org",
        "/\t/example.org",
        "javascript:x",
        "/a\r\nb: c",
    ):
        note = {"candidate": "CAN-5002", "text": "Fine", "_back": back} | maya.csrf
        response = maya.post("/forms/candidate.note", data=note, follow_redirects=False)
        assert (response.status_code, 'class="crumb"' in response.text) == (200, False)
        visitor = demo.client(accept="text/html")
        switch = {"email": "ana@example.com", "_back": back} | csrf_in(visitor.get("/"))
        assert visitor.post("/demo/switch", data=switch, follow_redirects=False).headers["location"] == "/"


@pytest.mark.parametrize(
    ("is_demo", "host", "ancestors"),
    [
        (False, "http://localhost:3000", "https://intranet.example.com"),
        (True, "http://localhost:3000", "https://intranet.example.com http://localhost:3000"),
        (True, "https://example.org", "https://intranet.example.com"),
        (True, "http://localhost/ *", "https://intranet.example.com"),
    ],
)
def test_only_allowed_origins_may_frame_the_widget(new_company, is_demo, host, ancestors):
    with new_company(widget_origins="https://intranet.example.com") as company:
        frame = Site(company, is_demo=is_demo).client().get("/widget/frame", params={"host": host})
    assert frame.headers["content-security-policy"].endswith(f"frame-ancestors {ancestors}")


def test_only_a_widget_token_or_a_session_takes_a_turn_in_the_browser(site):
    assert "frame-ancestors 'none'" in site.client().get("/widget/frame").headers["content-security-policy"]
    turn = {"_intent": "job.list"}
    assert "Data Analyst" in site.api("maya", CredentialKind.WIDGET).post("/assistant/turns", data=turn).text
    for client in (site.client(), site.api("maya", CredentialKind.AGENT)):
        assert client.post("/assistant/turns", data=turn).status_code == 401
    assert site.api("maya", CredentialKind.WIDGET).post("/widget/token").status_code == 401
