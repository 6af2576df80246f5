import html
import re

from tests.duplicates.records import THOMAS, TOM, merge, show
from tests.web.site import Site


def test_merging_from_the_queue_with_plain_forms(company, helen, maya):
    maya.do("candidate.update", candidate=THOMAS, name="Thomas <b>Becker</b>")
    browser = Site(company).browser("helen")
    page = browser.get(re.search(r'href="(/duplicates/[^"]+)"', browser.get("/duplicates").text)[1]).text
    assert "<b>Becker" not in page
    assert set(re.findall(r'type="radio" name="(\w+)"', page)) == {"name_from", "cv_from"}
    form = page[page.index('action="/forms/duplicate.merge"') :]
    hidden = {name: html.unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)}
    preview = browser.post("/forms/duplicate.merge", data=hidden | {"name_from": THOMAS, "reason": "One person"})
    assert show(helen, THOMAS).candidate.code == THOMAS
    done = browser.post(f"{preview.url.path}/confirm", data=browser.csrf | {"_back": "/duplicates"})
    assert "No likely duplicates" in done.text
    assert show(helen, TOM).candidate.name == "Thomas <b>Becker</b>"


def test_each_role_gets_only_its_own_buttons(company):
    site, path = Site(company), f"/duplicates/{TOM}/{THOMAS}"
    page = site.browser("maya").get(path).text
    assert ("Flag as one person" in page, "Preview the merge" in page, "different people" in page) == (1, 0, 0)
    assert site.browser("lucia").get(path).status_code == 404


def test_the_old_page_redirects_but_is_never_cached(company, helen):
    old, kept = (show(helen, code).candidate.id for code in (THOMAS, TOM))
    merge(helen)
    moved = Site(company).browser("maya").get(f"/candidates/{old}?job=JOB-1002", follow_redirects=False)
    assert (moved.status_code, moved.headers["location"]) == (301, f"/candidates/{kept}?job=JOB-1002")
    assert "no-store" in moved.headers["cache-control"]
