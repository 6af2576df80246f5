from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.kernel.errors import Invalid
from services.offer.money import exactly, read_sum
from tests.offers.steps import PRIYA, TOM, WEI


def amount(words, decimals=2, usual=None):
    return read_sum("base", words).amount("XXX", decimals, usual and Decimal(usual), may_be_short=True)


@pytest.mark.parametrize(
    "words",
    [
        "95000",
        "95,000",
        "95.000",
        "95 000",
        "95'000",
        "95k",
        "£95K",
        "95.000 €",
        "EUR 95.000,00",
        "95,000.00",
        "0.095m",
    ],
)
def test_one_sum_in_many_spellings(words):
    assert amount(words) == 95_000


@pytest.mark.parametrize(
    ("words", "decimals", "usual", "meant"),
    [
        ("105", 2, 100_000, "105000"),
        ("97,5k", 2, None, "97500"),
        ("12,50,000", 2, None, "1250000"),
        ("24 lakh", 2, None, "2400000"),
        ("950.500", 3, 1_000, "950.5"),
        ("18.500", 3, 20_000, "18500"),
        ("1,950.125", 3, None, "1950.125"),
    ],
)
def test_the_usual_pay_settles_what_a_short_figure_means(words, decimals, usual, meant):
    assert amount(words, decimals, usual) == Decimal(meant)


@pytest.mark.parametrize(
    ("words", "decimals", "problem"),
    [
        ("105", 2, "105,000 or XXX 105"),
        ("1.500", 3, "1,500 or XXX 1.50"),
        ("500000.50", 0, "no decimal places"),
        ("95000.125", 2, "2 decimal places"),
        ("9,50,00", 2, "can't read"),
        ("90-95k", 2, "can't read"),
        ("9999999m", 2, "too large"),
    ],
)
def test_a_doubtful_or_impossible_sum_is_never_guessed(words, decimals, problem):
    with pytest.raises(Invalid, match=problem):
        amount(words, decimals)


@given(st.integers(1, 10**11), st.sampled_from([0, 2, 3]), st.sampled_from([None, 1, 100_000]))
def test_an_amount_written_exactly_reads_back_as_itself(minor_units, decimals, usual):
    meant = Decimal(minor_units).scaleb(-decimals)
    assert amount(exactly(meant), decimals, usual) == meant


@given(st.text("0123456789,. k%+-£€'m", max_size=14))
def test_anything_typed_is_read_or_refused(words):
    try:
        read = amount(words)
    except Invalid:
        return
    assert read == round(read, 2) >= 0


def spreadsheet(text, encoding="utf-8"):
    return [{"filename": "rates.csv", "content": text.encode(encoding)}]


def reported(person, whom):
    version = person.do("offer.show", **whom).data.offer.latest
    return str(version.reporting), str(version.rate_date)


def test_a_version_keeps_its_rate_until_that_rate_is_corrected(maya, helen):
    maya.do("offer.draft", **PRIYA, base="100.000 €")
    assert "no exchange rate" in maya.do("offer.show", **PRIYA).text
    assert maya.ask("offer.draft", **TOM, base="JPY 15000000.50").text.startswith("JPY amounts have no decimal")
    assert helen.ask("rate.set", currency="EUR", rate=0.86).asks_for == "reporting_currency"
    helen.do("rate.set", currency="EUR", to="GBP", rate=0.86, as_of="2026-01-05")
    assert reported(maya, PRIYA) == ("GBP 86,000", "2026-01-05")
    assert "7% of the way up" in maya.do("offer.show", **PRIYA).text

    helen.do("rate.set", currency="EUR", rate=0.9, as_of="2026-02-05")
    maya.do("offer.draft", **TOM, base="€100k")
    assert (reported(maya, PRIYA), reported(maya, TOM)) == (("GBP 86,000", "2026-01-05"), ("GBP 90,000", "2026-02-05"))
    helen.do("rate.set", currency="EUR", rate=0.87, as_of="2026-01-05")
    assert reported(maya, PRIYA) == ("GBP 87,000", "2026-01-05")
    assert "was last 0.9" in helen.ask("rate.set", currency="EUR", rate=1.16).text

    maya.do("offer.draft", **WEI, base=2950.125, currency="kwd", period="month")
    helen.do("rate.set", currency="GBP", to="KWD", rate=0.4, as_of="2026-01-05")
    assert reported(maya, WEI) == ("GBP 88,503.75", "2026-01-05")


def test_rates_are_imported_as_people_save_them(helen):
    helen.do("rate.set", reporting_currency="GBP")
    clean = "Currency,Rate,Date\nEUR,0.86,2026-03-31\nKWD,2.555,2026-03-31\n"
    others = [
        spreadsheet(
            "Kurse März\n\nCURRENCY;Exchange rate;As of\neur;0,86;31.03.2026\n;;\nkwd;2,555;31.03.2026\n", "cp1252"
        ),
        spreadsheet(
            "pair\trate\tdate\nEUR/GBP\t0.860\t3/31/26\nKWDGBP\t2.555\t31 Mar 2026\nGBP/GBP\t1\t3/31/26\n", "utf-16"
        ),
    ]
    wanted = helen.ask("rate.import", files=spreadsheet(clean)).data.rates
    assert [str(each) for each in wanted] == ["1 EUR = 0.86 GBP", "1 KWD = 2.555 GBP"]
    assert [helen.ask("rate.import", files=files).data.rates for files in others] == [wanted, wanted]
    for row, problem in {
        "EUR,0.86,03/04/2026": "day or its month first",
        'JPY,"1,234",2026-03-31': "thousands or decimals",
        "XYZ,1.5,2026-03-31": "not a currency",
        "EUR,0,2026-03-31": "not a rate",
        "EUR,0.8,2026-03-31\nEUR,0.9,2026-03-31": "Row 3 of rates.csv: an earlier row",
    }.items():
        assert problem in helen.ask("rate.import", files=spreadsheet(f"currency,rate,date\n{row}\n")).text
    helen.do("rate.import", files=spreadsheet(clean))
    assert "already on record" in helen.ask("rate.import", files=spreadsheet(clean)).text
