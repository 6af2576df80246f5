import html
import re

from tests.links import link_path
from tests.offers.steps import PRIYA, issued, notices, state
from tests.web.site import Site

FORM = "/offers/new?candidate=CAN-5001"


def send(browser, page, **typed):
    """As a browser would, with what the form already holds."""
    form = page.text[page.text.index('action="/offers/new"') :]
    held = dict(re.findall(r'<input type="\w+"[^>]*? name="(\w+)"[^>]*? value="([^"]*)"', form))
    held |= dict(re.findall(r'<textarea[^>]*? name="(\w+)"[^>]*>([^<]*)', form))
    held["period"] = re.search(r'value="(\w+)" selected', form)[1]
    return browser.post("/offers/new", data={name: html.unescape(value) for name, value in held.items()} | typed)


def test_the_form_drafts_and_revises_through_the_same_intents(company, maya):
    browser = Site(company).browser("maya")
    maya.do("application.reject", candidate="CAN-5009", reason="No audit experience")
    picker = browser.get("/offers/new").text
    assert ("Priya Raman" in picker, "Fatima" in picker) == (True, False)

    wrong = send(browser, browser.get(FORM), base="9", equity="<b>100</b> options")
    assert wrong.status_code == 422
    assert "Write it as 9,000 or 9.00" in wrong.text
    page = send(browser, wrong, base="92.500", other="Relocation: 3k\nCar: 2k", _do="submit")
    assert "Waiting for Grace Lindqvist" in page.text
    assert "&lt;b&gt;100&lt;/b&gt; options" in page.text
    assert browser.get(f"{page.url}/letter.pdf").content.startswith(b"%PDF")

    form = browser.get(FORM)
    send(browser, form, _do="save")
    assert state(company) == ("awaiting_approval", 1, "awaiting_approval")
    maya.do("offer.revise", **PRIYA, sign_on=1_500)
    send(browser, form, base="96k", equity="", other="Car: 2,000", _do="save")
    assert maya.do("offer.show", **PRIYA).data.offer.latest.stated() == {
        "Base pay": "GBP 96,000 a year",
        "Sign-on bonus": "GBP 1,500",
        "Also": "Car: GBP 2,000",
    }
    assert "GBP 96,000" in browser.get("/offers").text
    for name, status in (("ben", 403), ("ruth", 403), ("lucia", 404)):
        other = Site(company).browser(name)
        assert [other.get(f"{page.url}{path}").status_code for path in ("", "/letter.pdf")] == [status, status]


def test_a_candidate_answers_the_version_that_they_hold_and_a_recruiter_decides_the_rest(company, maya, grace):
    issued(company, reason="Could go to 100")
    candidate, first = Site(company).client(accept="text/html"), link_path(company, "offer")
    maya.do("offer.revise", **PRIYA, base=99_000)
    page = candidate.get(first).text
    assert "GBP 95,000" in page
    assert not any(secret in page for secret in ("99,000", "Could go", "CAN-", "JOB-", "band"))
    assert candidate.get(f"{first}/letter.pdf").content == company.value("SELECT pdf FROM app.offer_letter")
    asked = candidate.post(f"{first}/answer", data={"version": 1, "answer": "negotiating", "note": "Is 99 possible?"})
    assert "Your message has gone" in asked.text
    assert "Is 99 possible?" in maya.do("offer.show", **PRIYA).text

    maya.do("offer.submit", **PRIYA)
    grace.do("offer.approve", **PRIYA)
    maya.do("offer.issue", **PRIYA)
    second, yes = link_path(company, "offer"), {"version": 2, "answer": "accepted", "name": "Priya Raman"}
    assert candidate.post(f"{first}/answer", data=yes | {"version": 1}).status_code == 404
    assert candidate.post(f"{second}/answer", data=yes | {"version": 1}).status_code == 409
    assert "type your full name" in candidate.post(f"{second}/answer", data=yes | {"name": " "}).text
    assert state(company) == ("issued", 2, "issued")

    for _ in range(2):
        assert "You accepted this offer" in candidate.post(f"{second}/answer", data=yes).text
    assert candidate.post(f"{second}/answer", data=yes | {"answer": "declined"}).status_code == 409
    assert (state(company)[0], company.standing("CAN-5001")) == ("accepted", "Interview")
    assert "Confirm the hire" in notices(maya)[0]
    assert company.value("SELECT count(*) FROM app.mail_content WHERE subject LIKE 'Your answer:%%'") == 1
    assert maya.do("offer.show", **PRIYA).blocks[-1].options[0].intent == "application.hire"


def test_declining_ends_nothing_and_an_expired_offer_cannot_be_accepted(company, maya):
    issued(company)
    candidate, link = Site(company).client(accept="text/html"), link_path(company, "offer")
    company.sql("UPDATE app.offer SET expires_at = now()")
    assert "Accept the offer" not in candidate.get(link).text
    assert candidate.post(f"{link}/answer", data={"version": 1, "answer": "accepted", "name": "P"}).status_code == 409

    maya.do("offer.revise", **PRIYA, extend_days=3)
    assert "You declined" in candidate.post(f"{link}/answer", data={"version": 1, "answer": "declined"}).text
    assert (state(company)[0], company.standing("CAN-5001")) == ("declined", "Interview")
    assert maya.do("offer.show", **PRIYA).blocks[-1].options[0].intent == "application.withdraw"
