import html
import re

from tests.company import cv_text
from tests.web.site import Site


def link(page, label):
    return html.unescape(re.search(rf'href="([^"]+)">(?:(?!</a>).)*?<bdi>{re.escape(label)}</bdi>', page.text, re.S)[1])


def submit(browser, page, typed):
    form = re.search(r'<form class="search".*?</form>', page.text, re.S)[0]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return browser.get("/candidates", params=[*hidden, ("typed", typed)])


def filters(page):
    return re.findall(r"Remove the filter </span><bdi>(.*?)<", page.text)


def test_the_box_makes_filters_that_links_and_follow_ups_change(company):
    browser = Site(company).browser("maya")
    page = submit(browser, browser.get("/candidates"), "Python in London with 3+ years")
    assert filters(page) == ["Python", "In London", "3+ years"]
    assert "Priya Raman" in page.text
    page = submit(browser, page, "drop the years")
    page = browser.get(link(page, "In London"))
    page = browser.get(link(page, "Screening"))
    assert filters(page) == ["Python", "Stage: Screening"]
    assert "Priya Raman" not in page.text
    assert filters(submit(browser, page, "only in Karachi")) == ["Python", "In Karachi", "Stage: Screening"]
    refused = submit(browser, page, "(kafka")
    assert (refused.status_code, "never closed" in refused.text) == (422, True)


def test_a_snippet_is_text(company, maya):
    maya.upload(cv_text(did="Made <script>kites</script> & more."))
    page = Site(company).browser("maya").get("/candidates?query=kites")
    assert "Made &lt;script&gt;<mark>kites</mark>&lt;/script&gt; &amp; more." in page.text
