import io

import pdfplumber
import pytest

from services.kernel.errors import Conflict
from services.kernel.settings import Settings
from services.offer.typesetting import Composed, Passage, typeset
from tests.offers.steps import PRIYA, approved


def letters_in(pdf):
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        return [char for page in document.pages for char in page.chars]


def made(text, *, is_rtl=False):
    return letters_in(typeset(Composed("Offer", "A", [Passage("paragraph", text, is_rtl)]), Settings().cache))[1:]


def test_each_script_is_drawn_in_a_font_that_has_it_and_in_its_own_direction():
    assert {char["fontname"].split("+")[1][:9] for text in ("कमल", "ہے") for char in made(text)} == {
        "NotoSerif",
        "NotoNaskh",
    }
    for text in ("שלום", "محمد"):
        drawn = sorted(made(text, is_rtl=True), key=lambda char: -char["x0"])
        assert "".join(char["text"] for char in drawn) == text
        assert drawn[0]["x1"] > 500
    alone, joined = (sum(char["width"] for char in made(text)) for text in ("س", "سسس"))
    assert joined < 2.5 * alone


def test_a_character_that_no_font_has_refuses_the_letter():
    with pytest.raises(Conflict, match="No font has “🦄”"):
        made("Welcome 🦄")


def test_a_word_that_no_pdf_can_hold_refuses_the_letter():
    with pytest.raises(Conflict, match="thousands of characters"):
        made("0" * 20_000)


def test_a_letter_states_every_term_and_keeps_the_template_that_it_was_issued_with(company, maya, helen):
    for text, problem in {
        "Dear {{ nmae }} {{ terms }}": "no variable called “nmae”",
        "Dear {{ name }}": "must state the pay",
        "{% if x %}{{ terms }}": "only text and variables",
        "{{ base_pay }} and {{ bonus }}": "only variable on its line",
    }.items():
        assert problem in helen.ask("letter.edit", template="german", text=text).text
    german = "# Angebot\nGuten Tag {{ name }},\nGehalt: {{ base_amount }}\nBonus: {{ bonus_figure }}"
    helen.do("letter.edit", template="German", text=german)
    markup = '#read("/etc/hostname") *$x$* {{ company }}'
    approved(company, equity=markup)
    assert "no place for {{ equity }}" in maya.ask("offer.issue", **PRIYA, template="german").text

    helen.do("letter.edit", template="german", text=german + "\nAnteile: {{ equity }}")
    stale = maya.ask("offer.issue", **PRIYA, template="german")
    helen.do("letter.edit", template="german", text=german.replace("Guten Tag", "Hallo") + "\nAnteile: {{ equity }}")
    fresh = maya.confirm(stale)
    assert fresh.outcome == "needs_confirmation"
    sent = maya.confirm(fresh).data
    assert sent.letter == f"Angebot\n\nHallo Priya Raman,\nGehalt: GBP 95,000\nAnteile: {markup}"
    assert sent.template == "german, version 3"
    drawn = "".join(char["text"] for char in letters_in(company.value("SELECT pdf FROM app.offer_letter")))
    assert markup in drawn
    assert maya.do("letter.show", template="german", version=1).data.body == german
