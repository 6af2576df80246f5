from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.words.times import read_when

WEDNESDAY = datetime(2027, 3, 10, 9, 15, tzinfo=ZoneInfo("Europe/London"))


def reading(text, **options):
    when = read_when(text, WEDNESDAY, **options)
    if when is None or when.question:
        return when and "?"
    days = [f"{day:%-d/%-m}" for day in dict.fromkeys([when.first_day, when.last_day]) if day]
    clock = "-".join(f"{each:%H:%M}" if each else "" for each in (when.at, when.until)).removesuffix("-")
    lengths = [
        f"{each // timedelta(minutes=1):{sign}}m" for each, sign in ((when.length, ""), (when.shift, "+")) if each
    ]
    return " ".join(filter(None, ["..".join(days), clock, when.part_of_day, when.zone, *lengths]))


PHRASES = {
    "tuesday 2pm": "16/3 14:00",
    "Tomorrow at 10": "11/3 10:00",
    "tmrw 3": "11/3 15:00",
    "fri 4:30": "12/3 16:30",
    "friday at 07:30": "12/3 07:30",
    "2.30 p.m. on the 18th": "18/3 14:30",
    "930am monday": "15/3 09:30",
    "at 1400 on 2027-04-06": "6/4 14:00",
    "half past two tomorrow": "11/3 14:30",
    "quarter to 12 today": "10/3 11:45",
    "ten o'clock on the day after tomorrow": "12/3 10:00",
    "noon, Thu 18 March": "18/3 12:00",
    "march 18 3pm": "18/3 15:00",
    "18 march 10": "18/3 10:00",
    "wed 2-3pm": "17/3 14:00-15:00",
    "thursday 11-1pm": "11/3 11:00-13:00",
    "7 to 3": "07:00-15:00",
    "9-5": "09:00-17:00",
    "22:00-06:00": "22:00-06:00",
    "this monday": "15/3",
    "this wednesday": "10/3",
    "next friday": "19/3",
    "tuesday next week at 9": "16/3 09:00",
    "next week thursday": "18/3",
    "tuesday morning next week": "16/3 morning",
    "next week mornings": "15/3..21/3 morning",
    "early next week": "15/3..16/3",
    "the week after next": "22/3..28/3",
    "w/c 22 march": "22/3..28/3",
    "over the next two weeks": "10/3..24/3",
    "from mon to wed": "15/3..17/3",
    "tuesday to friday": "16/3..19/3",
    "thursday or friday afternoon": "11/3..12/3 afternoon",
    "15-17 march": "15/3..17/3",
    "until friday": "10/3..12/3",
    "end of the week": "12/3",
    "this evening at 8": "10/3 20:00 evening",
    "tomorrow morning at 7": "11/3 07:00 morning",
    "friday after 2": "12/3 14:00",
    "friday before noon": "12/3 -12:00",
    "todays": "10/3",
    "in 2 days": "12/3",
    "in an hour": "10/3 10:15",
    "monday 9:30 tokyo time": "15/3 09:30 Asia/Tokyo",
    "3pm New York time": "15:00 America/New_York",
    "3pm CET friday": "12/3 15:00 Europe/Paris",
    "11am Asia/Karachi": "11:00 Asia/Karachi",
    "11am in Berlin": "11:00",
    "tomorrow at 10 her time": "11/3 10:00",
    "45 min onsite": "45m",
    "tomorrow at 10, 30 min": "11/3 10:00 30m",
    "tomorrow 45 mins": "11/3 45m",
    "for an hour and a half at 2": "14:00 90m",
    "a 1h30 session": "90m",
    "90-minute": "90m",
    "push it back an hour": "+60m",
    "bring it forward by 30 minutes": "-30m",
    "half an hour earlier": "-30m",
    "delay it by a week": "+10080m",
    "31 feb": "?",
    "monday 18 march": "?",
    "25:00": "?",
    "13pm": "?",
    "2pm IST": "?",
    "2pm utc+5": "?",
    "2pm narnia time": "?",
    "2pm or 4pm": "?",
    "monday, not friday": "?",
    "the second one": None,
    "good morning, room 4 will do": None,
}


@pytest.mark.parametrize(("text", "expected"), PHRASES.items())
def test_a_phrase_is_read(text, expected):
    assert reading(text) == expected


def test_whose_calendar_and_which_direction():
    assert (reading("4/5"), reading("4/5", date_order="mdy")) == ("4/5", "5/4")
    assert reading("monday", is_past=True) == "8/3"


@given(
    day=st.dates(date(2027, 3, 10), date(2028, 2, 28)),
    at=st.times().map(lambda each: time(each.hour, each.minute)),
    day_as=st.sampled_from(["%Y-%m-%d", "%-d %b", "%B %-d", "%a %-d %B %Y", "%d/%m", "%A, %d.%m.%Y"]),
    time_as=st.sampled_from(["%-I:%M%p", "%I.%M %p", "at %-I:%M %p"]),
    order=st.sampled_from(["{0} {1}", "{1} on {0}", "book it for {0}, {1} please", "{0} {1} for 45 min"]),
)
def test_a_day_and_time_survive_being_written_any_way(day, at, day_as, time_as, order):
    when = read_when(order.format(day.strftime(day_as), at.strftime(time_as)), WEDNESDAY)
    assert (when.day, when.at, when.question) == (day, at, None)


@given(
    st.lists(st.sampled_from([word for text in PHRASES for word in text.split()]) | st.text(max_size=3), max_size=7),
    st.dates(date(2026, 1, 1), date(2030, 1, 1)),
)
def test_any_words_are_read_or_asked_about_within_the_text(words, today):
    text = " ".join(words)
    if when := read_when(text, datetime.combine(today, time(23), ZoneInfo("America/New_York"))):
        assert all(0 <= start < end <= len(text) for start, end in when.spans)
        assert when.question or when.first_day is None or when.first_day <= when.last_day
