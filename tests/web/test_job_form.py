from tests.web.test_pages import HOSTILE, parsed, press, words

UPDATE, SAVE, SUBMIT = "Update weights and add rows", "Save draft", "Save and submit for approval"


def weights(page):
    return parsed(page).xpath("//*[@class='weight']/strong/text()")


def test_a_job_is_weighed_saved_and_submitted_from_the_form(company, site, maya):
    browser = site.browser("maya")
    typed = {
        "title": "Payroll Lead",
        "salary_min": "50000",
        "currency": "EUR",
        "requirement-1-words": "fluent German and Excel",
        "requirement-2-words": "CPA certificate",
        "requirement-2-priority": "must",
        "requirement-3-words": "ask 'Which shift?' should be nights",
        "requirement-3-importance": "4",
        "question-1-wording": "Which shift?",
        "question-1-options": "Days, Nights",
    }
    weighed = press(browser, browser.get("/requisition"), UPDATE, **typed)
    assert weights(weighed) == ["12.5%", "12.5%", "25%", "50%"]
    assert company.value("SELECT count(*) FROM app.job") == 6
    assert "waiting for Grace" in words(press(browser, weighed, SUBMIT, reason="New entity"))
    job = maya.do("job.show", job="JOB-1007").data
    assert (job.change_reason, job.draft.salary.min, job.draft.questions[0].options) == (
        "New entity",
        50000,
        ["Days", "Nights"],
    )
    assert job.draft.requirements[-1].threshold == "Nights"


def test_a_mistake_is_shown_where_it_is_and_nothing_typed_is_lost(company, site):
    browser = site.browser("maya")
    typed = {"title": HOSTILE, "salary_min": "5", "requirement-1-words": "native French", "requirement-2-words": "SQL"}
    page = press(browser, browser.get("/requisition"), SAVE, **typed, **{"question-1-wording": "How old are you?"})
    assert parsed(page).xpath("//*[@aria-invalid]/@name") == ["requirement-1-words", "question-1-wording"]
    assert (page.status_code, parsed(page).xpath("//main//img")) == (422, [])
    page = press(browser, page, SAVE, **{"requirement-1-words": "", "question-1-wording": ""})
    assert "Which currency" in words(page)
    press(browser, page, SAVE, currency="gbp")
    assert company.sql("SELECT title, term FROM app.job_draft, app.draft_requirement") == [(HOSTILE, "SQL")]


def test_an_edit_saves_only_what_was_changed_in_the_form(site, maya):
    browser = site.browser("maya")
    page = browser.get("/requisition?job=JOB-1001")
    press(browser, page, SAVE)
    assert maya.do("job.show", job="JOB-1001").data.draft is None
    maya.do("job.edit", job="JOB-1001", vacancies=4)
    press(browser, press(browser, page, UPDATE, **{"requirement-4-words": ""}), SAVE)
    draft = maya.do("job.show", job="JOB-1001").data.draft
    assert (draft.vacancies, len(draft.requirements), draft.requirements[0].label) == (4, 5, "Python, 4+ years")


def test_what_was_said_in_chat_fills_the_form(site, maya):
    reply = maya.ask("job.draft", title="Cook", salary_min=5, requirements=["Baking, must have", {"term": "Excel"}])
    [link] = [block for block in reply.blocks if block.type == "link"]
    page = site.browser("maya").get(link.path)
    assert (parsed(page).xpath("//input[@name='title']/@value"), weights(page)) == (["Cook"], ["66.7%", "33.3%"])


def test_the_list_of_jobs_is_filtered_by_status(site, maya):
    maya.do("job.hold", job="JOB-1002")
    maya.do("job.close", job="JOB-1004", outcome="filled")
    for status, badge in (("on_hold", "On hold"), ("closed", "Filled")):
        page = parsed(site.browser("maya").get(f"/jobs?status={status}"))
        assert page.xpath("//table//*[contains(@class, 'badge')]/text()") == [badge]


def test_the_form_is_only_for_those_who_may_edit_that_job(site):
    for name, status in (("ruth", 403), ("lucia", 404)):
        browser = site.browser(name)
        assert browser.get("/requisition?job=JOB-1001").status_code == status
        assert (
            browser.post("/requisition", data={"job": "JOB-1001", "_do": "save"} | browser.csrf).status_code == status
        )
