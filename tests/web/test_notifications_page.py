from tests.web.test_pages import parsed, press, words


def count(page):
    return parsed(page).xpath("string(//*[@class = 'unread-count'])")


def test_a_notice_is_counted_until_it_is_opened_or_marked(site, helen):
    jonas = site.browser("jonas")
    jonas.post("/forms/notification.read", data=jonas.csrf)
    for job in ("JOB-1001", "JOB-1002"):
        helen.do("assignment.set", job=job, user="jonas@example.com")
    page = jonas.get("/notifications")
    assert (count(page), count(jonas.get("/jobs"))) == ("2", "2")
    opened = press(jonas, page, "Open")
    assert ("Data Analyst" in words(opened), count(opened)) == (True, "1")
    assert jonas.get("/notifications/unread", headers={"X-CSRF-Token": jonas.csrf["_csrf"]}).json() == {"unread": 1}
    assert count(press(jonas, jonas.get("/notifications"), "Mark as read")) == ""


def test_an_approvers_button_leads_on_and_decides_nothing(site, maya):
    job = maya.do("job.draft", title="Cook", requirements=["Cooking"]).data.job.code
    maya.do("job.submit", job=job)
    grace = site.browser("grace")
    page = grace.get("/notifications")
    opened = press(grace, page, parsed(page).xpath("normalize-space(//ol//button)"))
    assert (opened.status_code, "Cook" in words(opened), count(opened)) == (200, True, "")
    assert maya.do("job.show", job=job).data.status == "draft"


def test_the_board_has_the_jobs_own_stages_and_offers_only_allowed_moves(site, helen):
    helen.do("pipeline.configure", job="JOB-1001", add="Q&A <call", after="Screening", skipping="forbidden")
    board = site.browser("maya").get("/jobs/JOB-1001")
    assert parsed(board).xpath("//*[@id = 'menu-APP-30002']//button[@name = 'stage']/@value") == [
        "Applied",
        "Q&A <call",
    ]
    assert words(board).count("Scored against version 1 of the job") == 1
