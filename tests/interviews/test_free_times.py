from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.config.service import zone_of_place
from services.interview.clocks import instants_of, joined, wall_of, without
from services.interview.diaries import each_day, spans_of
from services.interview.dto import CheckedFindSlots, CheckedReschedule, Outside
from services.interview.service import find_slots, reschedule_interview
from services.kernel.errors import Invalid
from tests.assistant.chat import LIAM, PRIYA, TOM
from tests.interviews.diary import FRIDAY, MONDAY, TUESDAY, schedule, staff


def at(day, hour):
    return datetime.combine(day, time(), UTC) + timedelta(hours=hour)


def starts(person, day=MONDAY, **asked):
    found = person.do("interview.find_slots", first_day=str(day), last_day=str(day), most=200, **asked).data
    return [f"{slot.starts_at:%H:%M}" for slot in found.slots]


def test_free_times_lie_in_everyones_hours_and_around_what_is_booked(maya):
    assert starts(maya, panel=staff("omar", "ana")) == ["09:00", "09:30", "10:00", "10:30", "11:00"]
    assert starts(maya, candidate=LIAM, panel=staff("ana")) == ["09:00", "09:30", "10:00"]
    assert starts(maya, panel=staff("ana"), not_before="15:00", not_after="16:30") == ["15:00", "15:30"]
    assert starts(maya, FRIDAY + timedelta(1), panel=staff("ana")) == []
    schedule(maya, TOM, f"{MONDAY}T09:45", "ana", minutes=30)
    schedule(maya, PRIYA, f"{MONDAY}T11:30", "ben")
    assert starts(maya, candidate=PRIYA, panel=staff("omar", "ana")) == ["10:30"]
    loop = [{"panel": staff(name), "minutes": 30} for name in ("ana", "omar")]
    assert starts(maya, loop=loop) == ["09:00", "10:30", "11:00"]
    none = maya.do("interview.find_slots", panel=staff("omar", "lucia"))
    assert "Omar Siddiqui: Mon to Fri 09:00 to 17:00 (Asia/Karachi)" in none.text


def test_hours_and_time_off_narrow_them(company, maya):
    ana = company.staff("ana")
    schedule(maya, TOM, f"{TUESDAY}T16:00", "ana")
    changed = ana.do("availability.set", weekdays="monday, tuesday", from_time="10:00", until_time="13:00")
    assert "no longer fits: 1 interview" in changed.text
    ana.do("availability.set", away_from=f"{MONDAY}T11:00", away_until=f"{MONDAY}T12:00")
    assert (starts(maya, panel=staff("ana")), starts(maya, FRIDAY, panel=staff("ana"))) == (["10:00", "12:00"], [])
    asked = {"candidate": PRIYA, "panel": staff("ana"), "start": f"{MONDAY}T11:00"}
    assert maya.ask("interview.schedule", **asked).outcome == "needs_input"
    assert "Ana Petrova is away then" in maya.ask("interview.schedule", **asked, anyway=True).text

    maya.do("availability.set", user=ana.email, free_again=True)
    assert len(starts(maya, panel=staff("ana"))) == 5
    maya.do("availability.set", user=ana.email, away_from=str(FRIDAY))
    assert ana.ask("action.undo").outcome == "refused"
    assert ana.ask("availability.set", user="ben@example.com", days_off=["monday"]).status == 403
    for wrong in ({"days_off": ["monday", "tuesday"]}, {"until_time": "09:00"}, {"away_from": "2020-01-01"}, {}):
        assert ana.ask("availability.set", **wrong).outcome == "needs_input"


def test_outlook_counts_except_for_the_interview_that_is_being_moved(company, maya):
    [booked] = schedule(maya, TOM, f"{MONDAY}T10:00", "ana").interviews
    ana, ben = (company.staff(name).caller.actor.user_id for name in ("ana", "ben"))
    outside = Outside(busy={ana: [(at(MONDAY, 10), at(MONDAY, 11)), (at(MONDAY, 12), at(MONDAY, 17))]}, unread=[ben])
    with maya.caller.transaction("test") as ctx, ctx.session.begin_nested() as rehearsal:
        asked = CheckedFindSlots(panel=staff("ana", "ben"), first_day=MONDAY, last_day=MONDAY, outside=outside)
        found = find_slots(ctx, asked)
        assert [slot.starts_at.hour for slot in found.slots] == [9, 11]
        assert "Ben Carter" in found.warnings[0]
        with pytest.raises(Invalid, match="Ana Petrova is busy in Outlook"):
            reschedule_interview(ctx, CheckedReschedule(interview=booked.id, shift_minutes=90, outside=outside))
        moved = reschedule_interview(ctx, CheckedReschedule(interview=booked.id, shift_minutes=30, outside=outside))
        assert moved.interviews[0].starts_at == at(MONDAY, 10.5)
        rehearsal.rollback()


def test_hours_keep_to_the_wall_clock_across_a_change_and_over_midnight():
    period = at(date(2027, 3, 22), 0), at(date(2027, 3, 30), 0)
    mondays = spans_of(each_day(["monday"], time(9), time(17), "Europe/London"), period)
    assert [start.hour for start, _ in mondays] == [9, 8]
    [(start, end)] = spans_of(each_day(["saturday"], time(22), time(6), "Europe/London"), period)
    assert end - start == timedelta(hours=7)


@pytest.mark.parametrize(
    ("place", "zone"),
    {
        "Reading, United Kingdom": "Europe/London",
        "Hamburg, Germany": "Europe/Berlin",
        "São Paulo, Brazil": "America/Sao_Paulo",
        "New York, NY": "America/New_York",
        "Remote (Singapore)": "Asia/Singapore",
        "London, ON": None,
        "Mississauga, Canada": None,
        "Remote": None,
    }.items(),
)
def test_a_place_gives_a_zone_only_when_that_is_certain(place, zone):
    assert zone_of_place(place) == zone


SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 8)).map(lambda pair: (pair[0], sum(pair))), max_size=6)


@given(SPANS, SPANS)
def test_spans_subtract_as_sets_do(spans, holes):
    def points(some):
        return {point for start, end in some for point in range(start, end)}

    left = without(spans, holes)
    assert points(left) == points(spans) - points(holes)
    assert left == joined(left)


@given(
    st.integers(0, 365 * 48).map(lambda half_hours: at(date(2027, 1, 1), half_hours / 2)),
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"]),
)
def test_an_instant_is_among_those_of_its_wall_time(instant, zone):
    assert instant in instants_of(wall_of(instant, zone), zone)
