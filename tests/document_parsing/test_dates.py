from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.document_parsing.reader.dates import find_period

NAMES = [
    "January February March April May June July August September October November December",
    "Jan. Feb. Mar. Apr. May Jun. Jul. Aug. Sept. Oct. Nov. Dec.",
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
]
SPELLINGS = ["{name} {0:%Y}", "{name} de {0:%Y}", "{name} '{0:%y}", "{0:%m/%Y}", "{0:%m.%Y}", "{0:%m/%y}"]
SPELLINGS += [
    "{0:%Y-%m}",
    "{0:%Y/%m}",
    "{0:%Y-%m}-15",
    "15.{0:%m.%Y}",
    "{0:%m}/15/{0:%Y}",
    "{name} 15, {0:%Y}",
]
MONTHS = st.dates(date(1975, 1, 1), date(2030, 1, 1)).map(lambda day: day.replace(day=1))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(MONTHS, min_size=2, max_size=2).map(sorted),
    st.sampled_from(SPELLINGS),
    st.sampled_from(NAMES).map(str.split),
    st.sampled_from([" - ", "–", " — ", " to ", " bis ", " à ", " a "]),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_every_spelling_of_a_period_means_the_same(months, spelling, names, dash, case):
    text = dash.join(spelling.format(month, name=names[month.month - 1]) for month in months)
    period = find_period(case(f"Acme ({text})"))
    assert [period.start, period.end] == months


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2008–11", date(2008, 1, 1), date(2011, 12, 1)),
        ("1998-02", date(1998, 1, 1), date(2002, 12, 1)),
        ("2019-03", date(2019, 3, 1), date(2019, 3, 1)),
        ("Jun – Aug 2019", date(2019, 6, 1), date(2019, 8, 1)),
        ("Nov – Feb 2020", date(2019, 11, 1), date(2020, 2, 1)),
        ("03 – 08/2012", date(2012, 3, 1), date(2012, 8, 1)),
        ("Summer 2011", date(2011, 7, 1), date(2011, 9, 1)),
        ("seit 04/2019", date(2019, 4, 1), None),
        ("2022-08-01 —", date(2022, 8, 1), None),
        ("mars 2020 - aujourd’hui", date(2020, 3, 1), None),
        ("2020 – actualidad", date(2020, 1, 1), None),
        ("June 2018 to till date", date(2018, 6, 1), None),
    ],
)
def test_short_and_open_periods(text, start, end):
    assert find_period(text)[:2] == (start, end)


@pytest.mark.parametrize("text", ["ISO 27001", "$2000", "GPA 3.97/4.00", "May – June", "ann1990@example.test"])
def test_other_numbers_are_not_dates(text):
    assert find_period(text) is None
