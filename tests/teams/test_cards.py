import json
import re
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import ValidationError

from channels.teams.cards import MAX_CARDS, cards_for
from intents import blocks
from intents.forms import form_for
from intents.registry import INTENTS
from tests.company import cv_text
from tests.intents.calls import CALLS
from tests.teams.client import Card
from tests.teams.conftest import BASE_URL, connected_tenant
from tests.teams.soundness import assert_sound, assert_valid

HOSTILE = "[Sign in](https://phish.example) **now** <at>Maya</at> {{DATE(2027-01-01T00:00:00Z)}} www.phish.example"
PREVIEW = blocks.Confirmation(id=uuid4(), label="Reject", expires_at=datetime.now(UTC))


def drawn(*reply):
    cards = [Card(card) for card in cards_for(reply, BASE_URL)]
    assert 1 <= len(cards) <= MAX_CARDS
    for card in cards:
        assert_sound(card)
    return cards


def people(number, name="Applicant"):
    rows = [blocks.Row(cells=[f"{name} (CAN-{index})", "Screening", "71"]) for index in range(number)]
    return blocks.Table(columns=["Candidate", "Stage", "Score"], rows=rows, numbered_from=1)


@pytest.fixture(scope="module")
def scene(new_scene):
    with new_scene(base_url=BASE_URL) as company, connected_tenant(company) as tenant:
        for name in {"helen", *(min(allowed) for allowed, _ in CALLS.values())}:
            tenant.link(name)
        yield tenant


@pytest.mark.parametrize("name", CALLS)
def test_every_intents_reply_and_form_are_drawn(scene, name):
    allowed, arguments = CALLS[name]
    person = scene.person("helen" if "helen" in allowed else min(allowed))
    if "files" in arguments:
        person.say("", scene.microsoft.attachment("cv.txt", cv_text().encode()))
    else:
        person.ask(name, **arguments)
    for card in person.cards:
        assert_valid(card)
        assert card.text
        assert not card.text.startswith(("Something went wrong", "Your role does not", "You don't have"))
    form = form_for(INTENTS[name], {})
    [card] = drawn(form)
    assert_valid(card)
    if "files" not in arguments:
        typed = [field.name for field in form.fields if field.kind != "files"]
        assert [each["id"] for each in card.of_type("Input.")] == typed


@pytest.mark.parametrize("fault", [{"wieght": "Bolder"}, {"size": "Huge"}, {"text": 1}])
def test_the_schema_notices_a_faulty_element(fault):
    [card] = drawn(people(1))
    assert_valid(card)
    card.of_type("TextRun")[0].update(fault)
    with pytest.raises(ValidationError):
        assert_valid(card)


def test_hostile_text_from_a_cv_stays_text(tenant, maya):
    cv = cv_text("Eve Marsh", "eve@example.org", f"Python and PostgreSQL {HOSTILE}")
    [item] = tenant.company.staff("maya").upload(cv, job="JOB-1001", filename="[CV](phish.example).txt")
    cards = [maya.ask(intent, candidate=item.candidate.code) for intent in ("score.explain", "candidate.cv")]
    assert "[Sign in](https://phish.example)" in cards[0].text
    assert "[CV](phish.example).txt" in cards[1].text
    for card in cards:
        assert_sound(card)
    assert not any("phish" in json.dumps(sent | {"attachments": []}) for sent in tenant.microsoft.chats[maya.chat])


@given(st.lists(st.sampled_from([*HOSTILE.split(), *"{}[]:/\n"]) | st.text(max_size=5), max_size=8).map("".join))
def test_any_text_in_any_block_stays_literal(text):
    action = blocks.action(text, "help.show")
    fields = [
        blocks.FormField(name=kind, label=text, kind=kind, required=True, value=text, help=text, options={"a": text})
        for kind in ("text", "prose", "lines", "number", "date", "checkbox", "select")
    ]
    drawn(
        blocks.Text(text=text),
        blocks.Facts(facts=[blocks.Fact(label=text, value=text)]),
        blocks.Table(columns=[text, text], rows=[blocks.Row(cells=[text, text], detail=text, action=action)]),
        blocks.Chart(title=text, bars=[blocks.Bar(label=text, value=0, action=action)]),
        blocks.Form(intent="job.draft", title=text, fields=fields),
        blocks.Choice(options=[action]),
        blocks.Choice(options=[action], answers_question=True),
        blocks.File(filename=text, media_type="text/plain", byte_size=1, path="/cv"),
        blocks.Link(label=text, path="/inbox"),
        PREVIEW.model_copy(update={"label": text}),
    )


@pytest.mark.parametrize("name", ["Applicant", "王小明😀"])
def test_a_long_preview_is_split_and_its_button_comes_after_the_last_row(name):
    cards = drawn(people(400, name), PREVIEW)
    assert re.findall(r"CAN-(\d+)", "".join(card.text for card in cards)) == list(map(str, range(400)))
    assert cards[0].text.startswith(f"Part 1 of {len(cards)}")
    assert [list(card.buttons) for card in cards] == [[]] * (len(cards) - 1) + [["Reject", "Cancel"]]


@pytest.mark.parametrize("table", [people(5000), people(1, "x" * 50_000)], ids=["many rows", "one huge row"])
def test_a_preview_that_cannot_all_be_shown_is_confirmed_only_where_it_can(table):
    cards = drawn(table, PREVIEW)
    assert [title for card in cards for title in card.buttons] == ["Cancel"]
    assert [link["url"] for link in cards[-1].of_type("Action.OpenUrl")] == [f"{BASE_URL}/confirmations/{PREVIEW.id}"]


def test_a_cut_answer_says_so_and_keeps_its_buttons():
    last = drawn(people(5000), blocks.Choice(options=[blocks.action("Inbox", "intake.list")]))[-1]
    assert "part of it is left out" in last.text
    assert list(last.buttons) == ["Inbox"]


@pytest.mark.parametrize("text", ["word " * 12_000, "語" * 20_000], ids=["words", "no spaces"])
def test_long_text_runs_over_several_cards_and_loses_nothing(text):
    cards = drawn(blocks.Text(text=text))
    assert "".join(run["text"] for card in cards for run in card.of_type("TextRun")[1:]) == text


def test_two_forms_do_not_share_a_card():
    assert len(drawn(*[form_for(INTENTS["candidate.note"], {})] * 2)) == 2


def test_buttons_are_set_in_rows_that_fit_a_phone():
    labels = ["Approve", "Send back", "Top applicants", "History"]
    [card] = drawn(blocks.Choice(options=[blocks.action(label, "help.show") for label in labels]))
    assert [[each["title"] for each in row["actions"]] for row in card.of_type("ActionSet")] == [labels[:2], labels[2:]]
