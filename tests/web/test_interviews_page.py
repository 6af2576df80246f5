from tests.interviews.diary import FRIDAY, MONDAY, booked, held, schedule
from tests.web.test_pages import HOSTILE, parsed, press, words


def test_interviews_are_listed_by_day_for_those_who_may_see_them(site, company, maya):
    schedule(maya, "CAN-5002", f"{FRIDAY}T10:00", "omar", title=HOSTILE, location=HOSTILE)
    schedule(maya, "CAN-5004", f"{MONDAY}T10:00", "ana")
    held(company, "CAN-5003", "omar")
    browser = site.browser("maya")
    page = browser.get("/interviews")
    assert [heading[:3] for heading in parsed(page).xpath("//main//h2/text()")] == ["Mon", "Fri"]
    assert "15:00 PKT for Omar Siddiqui" in words(page)
    assert not parsed(page).xpath("//main//img")
    assert "Zoë Müller" in words(browser.get("/interviews?show=past"))

    theirs = site.browser("ana").get("/interviews")
    assert [name in words(theirs) for name in ("Wei Chen", "Priya Raman", "Tom Becker", "Cancel")] == [1, 1, 0, 0]
    [brief] = parsed(theirs).xpath("//a[.='Brief']/@href")
    assert site.browser("ana").get(brief).status_code == 200
    assert site.browser("victor").get("/interviews").status_code == 403

    assert "Cancel the interview with Wei Chen" in words(press(browser, page, "Cancel"))
    assert len(booked(company)) == 2
