import html
import re
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import HTTPRedirectHandler, build_opener
from uuid import UUID, uuid4

import jwt
import pytest

from db.errors import SetupError
from services.identity.dto import EntraAccount
from services.identity.service import admit, caller_by_directory_id, diagnose_sign_in, sign_in_settings, sign_in_summary
from services.kernel.errors import Forbidden
from services.kernel.settings import Settings
from tests.sign_in.entra import member, private_key
from tests.web.site import Site

MAYA = "maya@example.com"
SESSIONS = "SELECT count(*) FROM app.credential WHERE kind = 'session'"
LINKED = "SELECT email, entra_object_id::text FROM app.app_user WHERE entra_object_id IS NOT NULL"


class _Stay(HTTPRedirectHandler):
    def http_error_302(self, request, response, *_):
        return response


def set_out(site, tenant, person, page="/"):
    """Returns the browser, and the address to which Microsoft sends it back."""
    tenant.person, browser = person, site.client(accept="text/html")
    button = html.unescape(re.search(r'href="([^"]*/sign-in/microsoft[^"]*)"', browser.get(page).text)[1])
    with build_opener(_Stay).open(browser.get(button, follow_redirects=False).headers["location"]) as answer:
        return browser, answer.headers["location"]


def sign_in(site, tenant, person, page="/"):
    browser, callback = set_out(site, tenant, person, page)
    return browser.get(callback)


def test_a_colleague_is_linked_once_and_lands_on_the_page_that_they_asked_for(site, company, tenant):
    maya = member("Maya@Example.com")
    browser, callback = set_out(site, tenant, maya, "/candidates?query=python%20sql&page=1")
    other_process = Site(company).client(accept="text/html")
    other_process.cookies = browser.cookies
    page = other_process.get(callback)
    assert (page.url.raw_path, "Maya Okafor" in page.text) == (b"/candidates?query=python%20sql&page=1", True)
    assert list(other_process.cookies) == ["talentflow_session"]
    assert (tenant.asked[0]["code_challenge_method"], tenant.asked[0]["scope"]) == ("S256", "openid profile email")
    assert caller_by_directory_id(company.runtime, UUID(tenant.id), UUID(maya["oid"])).actor.email == MAYA
    assert company.value("SELECT max(expires_at) < now() + interval '13 hours' FROM app.credential")

    assert "Hello, Maya" in sign_in(site, tenant, maya | {"email": "helen@example.com"}).text
    assert sign_in(site, tenant, member(MAYA)).status_code == 403
    assert company.sql(LINKED) == [(MAYA, maya["oid"])]
    audited = "SELECT count(*) FROM audit.event_values e WHERE strpos(e::text, %s) > 0"
    assert company.value(audited, f"{MAYA}: Entra object id {maya['oid']}") == 1


def test_only_a_members_verified_address_claims_an_invitation(site, company, tenant):
    for claims in (
        {"acct": 1},
        {"acct": None},
        {"idp": f"https://sts.windows.net/{uuid4()}/"},
        {"idp": "live.com"},
        {"xms_edov": False},
        {"xms_edov": None},
        {"email": None},
        {"email": "ai\u212ao@example.com"},
    ):
        page = sign_in(site, tenant, member(MAYA) | claims)
        assert (page.status_code, "did not vouch" in page.text) == (403, True), claims
    assert (company.sql(LINKED), company.value(SESSIONS)) == ([], 0)
    assert "Hello, Maya" in sign_in(site, tenant, member(MAYA, idp=f"https://sts.windows.net/{tenant.id}/")).text


def test_of_two_accounts_that_claim_an_invitation_at_once_one_gets_it(company):
    def claim(_):
        try:
            return admit(company.runtime, EntraAccount(tid=UUID(int=1), **member(MAYA)))
        except Forbidden:
            return None

    with ThreadPoolExecutor(4) as threads:
        assert len(list(filter(None, threads.map(claim, range(4))))) == 1


def test_an_administrator_lets_a_guest_in_by_id_and_relinking_ends_their_session(site, helen, tenant):
    guest, link = member("sam@agency.example", acct=1), {"user": MAYA, "role": "recruiter"}
    helen.do("user.grant", **link, entra_tenant_id=tenant.id, entra_object_id=guest["oid"])
    browser, callback = set_out(site, tenant, guest)
    assert "Hello, Maya" in browser.get(callback).text
    helen.do("user.grant", **link, entra_tenant_id=tenant.id, entra_object_id=uuid4())
    assert (browser.get("/").status_code, sign_in(site, tenant, guest).status_code) == (401, 403)


def test_strangers_leavers_and_latecomers_get_the_same_page(site, company, helen, tenant):
    jonas = member("jonas@example.com")
    for person in (jonas, member(MAYA)):
        sign_in(site, tenant, person)
    for leaver in ("jonas", "ben"):
        helen.do("user.revoke", user=f"{leaver}@example.com")
    people = (member("nobody@example.com"), jonas, member("ben@example.com"), member(MAYA))
    pages = [(sign_in(site, tenant, person), person["oid"]) for person in people]
    [(status, text)] = {(page.status_code, page.text.replace(oid, "ID")) for page, oid in pages}
    assert (status, "object id: ID" in text, len(company.sql(LINKED))) == (403, True, 2)


def test_a_bad_token_gets_no_session(site, company, tenant):
    now, other = int(time.time()), str(uuid4())
    for claims in (
        {"aud": other},
        {"aud": [tenant.app_id, other]},
        {"iss": f"{tenant.url}/{other}/v2.0"},
        {"tid": other},
        {"nonce": "another"},
        {"exp": now - 120},
        {"nbf": now + 600},
        *({name: None} for name in ("aud", "iss", "tid", "oid", "nonce", "exp")),
    ):
        page = sign_in(site, tenant, member(MAYA, **claims))
        assert (page.status_code, "could not be verified" in page.text) == (401, True), claims
    for forge in (
        lambda claims: jwt.encode(claims, private_key("forger"), "RS256", {"kid": "first"}),
        lambda claims: jwt.encode(claims, private_key("forger"), "RS256", {"kid": "forger"}),
        lambda claims: jwt.encode(claims, private_key("first"), "RS256"),
        lambda claims: jwt.encode(claims, None, "none", {"kid": "first"}),
        lambda claims: jwt.encode(claims, tenant.secret * 3, "HS256", {"kid": "first"}),
        lambda claims: "not.a.token",
        lambda claims: None,
    ):
        tenant.sign = forge
        page = sign_in(site, tenant, member(MAYA))
        assert (page.status_code, "could not be verified" in page.text) == (401, True)
    assert (company.sql(LINKED), company.value(SESSIONS)) == ([], 0)


def test_an_answer_works_once_and_only_in_the_browser_that_asked(site, company, tenant):
    maya = member(MAYA)
    browser, callback = set_out(site, tenant, maya)
    other, others_callback = set_out(site, tenant, maya)
    swapped_code = re.sub("code=[^&]*", re.search("code=[^&]*", others_callback)[0], callback)
    for client, address in (
        (site.client(), callback),
        (other, callback),
        (browser, re.sub(r"&state=\w+", "&state=é", callback)),
        (browser, re.sub(r"&state=\w+", "", callback)),
        (browser, re.sub(r"\?code=[^&]*", "?", callback)),
        (browser, swapped_code),
    ):
        assert client.get(address).status_code == 401, address
    assert company.value(SESSIONS) == 0
    copied = site.client()
    copied.cookies = browser.cookies
    assert [client.get(callback).status_code for client in (browser, browser, copied)] == [200, 401, 401]
    assert company.value(SESSIONS) == 1


def test_a_new_key_works_and_a_withdrawn_one_does_not(site, tenant):
    maya, statuses = member(MAYA), []
    for tenant.published, tenant.signing in ((["first"], "first"), (["first", "next"], "next"), (["next"], "first")):
        statuses.append(sign_in(site, tenant, maya).status_code)
    assert statuses == [200, 200, 401]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ({"consents": False}, 403, "not given consent.*AADSTS65004"),
        ({"has_secret_expired": True}, 503, "has expired.*TALENTFLOW_SIGN_IN_APP_SECRET.*AADSTS7000222"),
    ],
)
def test_the_page_says_what_went_wrong_and_offers_another_try(site, company, tenant, fault, status, words):
    vars(tenant).update(fault)
    page = sign_in(site, tenant, member(MAYA), "/jobs")
    assert (page.status_code, company.value(SESSIONS)) == (status, 0)
    assert re.search(words, page.text)
    assert "/sign-in/microsoft?back=%2Fjobs" in page.text


def test_an_outage_is_named_and_passes(site, tenant):
    tenant.is_down = True
    assert site.client().get("/sign-in/microsoft").status_code == 503
    tenant.is_down = False
    browser, callback = set_out(site, tenant, member(MAYA))
    tenant.is_down = True
    assert "no usable answer" in browser.get(callback).text
    tenant.is_down = False
    assert browser.get(callback).status_code == 200


def test_it_returns_only_to_our_own_pages_and_never_to_the_host_header(site, tenant):
    maya = member(MAYA)
    for back in ("//example.org", "https://example.org", "/\\example.org", "/./sign%2Din/tf_theirs"):
        browser, callback = set_out(site, tenant, maya)
        secret = browser.cookies["talentflow_attempt"].strip('"').partition(":")[0]
        tampered = site.client(cookie=f"talentflow_attempt={secret}:{back}")
        assert tampered.get(callback, follow_redirects=False).headers["location"] == "/"
    leaving = site.client(host="evil.example").get("/sign-in/microsoft", follow_redirects=False)
    assert "evil" not in leaving.headers["location"]


def test_without_settings_it_is_neither_offered_nor_answered(site):
    visitor = site.client(accept="text/html")
    assert "Microsoft" not in visitor.get("/").text
    assert visitor.get("/sign-in/microsoft/callback?code=x&state=y").status_code == 404
    assert diagnose_sign_in(Settings()) == (True, sign_in_summary())


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("SIGN_IN_APP_SECRET", "", "APP_SECRET is not set"),
        ("SIGN_IN_APP_SECRET", "the secret's id", "APP_SECRET to its value"),
        ("SIGN_IN_APP_ID", str(UUID(int=1)), "check TALENTFLOW_SIGN_IN_APP_ID"),
        ("SIGN_IN_TENANT_ID", str(UUID(int=1)), "check TALENTFLOW_SIGN_IN_TENANT_ID"),
        ("SIGN_IN_TENANT_ID", "common", "TENANT_ID: Input should be a valid UUID"),
        ("BASE_URL", "http://hiring.example.com", "TALENTFLOW_BASE_URL"),
    ],
)
def test_doctor_names_the_setting(tenant, monkeypatch, name, value, words):
    is_well, details = diagnose_sign_in(Settings())
    assert (is_well, tenant.redirect_uri in details) == (True, True)
    monkeypatch.setenv(f"TALENTFLOW_{name}", value)
    is_well, details = diagnose_sign_in(Settings())
    assert (is_well, words in details, tenant.secret in details) == (False, True, False)


def test_the_secret_is_never_sent_in_the_clear(tenant, monkeypatch):
    monkeypatch.setenv("TALENTFLOW_SIGN_IN_LOGIN_URL", "http://login.example.com")
    with pytest.raises(SetupError, match="LOGIN_URL: must be an https"):
        sign_in_settings()
