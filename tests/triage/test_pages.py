import lxml.html

from tests.triage.cast import JOB, TOM, WEI
from tests.web.site import Site

SCRIPT = {"x-fragment": "1"}


def parsed(response):
    return lxml.html.fromstring(response.text)


def card_of(response):
    card = parsed(response).get_element_by_id("card")
    return card, {field.name: field.value for field in card.xpath(".//input[@type = 'hidden']")}


def test_triage_without_a_script_and_what_fetching_ahead_records(company, ranked):
    start = company.value("SELECT max(id) FROM audit.audit_event")

    def is_read(code):
        return bool(company.sql("SELECT 1 FROM audit.audit_event WHERE id > %s AND %s = ANY (subjects)", start, code))

    browser = Site(company).browser("maya")
    card, fields = card_of(browser.get("/triage", params={"job": JOB}))
    assert (card.get("data-candidate"), bool(card.xpath(".//mark"))) == (ranked[0], True)
    ahead, _ = card_of(browser.get(card.get("data-ahead")))
    assert (ahead.get("data-candidate"), is_read(ranked[0]), is_read(ranked[1])) == (ranked[1], True, False)

    _, fields = card_of(browser.post("/triage", data=fields | {"verdict": "yes", "showing": ranked[1]}, headers=SCRIPT))
    assert (company.standing(ranked[0]), is_read(ranked[1]), is_read(ranked[2])) == ("Screening", True, False)

    refused = browser.post("/triage", data=fields | {"verdict": "no", "comment": "too old"})
    assert (card_of(refused)[0].get("data-candidate"), "protected trait" in refused.text) == (ranked[1], True)
    page = browser.post("/triage", data=fields | {"verdict": "no", "comment": "<b>thin</b>"})
    assert (card_of(page)[0].get("data-candidate"), "Reject the noes (1)" in page.text) == (ranked[2], True)
    assert "&lt;b&gt;thin" in browser.get("/triage", params={"job": JOB, "noes": "true"}).text
    assert Site(company).browser("lucia").get(card.get("data-ahead")).status_code == 404


def test_the_board_without_a_script(company, ranked):
    browser, board = Site(company).browser("maya"), f"/jobs/{JOB}/board"
    boxes = parsed(browser.get(f"/jobs/{JOB}")).xpath("//input[@form = 'bulk']/@name")
    assert {f"pick:{TOM}", "all:Applied"} <= set(boxes)

    preview = browser.post(board, data=browser.csrf | {f"pick:{TOM}": "on", f"pick:{WEI}": "on", "stage": "Interview"})
    assert (company.standing(TOM), "Move 2 applicants" in preview.text) == ("Screening", True)
    browser.post(f"{preview.url.path}/confirm", data=browser.csrf)
    assert (company.standing(TOM), company.standing(WEI)) == ("Interview", "Interview")

    assert "Move 4 applicants" in browser.post(board, data=browser.csrf | {"all:Applied": "on", "stage": "Offer"}).text
    assert browser.post(board, data=browser.csrf | {"all:Applied": "on", f"pick:{TOM}": "on"}).status_code == 409
    omar = Site(company).browser("omar")
    assert 'draggable="true"' not in omar.get(f"/jobs/{JOB}").text
    assert omar.post(board, data=omar.csrf | {f"pick:{TOM}": "on", "stage": "Offer"}).status_code == 403
