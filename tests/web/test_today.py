from tests.web.test_pages import press, words


def test_a_task_is_added_in_plain_words_and_done_from_today_and_stays_text(site, company, maya):
    browser = site.browser("maya")
    page = browser.post("/today/tasks", data=browser.csrf | {"words": "reject <b>Wei</b> tomorrow at 3pm"})
    assert "Reject <b>Wei</b>" in words(page)
    assert "15:00" in words(page)
    assert company.standing("CAN-5004") == "Screening"
    assert "on your agenda" in words(browser.get("/"))
    press(browser, browser.get("/today"), "Done")
    assert maya.do("task.list").data.total == 0
