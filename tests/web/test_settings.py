from io import BytesIO

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from api.web.settings import AREAS, administrators_intents
from services.administration.branding import contrast, shades_of
from tests.assistant.chat import Chat


def picture(kind, size=(1200, 300)):
    Image.new("RGB", size, "teal").save(content := BytesIO(), kind)
    return content.getvalue()


def listed(helen, vocabulary):
    entries = helen.do("settings.show", section="vocabularies").data.vocabularies[vocabulary]
    return {each.label: each for each in entries if not each.is_retired}


def test_every_intent_of_an_administrator_is_on_exactly_one_page():
    places = {each.name: sum(area.covers(each) for area in AREAS.values()) for each in administrators_intents()}
    assert {name for name, count in places.items() if count != 1} == set()


def test_each_page_answers_for_an_administrator_only(site):
    helen, maya = site.browser("helen"), site.browser("maya")
    for name in AREAS:
        assert (helen.get(f"/settings/{name}").status_code, maya.get(f"/settings/{name}").status_code) == (200, 403)
    assert "omar@example.com" in helen.get("/settings/users").text
    assert "No language model is set" in helen.get("/settings/ai").text


def test_a_reason_is_added_used_renamed_and_retired_in_words(company, helen, maya):
    chat = Chat(helen)
    assert chat.say("add Needs sponsorship as a rejection reason with a 2 week cooling off").outcome == "done"
    assert listed(helen, "rejection_reason")["Needs sponsorship"].cooling_off_days == 14
    maya.do("application.reject", candidate="CAN-5002", reason="needs sponsorship")
    assert chat.say("rename the reason needs sponsorship to No work permit").outcome == "done"
    [application] = maya.do("candidate.show", candidate="CAN-5002").data.applications
    assert application.rejection_reason == "No work permit"
    assert chat.say("retire the rejection reason no work permit").outcome == "done"
    assert "No work permit" not in maya.ask("application.reject", candidate="CAN-5004").text
    assert chat.say("undo").outcome == "done"
    assert "No work permit" in maya.ask("application.reject", candidate="CAN-5004").text
    for arguments, cause in (
        ({"name": "Other", "retire": True}, "has to stay"),
        ({"name": "Location", "rename_to": "no work permit"}, "already a rejection reason"),
        ({"name": "location"}, "already in that list"),
        ({"name": "Pregnant"}, "protected trait"),
        ({"name": "Nowhere", "retire": True}, "no rejection reason called"),
    ):
        assert cause in helen.ask("vocabulary.edit", vocabulary="rejection_reason", **arguments).text


def test_a_renamed_department_keeps_its_jobs_and_its_old_name_can_be_used_again(helen):
    old = helen.do("job.show", job="JOB-1001").data.department
    helen.do("vocabulary.edit", vocabulary="department", name=old, rename_to="Platform")
    helen.do("vocabulary.edit", vocabulary="department", name=old)
    assert helen.do("job.show", job="JOB-1001").data.department == "Platform"
    assert helen.do("job.draft", title="Clerk", department=old).data.department == old
    helen.do("vocabulary.edit", vocabulary="department", name=old, retire=True)
    assert "is retired" in helen.ask("job.draft", title="Clerk", department=old).text


def test_an_added_skill_is_found_under_its_other_name(company, helen, maya):
    assert "a skill already" in helen.ask("vocabulary.edit", vocabulary="skill", name="postgres").text
    helen.do("vocabulary.edit", vocabulary="skill", name="Peat surveying", also_called=["bog mapping"])
    maya.upload("Dana Reyes\ndana@example.org\n\nExperience\nSurveyor, Moor Ltd, 2019 - 2023\nLed bog mapping.")
    [hit] = maya.do("candidate.search", skills=["Peat surveying"]).data.hits
    assert hit.candidate.name == "Dana Reyes"
    change = helen.do("vocabulary.edit", vocabulary="skill", name="postgres", also_called=["Moor Ltd"]).data
    assert (change.after.label, change.also_called[-1]) == ("PostgreSQL", "Moor Ltd")
    assert "Dana Reyes" in maya.do("candidate.search", skills=["PostgreSQL"], limit=50).text


def test_branding_is_served_to_anyone_as_pixels_and_colours_only(site, helen):
    visitor = site.client()
    assert (visitor.get("/branding/logo.png").status_code, visitor.get("/branding/colours.css").text) == (404, "")
    svg = {"filename": "logo.png", "content": b"<svg onload='alert(1)'/>"}
    assert "not a PNG, JPEG or WebP" in helen.ask("branding.edit", files=[svg]).text
    assert helen.ask("branding.edit", colour="red;}body{display:none").outcome == "needs_input"
    helen.do("branding.edit", colour="0F766E", files=[{"filename": "logo.jpg", "content": picture("JPEG")}])
    logo = Image.open(BytesIO(visitor.get("/branding/logo.png").content))
    assert (logo.format, logo.size) == ("PNG", (640, 160))
    assert "--accent-fill: #0f766e" in visitor.get("/branding/colours.css").text


@given(st.binary(min_size=3, max_size=3))
def test_any_colour_gives_shades_that_can_be_read(rgb):
    on_light, on_dark = map(ImageColor.getrgb, shades_of("#" + rgb.hex()))
    assert contrast(on_light, (255, 255, 255)) >= 4.5
    assert contrast(on_dark, (23, 24, 27)) >= 4.5
