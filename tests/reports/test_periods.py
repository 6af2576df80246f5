from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.analytics.timing import next_due
from services.kernel.periods import divide, read_period

TODAY = date(2024, 3, 31)
WORDS = [
    "since",
    "to",
    "-",
    "last",
    "this year",
    "29 feb",
    "31st",
    "may",
    "q4",
    "h2",
    "2099",
    "2024-02",
    "0 days",
    "today",
]


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("yesterday", "2024-03-30 2024-03-30"),
        ("this week", "2024-03-25 2024-03-31"),
        ("Last  Month", "2024-02-01 2024-02-29"),
        ("last_quarter", "2023-10-01 2023-12-31"),
        ("so far this year", "2024-01-01 2024-12-31"),
        ("YTD", "2024-01-01 2024-03-31"),
        ("month to date", "2024-03-01 2024-03-31"),
        ("in March", "2024-03-01 2024-03-31"),
        ("last March", "2023-03-01 2023-03-31"),
        ("in April", "2023-04-01 2023-04-30"),
        ("sept 2021", "2021-09-01 2021-09-30"),
        ("February last year", "2023-02-01 2023-02-28"),
        ("since September", "2023-09-01 -"),
        ("since the 3rd of March", "2024-03-03 -"),
        ("since the start of the year", "2024-01-01 -"),
        ("after January", "2024-02-01 -"),
        ("before 2023", "- 2022-12-31"),
        ("Q2", "2023-04-01 2023-06-30"),
        ("2022 q3", "2022-07-01 2022-09-30"),
        ("the second half of 2023", "2023-07-01 2023-12-31"),
        ("the first quarter of this year", "2024-01-01 2024-03-31"),
        ("2023-02", "2023-02-01 2023-02-28"),
        ("2022-2023", "2022-01-01 2023-12-31"),
        ("2023-02-05 to 2023-03-01", "2023-02-05 2023-03-01"),
        ("between November and February 2023", "2022-11-01 2023-02-28"),
        ("from June 2022 to March", "2022-06-01 2023-03-31"),
        ("1 March to 15 June", "2023-03-01 2023-06-15"),
        ("Jan-Feb", "2024-01-01 2024-02-29"),
        ("over the last 30 days", "2024-03-02 2024-03-31"),
        ("past month", "2024-03-01 2024-03-31"),
        ("last twelve months", "2023-04-01 2024-03-31"),
        ("all time", "- -"),
    ],
)
def test_periods_in_plain_words(words, days):
    assert " ".join(str(day or "-") for day in read_period(words, TODAY)) == days


@pytest.mark.parametrize("words", ["", "soon", "Q5", "30 February", "2023-13", "last 999 years", "next year"])
def test_what_is_no_period_is_not_guessed_at(words):
    assert read_period(words, TODAY) is None


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join) | st.text(),
    st.dates(date(2020, 1, 1), date(2040, 1, 1)),
)
def test_no_words_make_the_reader_fail(words, today):
    period = read_period(words, today)
    assert period is None or all(day is None or day.year >= 1970 for day in period)


@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(0, 3000), st.booleans())
def test_a_chart_covers_each_day_once_in_few_columns(since, days, is_monthly):
    unit, parts = divide(since, since + timedelta(days=days), is_monthly=is_monthly)
    assert (parts[0][0], parts[-1][1]) == (since, since + timedelta(days=days))
    assert all(end + timedelta(days=1) == start for (_, end), (start, _) in pairwise(parts))
    assert len(parts) <= 20
    assert not (is_monthly and unit in ("day", "week"))


@pytest.mark.parametrize(
    ("every", "day", "at", "zone", "after", "due"),
    [
        ("week", 1, time(8), "Europe/London", "2024-03-25T08:00", "2024-04-01T07:00"),
        ("day", 1, time(1, 30), "Europe/London", "2024-03-30T12:00", "2024-03-31T01:30"),
        ("day", 1, time(1, 30), "Europe/London", "2024-10-27T00:30", "2024-10-28T01:30"),
        ("weekday", 1, time(8), "Pacific/Auckland", "2024-03-07T19:00", "2024-03-10T19:00"),
        ("month", 31, time(17), "America/Sao_Paulo", "2024-02-01T00:00", "2024-02-29T20:00"),
        ("quarter", 1, time(8), "Asia/Kolkata", "2024-01-01T02:30", "2024-04-01T02:30"),
    ],
)
def test_a_schedule_follows_the_clock_on_the_wall(every, day, at, zone, after, due):
    after, due = (datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (after, due))
    assert next_due(every, day, at, zone, after) == due
