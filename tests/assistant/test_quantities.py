from datetime import date, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.words import quantities
from assistant.words.marking import marked
from assistant.words.message import Kind, pattern

WEDNESDAY = date(2027, 3, 10)
dates = st.dates(date(2001, 1, 1), date(2098, 12, 31))


def found(kind, words):
    [mention] = marked(f"say {words} please").unread(kind)
    return mention.value


@given(dates, st.sampled_from(["%Y-%m-%d", "%-d %B %Y", "%b %-d, %Y", "%d/%m/%Y", "%-d/%-m/%y", "%d.%m.%Y"]))
def test_a_date_is_read_back_however_it_is_spelt(day, spelling):
    assert quantities.days(found(Kind.DAY, day.strftime(spelling)), WEDNESDAY, "dmy", is_past=True) == (day, day)


@given(dates, st.sampled_from(["monday", "wed", "Thurs", "sunday"]), st.booleans())
def test_a_weekday_is_within_a_week_on_the_right_side(today, name, is_past):
    day, _ = quantities.days(found(Kind.DAY, name), today, "dmy", is_past=is_past)
    assert f"{day:%a}".lower() == name[:3].lower()
    assert (day - today).days in (range(-6, 1) if is_past else range(1, 8))


@pytest.mark.parametrize(
    ("words", "order", "span"),
    [
        ("3/2", "dmy", (date(2027, 2, 3),) * 2),
        ("3/2", "mdy", (date(2027, 3, 2),) * 2),
        ("25th of december", "dmy", (date(2026, 12, 25),) * 2),
        ("last quarter", "dmy", (date(2026, 10, 1), date(2026, 12, 31))),
        ("past two weeks", "dmy", (date(2027, 2, 24), WEDNESDAY)),
        ("30 feb", "dmy", None),
        ("13/1", "mdy", None),
    ],
)
def test_days(words, order, span):
    assert quantities.days(found(Kind.DAY, words), WEDNESDAY, order, is_past=True) == span


@given(st.times().map(lambda at: at.replace(second=0, microsecond=0, fold=0)), st.sampled_from(["%H:%M", "%-I:%M %p"]))
def test_a_time_is_read_back(at, spelling):
    assert quantities.times(found(Kind.TIME, at.strftime(spelling))) == [at]


@pytest.mark.parametrize(
    ("words", "hours"), [("2-3pm", [14, 15]), ("11-1pm", [11, 13]), ("9am to 5pm", [9, 17]), ("5pm-2pm", None)]
)
def test_ranges_of_time(words, hours):
    assert quantities.times(found(Kind.TIME, words)) == (hours and [time(hour) for hour in hours])


def test_zones_by_city_and_only_unambiguous_abbreviations():
    assert found(Kind.ZONE, "2pm Karachi time") == "Asia/Karachi"
    assert found(Kind.ZONE, "new york time") == "America/New_York"
    assert found(Kind.ZONE, "9am PST") == "America/Los_Angeles"
    assert not marked("9am IST, part time").unread(Kind.ZONE)


@given(st.integers(1, 999), st.sampled_from([("min", "minutes"), ("h", "hours"), (" days", "days"), (" wks", "weeks")]))
def test_a_duration_is_read_back(number, unit):
    assert quantities.duration(found(Kind.DURATION, f"{number}{unit[0]}")) == timedelta(**{unit[1]: number})


@given(
    st.integers(10, 400),
    st.integers(1, 500),
    st.sampled_from(
        [("£{}-{}k", "GBP"), ("{}k to {}k eur", "EUR"), ("USD {},000 - {},000", "USD"), ("${}k-${}k", None)]
    ),
)
def test_a_range_of_money_is_read_back(low, gap, spelling):
    money = quantities.money(found(Kind.MONEY, spelling[0].format(low, low + gap)))
    assert (money.amounts, money.currency) == ([low * 1000, (low + gap) * 1000], spelling[1])


@given(st.data())
def test_each_grammar_can_read_whatever_its_pattern_matches(data):
    readers = {
        quantities.DAY: lambda words: quantities.days(words, WEDNESDAY, "dmy", is_past=True),
        quantities.TIME: quantities.times,
        quantities.DURATION: quantities.duration,
        quantities.MONEY: quantities.money,
    }
    pieces = "1 12 0 31 999 2.5 1,000 2027 - / : . k m pm am £ $ may sept of th last a two half an hour days ago to"
    text = "".join(data.draw(st.lists(st.sampled_from([*pieces.split(), *" " * 12]), max_size=12)))
    for source, read in readers.items():
        for match in pattern(source).finditer(text):
            assert read(match[0]) != []
