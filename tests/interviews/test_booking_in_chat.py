import pytest

from tests.assistant.chat import LIAM, PRIYA, TOM, WEI, Chat
from tests.interviews.diary import FRIDAY, MONDAY, TUESDAY, booked, held, offered, schedule, staff

MON, TUE, FRI = (f"{day:%-d %b %Y}" for day in (MONDAY, TUESDAY, FRIDAY))


def let_an_hour_pass(chat):
    chat.age_preview(65)
    chat.staff.company.sql("UPDATE app.confirmation SET expires_at = expires_at - interval '65 minutes'")


def test_a_late_yes_to_a_slot_since_taken_offers_others_and_books_one_once(company, maya):
    chat = Chat(maya)
    preview = chat.say(f"get priya in with omar on {TUE} at 2")
    assert all(words in preview.text for words in (f"Tue {TUE}, 14:00", "GMT", "19:00 PKT", "60 minutes", "Omar"))
    schedule(company.staff("jonas"), TOM, f"{TUESDAY}T15:00", "omar")
    let_an_hour_pass(chat)

    clash = chat.say("yes")
    assert all(words in clash.text for words in ("Priya Raman", "14:00 GMT", "Omar Siddiqui is in another", "\n2. "))
    assert [code for code, *_ in booked(company)] == [TOM]
    earlier, later = offered(clash)
    assert earlier < later
    assert chat.say("the later one").outcome == "needs_confirmation"
    assert chat.say("yes").outcome == "done"
    after = company.hiring_data()
    assert "already done" in chat.say("yes").text
    assert booked(company)[1:] == [(PRIYA, later, ["Omar Siddiqui"])]
    assert company.hiring_data() == after


def test_a_late_yes_with_nothing_changed_takes_one_more(company, maya):
    chat = Chat(maya)
    chat.say(f"schedule priya with omar, {TUE} 10am")
    let_an_hour_pass(chat)
    again = chat.say("yes")
    assert (again.outcome, booked(company)) == ("needs_confirmation", [])
    assert chat.say(confirm=again.confirmation.id).outcome == "done"
    assert booked(company) == [(PRIYA, f"{TUESDAY}T10:00", ["Omar Siddiqui"])]
    regret = chat.say("oops, cancel it")
    assert (regret.intent, regret.outcome) == ("interview.cancel", "needs_confirmation")


def test_a_booking_is_found_amended_moved_and_cancelled_in_short_phrases(company, maya):
    chat = Chat(maya)
    assert chat.say(f"when could ana and ben see wei on {MON}?").intent == "interview.find_slots"
    assert offered(chat.say(f"how about {TUE} afternoon"))[0] == f"{TUESDAY}T12:00"
    for words in ("the first", "make it 3pm", "45 minutes", "without ben", "and omar too", "onsite in room 4"):
        assert chat.say(words).outcome == "needs_confirmation", words
    [done] = chat.say("go ahead").data.interviews
    assert (done.minutes, done.mode, done.location) == (45, "onsite", "room 4")
    assert booked(company) == [(WEI, f"{TUESDAY}T15:00", ["Ana Petrova", "Omar Siddiqui"])]
    for words in ("push it back an hour", f"move the interview to {FRI}", "replace omar with grace on the panel"):
        assert chat.say(words).outcome == "needs_confirmation", words
        chat.say("yes")
    assert booked(company) == [(WEI, f"{FRIDAY}T16:00", ["Ana Petrova", "Grace Lindqvist"])]
    assert chat.say("don't cancel wei's interview").confirmation is None
    chat.say("call off wei's interview")
    chat.say("yes")
    assert booked(company) == []


def test_a_no_show_is_recorded_from_a_sentence_but_not_from_its_opposite(company, maya):
    held(company, PRIYA, "ana")
    assert Chat(maya).say("priya turned up after all").outcome != "done"
    assert Chat(maya).say("priya never turned up").intent == "interview.no_show"


READINGS = {
    f"book liam {TUE} at 10 his time": {"candidate": LIAM, "start": f"{TUESDAY}T10:00", "time_zone": "candidate"},
    f"book tom with me and ana {TUE} 2-3:30pm berlin time": {
        "panel": staff("maya", "ana"),
        "minutes": 90,
        "time_zone": "Europe/Berlin",
    },
    f"book tom with ana on {TUE} at 4pm omar's time": {"panel": staff("ana"), "time_zone": "omar@example.com"},
    "book tom a 45 min onsite with Ana and Ben": {"panel": staff("ana", "ben"), "minutes": 45, "mode": "onsite"},
    f"set up a loop for wei on {MON} at 9: ana and ben for 60 min, then omar for 30 min": {
        "loop": [{"panel": staff("ana", "ben"), "minutes": 60}, {"panel": staff("omar"), "minutes": 30}]
    },
    "move wei's call from 2 to 4:30": {"booked_for": "14:00", "start": "16:30"},
    f"move wei's {MON} interview to {FRI} at 11": {"booked_for": str(MONDAY), "start": f"{FRIDAY}T11:00"},
    "bring wei's interview forward 30 mins": {"shift_minutes": -30},
    "ana can't make tom's interview, put ben in": {"remove": staff("ana"), "add": staff("ben")},
    "cancel tom's interview, the role is frozen": {"candidate": TOM, "reason": "the role is frozen"},
    "what interviews has ana got on " + MON: {"user": "ana@example.com", "first_day": str(MONDAY)},
    "i work tue-fri 8 to 4": {
        "weekdays": ["tuesday", "wednesday", "thursday", "friday"],
        "from_time": "08:00:00",
        "until_time": "16:00:00",
    },
    "no interviews for me before 10 on mondays": {"from_time": "10:00:00", "keep_other_days": True},
    "ben doesn't work wednesdays": {"user": "ben@example.com", "days_off": ["wednesday"]},
    f"i'm away from {MON} to {FRI}": {"away_from": str(MONDAY), "away_until": str(FRIDAY)},
    f"block {TUE} afternoon for me": {"away_from": f"{TUESDAY}T12:00", "away_until": str(TUESDAY)},
}


def test_arguments_are_read_from_peoples_own_words(maya):
    read = {text: Chat(maya).say(text).arguments for text in READINGS}
    assert {text: {name: read[text].get(name) for name in wanted} for text, wanted in READINGS.items()} == READINGS


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (f"book tom with zork on {TUE} at 10", "colleague called “zork”"),
        (f"book tom with ana on {TUE} at 10 IST", "several zones"),
        (f"book tom with ana on friday {TUE} at 10", "is a Tuesday"),
    ],
)
def test_what_cannot_be_right_is_asked_about(maya, text, says):
    reply = Chat(maya).say(text)
    assert (reply.outcome, says in reply.text) == ("needs_input", True), reply.text
