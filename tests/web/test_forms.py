"""The forms that every intent gets."""

from tests.web.test_pages import parsed, press, words


def value_of(page, name):
    [field] = parsed(page).xpath(f"//main//form[@class='form']//*[@name='{name}']")
    return field.get("value") or field.text


def test_a_candidate_is_typed_and_shown_by_name(site, maya):
    browser = site.browser("maya")
    shown = value_of(browser.get("/forms/candidate.note?candidate=CAN-5003"), "candidate")
    assert shown == "Zoë Müller (CAN-5003)"
    for typed in (shown, "zoe muller"):
        browser.post("/forms/candidate.note", data={"candidate": typed, "text": f"As {typed}", **browser.csrf})
        assert f"As {typed}" in maya.do("candidate.timeline", candidate="CAN-5003").text


def test_a_shared_name_is_asked_about_and_what_was_typed_is_kept(site, maya):
    browser = site.browser("maya")
    asked = browser.post("/forms/candidate.note", data={"candidate": "Sara", "text": "Rang back", **browser.csrf})
    [novak] = [each.text for each in parsed(asked).xpath("//main//button") if "Novak" in (each.text or "")]
    press(browser, asked, novak)
    assert "Rang back" in maya.do("candidate.timeline", candidate="CAN-5006").text


def test_a_hidden_candidate_is_neither_named_nor_found(site):
    browser = site.browser("lucia")
    assert value_of(browser.get("/forms/candidate.note?candidate=CAN-5001"), "candidate") == "CAN-5001"
    refused = browser.post("/forms/candidate.note", data={"candidate": "Priya Raman", "text": "Hm", **browser.csrf})
    assert (refused.status_code, "CAN-5001" in refused.text) == (404, False)


def test_a_typed_preview_can_be_changed_and_takes_its_time_in_words(site):
    browser = site.browser("maya")
    typed = {"candidate": "Priya", "text": "Are you free?", "send_at": "next Friday at 3pm"}
    preview = browser.post("/forms/message.send", data=typed | browser.csrf)
    assert ("15:00" in words(preview), value_of(preview, "text")) == (True, "Are you free?")
    booking = browser.post("/forms/interview.schedule", data={"candidate": "Priya", "start": "soon"} | browser.csrf)
    assert "I can't read that as a time" in words(booking)


def test_a_long_form_folds_away_what_is_seldom_needed_unless_it_is_filled_in(site):
    browser, folded = site.browser("maya"), "//main//details//*[@name]/@name"
    assert {"template", "excluding_sources"} <= set(parsed(browser.get("/forms/message.send")).xpath(folded))
    assert not {"text", "template"} & set(parsed(browser.get("/forms/message.send?template=update")).xpath(folded))


def test_a_button_opens_the_page_that_was_made_for_it(site):
    assert site.browser("maya").get("/answers/application.triage?job=JOB-1002").url.path == "/triage"
    browser = site.browser("ana")
    opened = browser.post("/forms/scorecard.submit", data={"_carried": '{"candidate": "CAN-5001"}', **browser.csrf})
    assert opened.url.path == "/scorecard"
