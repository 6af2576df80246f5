import re

from tests.feedback.panels import PRIYA, scorecard
from tests.teams.conftest import BASE_URL, connected_tenant
from tests.web.site import Site

PAGE = "/scorecard?candidate=CAN-5001&job=JOB-1001"


def checked(page):
    return dict(re.findall(r'name="([^"]+)" value="(\w+)" checked', page.text))


def test_the_form_keeps_a_draft_and_submits_without_a_script(company):
    company.staff("ana").do("scorecard.submit", **scorecard(notes="Knows her query plans."))
    site = Site(company)
    ben = site.browser("ben")
    page = ben.get(PAGE)
    assert ("University of Edinburgh" in page.text, "query plans" in page.text, checked(page)) == (True, False, {})
    assert ben.get("/scorecard?candidate=CAN-5002").status_code == 404

    assert 'name="ratings.Python"' in ben.get("/forms/scorecard.submit?candidate=CAN-5001").text

    fields = ben.csrf | PRIYA | {"ratings.Python": "4", "comments.Python": "Wrote <b>this</b>\r\nwell", "notes": ""}
    assert ben.post("/scorecard/draft", data=fields | {"_csrf": "x"}).status_code == 403
    assert ben.post("/scorecard/draft", data=fields).json()["said"].startswith("Draft saved")
    elsewhere = site.browser("ben").get(PAGE)
    assert checked(elsewhere) == {"ratings.Python": "4"}
    assert "Wrote &lt;b&gt;this&lt;/b&gt;\nwell" in elsewhere.text

    too_long = ben.post("/scorecard", data=fields | {"notes": "word " * 5000, "_do": "save"})
    assert (too_long.status_code, too_long.text.count("word ") >= 4999) == (422, True)
    incomplete = ben.post("/scorecard", data=fields | {"_do": "submit"})
    assert re.findall(r'<li><a href="#[\w-]+">([^<]+)', incomplete.text) == [
        "A rating for PostgreSQL",
        "Your recommendation",
    ]

    fields |= {"ratings.PostgreSQL": "not_assessed", "recommendation": "mixed", "_do": "submit"}
    review = ben.post("/scorecard", data=fields)
    assert company.value("SELECT count(*) FROM app.scorecard") == 1
    done = ben.post(f"{review.url.path}/confirm", data=ben.csrf | {"_back": PAGE})
    assert all(words in done.text for words in ("is in, and locked", "query plans", "Not assessed"))
    late = ben.post("/scorecard", data=fields | {"notes": "From a second tab"})
    assert (late.status_code, "From a second tab" in late.text) == (409, True)


def test_a_scorecard_is_submitted_from_a_teams_card(new_company):
    with new_company(base_url=BASE_URL) as company, connected_tenant(company) as tenant:
        tenant.link("ben")
        ben = tenant.person("ben")
        card = ben.ask("scorecard.submit", notes="Calm and exact.")
        inputs = {each["id"]: each.get("value", "") for each in card.of_type("Input.")}
        inputs |= {"ratings.Python": "5", "ratings.PostgreSQL": "4", "recommendation": "yes"}
        ben.press(card, "Review and submit", **inputs)
        preview = ben.cards[-1]
        assert "Calm and exact." in preview.text
        ben.press(preview, "Submit a scorecard")
        assert "is in, and locked" in ben.cards[-1].text
        assert company.value("SELECT ratings FROM app.scorecard") == {"Python": 5, "PostgreSQL": 4}
