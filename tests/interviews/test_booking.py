from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from threading import Barrier

import pytest

from intents import confirmations
from services.interview.dto import Clash, Part, Plan
from services.interview.service import book, reconcile_interview_times
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.assistant.chat import LIAM, PRIYA, THOMAS, TOM, WEI
from tests.interviews.diary import FRIDAY, MONDAY, TUESDAY, WEDNESDAY, booked, held, offered, schedule, staff

LOOP = [{"panel": staff(name), "minutes": 45} for name in ("ana", "ben", "omar")]


def last_sunday(month):
    end = date(MONDAY.year, month, 31)
    return end - timedelta((end.weekday() + 1) % 7)


def test_a_booking_keeps_its_instant_wall_time_and_zone_and_shows_everyones_clock(company, maya):
    preview = maya.ask(
        "interview.schedule", candidate=LIAM, panel=staff("jonas"), start=f"{TUESDAY} 17:00", time_zone="candidate"
    )
    assert "09:00 to 10:00 GMT" in preview.text
    assert "17:00 Singapore time for Liam O'Connor; 10:00 CET for Jonas Weber" in preview.text
    assert booked(company) == []
    maya.confirm(preview)
    assert company.sql("SELECT starts_at, local_start_wall::text, scheduling_timezone FROM app.interview") == [
        (datetime(TUESDAY.year, 1, TUESDAY.day, 9, tzinfo=UTC), f"{TUESDAY} 17:00:00", "Asia/Singapore")
    ]


def test_a_clash_or_a_past_time_is_answered_with_alternatives(company, maya):
    schedule(maya, PRIYA, f"{TUESDAY}T11:00", "ana")
    for candidate, panel, cause in ((TOM, "ana", "Ana Petrova is in another"), (PRIYA, "ben", "candidate has another")):
        reply = maya.ask("interview.schedule", candidate=candidate, panel=staff(panel), start=f"{TUESDAY}T11:30")
        assert cause in reply.text
        assert offered(reply) == [f"{TUESDAY}T10:00", f"{TUESDAY}T12:00"]
    assert (
        "Priya" not in maya.ask("interview.schedule", candidate=TOM, panel=staff("ana"), start=f"{TUESDAY}T11:00").text
    )
    past = maya.ask("interview.schedule", candidate=TOM, start="2020-03-03T10:00")
    assert "has passed" in past.text
    assert len(offered(past)) == 2
    schedule(maya, TOM, f"{TUESDAY}T12:00", "ana")
    assert len(booked(company)) == 2


def test_twenty_confirmations_of_one_slot_at_once_give_one_interview(company, maya):
    asked = {"panel": staff("ana", "ben"), "start": f"{TUESDAY}T10:00"}
    previews = [maya.ask("interview.schedule", candidate=(PRIYA, TOM, WEI)[n % 3], **asked) for n in range(20)]
    caller, together = maya.caller, Barrier(20)

    def press(preview):
        together.wait()
        return confirmations.confirm(caller, preview.confirmation.id).outcome

    with ThreadPoolExecutor(20) as threads:
        assert sorted(threads.map(press, previews)) == ["done"] + ["needs_input"] * 19
    assert len(booked(company)) == 1


def test_the_database_alone_keeps_a_candidate_from_two_panels_at_once(company, maya):
    users, together = [id for (id,) in company.sql("SELECT id FROM app.app_user LIMIT 4")], Barrier(4)

    def attempt(user_id):
        plan = Plan(application_id=1, parts=[Part(user_ids=[user_id])], organiser_id=1, candidate_time_zone="UTC")
        together.wait()
        try:
            with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
                return len(book(ctx, plan, datetime(MONDAY.year, 2, 2, 10, tzinfo=UTC), "UTC"))
        except Clash:
            return 0

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(attempt, users)) == len(booked(company)) == 1


def test_a_loop_is_booked_moved_and_cancelled_as_one(company, maya):
    preview = maya.ask("interview.schedule", candidate=PRIYA, loop=LOOP, start=f"{MONDAY}T09:00")
    schedule(maya, TOM, f"{MONDAY}T11:00", "omar")
    assert "Omar Siddiqui is in another interview" in maya.confirm(preview).text
    assert len(booked(company)) == 1

    maya.do("interview.schedule", candidate=PRIYA, loop=LOOP, start=f"{TUESDAY}T09:00")
    for shift, first in ((45, "09:45"), (-30, "09:15")):
        moved = maya.do("interview.reschedule", candidate=PRIYA, shift_minutes=shift).data.interviews
        assert [f"{each.starts_at:%H:%M}" for each in moved[:1]] == [first]
    maya.do("interview.cancel", interview=str(moved[1].id))
    maya.do("interview.reschedule", candidate=PRIYA, start=str(WEDNESDAY))
    assert booked(company)[1:] == [
        (PRIYA, f"{WEDNESDAY}T09:15", ["Ana Petrova"]),
        (PRIYA, f"{WEDNESDAY}T10:45", ["Omar Siddiqui"]),
    ]
    assert company.value("SELECT count(*) FROM app.interview_slot WHERE interview_id = %s", moved[0].pk) == 4
    maya.do("interview.cancel", candidate=PRIYA)
    assert [code for code, *_ in booked(company)] == [TOM]


def test_one_of_several_interviews_is_asked_for_or_named_by_its_day(company, maya):
    for day in (MONDAY, FRIDAY):
        schedule(maya, PRIYA, f"{day}T10:00", "ana")
    assert maya.ask("interview.cancel", candidate=PRIYA).asks_for == "interview"
    assert maya.ask("interview.cancel", candidate=PRIYA, booked_for=str(TUESDAY)).asks_for == "interview"
    maya.do("interview.reschedule", candidate=PRIYA, booked_for=str(FRIDAY), start="15:00", minutes=30)
    assert [start for _, start, _ in booked(company)] == [f"{MONDAY}T10:00", f"{FRIDAY}T15:00"]
    assert len(maya.do("interview.cancel", job="JOB-1001").data.interviews) == 2
    assert maya.ask("interview.reschedule", candidate=PRIYA, shift_minutes=60).outcome == "refused"


def test_clock_changes_are_asked_about_and_a_week_later_keeps_the_hour(company, maya):
    spring, autumn = last_sunday(3), last_sunday(10)
    skipped = maya.ask("interview.schedule", candidate=PRIYA, start=f"{spring}T01:30")
    assert "does not exist" in skipped.text
    repeated = maya.ask("interview.schedule", candidate=PRIYA, start=f"{autumn}T01:30")
    assert [option.arguments["start"][-6:] for option in repeated.blocks[1].options] == ["+01:00", "+00:00"]
    schedule(maya, PRIYA, f"{spring - timedelta(3)}T10:00")
    maya.do("interview.reschedule", candidate=PRIYA, shift_minutes=7 * 24 * 60)
    assert booked(company) == [(PRIYA, f"{spring + timedelta(4)}T09:00", ["Ana Petrova", "Ben Carter"])]


def test_new_zone_rules_move_an_interview_to_its_wall_time_or_tell_its_organiser(company, maya):
    schedule(maya, PRIYA, f"{MONDAY}T10:00", "ana")
    schedule(maya, TOM, f"{MONDAY}T11:00", "ana")
    schedule(maya, WEI, f"{MONDAY}T10:00", "ben")
    schedule(maya, LIAM, f"{MONDAY}T12:00", "ben", time_zone="Europe/Berlin")
    # As if London's times had been worked out under rules that have since moved by an hour.
    company.sql("""UPDATE app.interview SET local_start_wall = local_start_wall + interval '1 hour'
                   WHERE scheduling_timezone = 'Europe/London'""")
    reconcile_interview_times.run(Caller(company.runtime, SYSTEM))
    starts = {code: start[-5:] for code, start, _ in booked(company)}
    assert starts == {PRIYA: "11:00", TOM: "12:00", WEI: "10:00", LIAM: "11:00"}
    assert "The clocks of Europe/London have changed" in maya.do("notification.list").text


def test_access_follows_the_panel_and_an_interviewer_sees_only_their_own(company, maya):
    ana, ben = company.staff("ana"), company.staff("ben")

    def sees(person, candidate):
        return person.ask("candidate.show", candidate=candidate).outcome == "answered"

    assert [each.candidate.code for each in ben.do("interview.list").data.unbooked] == [PRIYA]
    schedule(maya, TOM, f"{MONDAY}T10:00", "ana")
    schedule(maya, PRIYA, f"{MONDAY}T12:00", "ana")
    assert (sees(ana, TOM), sees(ben, TOM)) == (True, False)
    assert ben.do("interview.list", candidate=PRIYA).data.total == 0
    assert ben.do("interview.list", user="ana@example.com").data.total == 0
    assert [company.staff(name).do("interview.list").data.total for name in ("ana", "omar", "lucia")] == [2, 2, 0]

    for candidate in (TOM, PRIYA):
        maya.do("interview.edit", candidate=candidate, add=staff("ben"), remove=staff("ana"))
    assert (sees(ana, TOM), sees(ana, PRIYA), sees(ben, TOM)) == (False, True, True)
    maya.do("interview.cancel", candidate=TOM)
    assert not sees(ben, TOM)


def test_an_edit_checks_who_joins_and_forgets_the_old_room(company, maya):
    schedule(maya, PRIYA, f"{MONDAY}T10:00", "ana", location="Room 4")
    schedule(maya, TOM, f"{MONDAY}T10:30", "ben")
    maya.do("availability.set", user="grace@example.com", away_from=str(MONDAY))
    for change, says in (
        ({"add": staff("ben")}, "Ben Carter is in another interview"),
        ({"add": staff("grace")}, "Grace Lindqvist is away"),
        ({"add": staff("lucia")}, "no role that lets them interview"),
        ({"add": staff("ana")}, "already in"),
        ({"remove": staff("omar")}, "is not in"),
        ({"remove": staff("ana")}, "leave nobody"),
        ({"location": "Room 4"}, "What should change"),
    ):
        assert says in maya.ask("interview.edit", candidate=PRIYA, **change).text
    [now] = maya.do("interview.edit", candidate=PRIYA, panel=staff("grace"), mode="video", anyway=True).data.interviews
    assert ([each.name for each in now.panel], now.location, now.revision) == (["Grace Lindqvist"], None, 1)


def test_someone_who_has_left_is_flagged_and_cannot_be_booked(company, maya, helen):
    schedule(maya, PRIYA, f"{MONDAY}T10:00", "ana", "omar")
    helen.do("user.revoke", user="ana@example.com")
    assert "Ana Petrova (no longer has access)" in maya.do("interview.list").text
    assert "no longer has access" in maya.ask("interview.reschedule", candidate=PRIYA, shift_minutes=60).text
    assert "no longer has access" in maya.ask("interview.schedule", candidate=TOM, panel=staff("ana")).text
    assert [each.name for each in schedule(maya, PRIYA, f"{FRIDAY}T10:00").interviews[0].panel] == ["Ben Carter"]
    maya.do("interview.edit", candidate=PRIYA, remove=staff("ana"))


@pytest.mark.parametrize("ending", ["application.reject", "application.withdraw"])
def test_ending_an_application_cancels_what_is_to_come_and_says_so(company, maya, ending):
    held(company, TOM, "ben")
    schedule(maya, TOM, f"{MONDAY}T10:00", "ana")
    preview = maya.ask(ending, candidate=TOM, reason="No PostgreSQL")
    assert "1 interview will be cancelled" in preview.text
    schedule(maya, TOM, f"{FRIDAY}T10:00", "ana")
    again = maya.confirm(preview)
    assert "2 interviews will be cancelled" in again.text
    maya.confirm(again)
    assert [len(booked(company, status)) for status in ("scheduled", "cancelled", "held")] == [0, 2, 1]
    assert "has ended" in maya.ask("interview.schedule", candidate=TOM, start=f"{MONDAY}T10:00").text
    schedule(maya, PRIYA, f"{MONDAY}T10:00", "ana")


def test_interviews_follow_a_merge_and_its_reversal(company, maya, helen):
    maya.do("application.create", candidate=THOMAS, job="JOB-1001")
    schedule(maya, TOM, f"{MONDAY}T10:00", "ana")
    schedule(maya, THOMAS, f"{MONDAY}T10:00", "ben", job="JOB-1001")
    before = booked(company)
    helen.do("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="They applied twice")
    listed = maya.do("interview.list", candidate=TOM).data.interviews
    assert (len(listed), len({each.application_pk for each in listed})) == (2, 1)
    assert company.staff("ben").do("interview.brief", candidate=TOM)
    assert "2 interviews will be" in maya.ask("application.withdraw", candidate=TOM, job="JOB-1001").text
    helen.do("duplicate.unmerge", candidate=TOM, reason="They are cousins")
    assert booked(company) == before
    assert company.staff("ben").ask("candidate.show", candidate=TOM).status == 404


def test_a_no_show_needs_a_begun_interview_and_can_be_undone_or_booked_again(company, maya):
    schedule(maya, TOM, f"{MONDAY}T10:00", "ana")
    assert "no interview that has begun" in maya.ask("interview.no_show", candidate=TOM).text
    held(company, PRIYA, "ben", hours_ago=50)
    held(company, PRIYA, "ana")
    assert maya.ask("interview.no_show", candidate=PRIYA).outcome == "done"
    maya.do("action.undo")
    assert booked(company, "no_show") == []
    maya.do("interview.no_show", candidate=PRIYA)
    assert "already recorded" in maya.ask("interview.no_show", candidate=PRIYA).text
    maya.do("interview.reschedule", candidate=PRIYA, start=f"{FRIDAY}T10:00")
    assert booked(company)[-1] == (PRIYA, f"{FRIDAY}T10:00", ["Ana Petrova"])
    assert [names for *_, names in booked(company, "no_show")] == [["Ana Petrova"]]
    assert company.standing(PRIYA) == "Interview"


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"start": "tuesday"}, "start"),
        ({"start": "9999-12-31T23:00"}, "start"),
        ({"time_zone": "PST"}, "time_zone"),
        ({"candidate_time_zone": "+05:00"}, "candidate_time_zone"),
        ({"minutes": 0}, "minutes"),
        ({"loop": LOOP, "panel": staff("ana")}, "panel"),
        ({"first_day": "2020-01-01", "last_day": "2020-01-02"}, "last_day"),
        ({"outside": {}}, ""),
    ],
)
def test_a_bad_argument_is_named(maya, wrong, field):
    assert maya.ask("interview.schedule", candidate=PRIYA, **wrong).asks_for == field
