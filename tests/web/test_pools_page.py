from tests.web.test_pages import HOSTILE, parsed, press, words


def test_a_pool_is_listed_opened_and_emptied(site, maya):
    maya.do("pool.add", candidate="CAN-5001", pool=HOSTILE, reason=HOSTILE)
    maya.do("candidate.tag", candidate="CAN-5001", tags=[HOSTILE])
    browser = site.browser("maya")
    listed = parsed(browser.get("/pools"))
    [link] = listed.xpath("//main//th/a/@href")
    page = browser.get(link)
    assert "Priya Raman" in words(page)
    assert not listed.xpath("//main//img") + parsed(page).xpath("//main//img")
    assert "Nobody here" in words(press(browser, page, "Remove"))
    assert browser.get("/pools?name=Missing").status_code == 404
    assert site.browser("omar").get("/pools").status_code == 403


def test_tags_and_pools_are_hidden_from_roles_that_do_not_use_them(company, maya):
    maya.do("pool.add", candidate="CAN-5001", pool="Stars")
    maya.do("candidate.tag", candidate="CAN-5001", tags=["Keen"])
    shown = [company.staff(name).do("candidate.show", candidate="CAN-5001").data for name in ("maya", "omar")]
    assert [(each.tags, each.pools) for each in shown] == [(["Keen"], ["Stars"]), ([], [])]
