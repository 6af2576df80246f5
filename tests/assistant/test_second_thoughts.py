"""What people say next: taking a request back, and "it" for what was just spoken of."""

from datetime import UTC, datetime, timedelta

import pytest

from services.kernel.periods import whole
from tests.assistant.chat import DIEGO, PRIYA, TOM, WEI, Chat


@pytest.fixture
def chat(sample):
    return Chat(sample.staff("maya"))


@pytest.mark.parametrize(
    "text", ["wait, not him", "oops, I didn't mean to reject Wei", "wrong person", "make it Thursday instead"]
)
def test_a_retraction_is_no_reason(chat, text):
    assert chat.say("reject Wei Chen").asks_for == "reason"
    assert chat.say(text).confirmation is None


def test_a_retraction_may_name_someone_else_or_ask_for_something_else(chat):
    chat.say("reject Wei Chen")
    assert chat.say("oops, I meant Diego").arguments["candidate"] == DIEGO
    assert chat.say("hang on, show me his CV").intent == "candidate.cv"
    chat.say("reject Wei Chen")
    assert chat.say("waited a month to answer us").arguments["reason"] == "waited a month to answer us"


def test_it_is_the_task_that_was_just_set(chat):
    chat.say("remind me tomorrow to call Priya")
    moved = chat.say("move that to next Friday").data.task.due_at
    later = chat.say("actually make it 3pm").data.task.due_at
    assert (moved.weekday(), later.date(), later - moved) == (4, moved.date(), timedelta(hours=6))
    assert chat.say("give it to Jonas").data.task.assignee == "Jonas Weber"
    chat.say("remind me tomorrow to order lunch")
    assert chat.say("that's done").data.task.status == "done"


def test_a_move_is_taken_back(chat, sample):
    chat.say("move Tom Becker to assessment")
    chat.say("actually put Tom back")
    assert sample.standing(TOM) == "Screening"


def test_one_of_several_is_put_back_with_their_days_in_the_stage(company, maya):
    def waiting_since():
        return company.sql("SELECT stage_id, stage_entered_at FROM app.job_application ORDER BY id")

    before, chat = waiting_since(), Chat(maya)
    chat.say("move Tom Becker and Wei to assessment")
    chat.say("yes")
    assert chat.say("actually not Wei").outcome == "done"
    assert [company.standing(each) for each in (TOM, WEI)] == ["Assessment", "Screening"]
    assert sum(now != then for now, then in zip(waiting_since(), before, strict=True)) == 1
    assert "is already back" in maya.ask("action.undo", only=WEI).text
    assert chat.say("undo").outcome == "done"
    assert waiting_since() == before


def test_only_a_move_is_undone_in_part(maya):
    maya.do("candidate.note", candidate=WEI, text="Can start in May")
    assert "only be undone as a whole" in maya.ask("action.undo", only=WEI).text


def test_pointers_do_not_reach_past_an_empty_list_or_a_remark(chat):
    chat.say("show Wei")
    assert chat.say("find people with COBOL in Reykjavik").data.total == 0
    assert chat.say("move the first one to interview").outcome == "needs_input"
    chat.say("show Wei")
    assert chat.say("Priya rang about the weather in Spain").intent is None
    assert chat.say("show her CV").arguments == {"candidate": PRIYA}


def test_it_is_the_job_or_the_pool_that_was_just_shown(chat):
    chat.say("show the backend job")
    assert chat.say("where is it advertised?").arguments == {"job": "JOB-1001"}
    assert chat.say("how long does it take to hire?").arguments == {}
    chat.say("add Wei to the Alumni pool")
    assert [each.candidate.code for each in chat.say("who's in that pool?").data.members] == [WEI]
    chat.say("who is in screening for backend?")
    ranked = chat.say("rank them").arguments
    assert (ranked["stage"], ranked["order"]) == ("Screening", "best")


def test_a_previewed_mail_is_reworded_or_retimed(chat):
    chat.say("email Tom Becker next Wednesday at 9am: can we speak on Monday?")
    assert chat.say("change Monday to Tuesday").arguments["text"] == "can we speak on Tuesday?"
    retimed = chat.say("change Wednesday to Thursday").arguments
    assert datetime.fromisoformat(retimed["send_at"]).weekday() == 3
    assert retimed["text"] == "can we speak on Tuesday?"


@pytest.mark.parametrize("text", ["email Priya and ask if she can start in March", "email Priya about next Monday"])
def test_the_day_that_a_mail_is_about_is_not_when_it_leaves(chat, text):
    asked = chat.say(text)
    assert (asked.intent, asked.asks_for, asked.arguments) == ("message.send", "text", {"candidate": PRIYA})


def test_a_free_time_is_booked_by_its_place(chat):
    offered = chat.say("find a slot for Priya with Omar next week")
    first = next(block for block in offered.blocks if getattr(block, "answers_question", False)).options[0]
    assert chat.say("book Priya in the first slot").arguments["start"] == first.arguments["start"]


def test_a_report_is_for_its_period_and_not_for_the_day_of_the_meeting(chat):
    assert chat.say("numbers for Friday's hiring meeting").arguments == {}
    since = chat.say("hiring numbers last quarter").data.covers.since
    before = chat.say("and the one before that?").data.covers
    assert (before.since, before.until) == whole("quarter", since, -1)


def test_a_job_is_drafted_from_what_a_colleague_needs(chat):
    chat.say("Lucia needs a new QA Engineer in Berlin, must have Selenium. Cypress would be nice. Can you set that up?")
    job = chat.say("show the QA Engineer job")
    assert "QA Engineer (JOB" in job.text
    assert "Cypress · Nice to have" in job.text
    assert chat.say("Selenium is only a nice to have").arguments["add_requirements"] == [{"term": "Selenium"}]
    assert chat.say("make it Munich").arguments["location"] == "Munich"


def test_a_cover_ends_on_another_day(chat, sample):
    first = datetime.now(UTC).date() + timedelta(days=7)
    sample.staff("maya").do("assignment.cover", user="jonas@example.com", first_day=first, last_day=first)
    chat.say(f"extend my cover until {first + timedelta(days=9):%-d %B %Y}")
    assert chat.say("yes").data.cover.last_day == first + timedelta(days=9)
    chat.say(f"actually I'm back on {first + timedelta(days=3):%-d %B %Y}")
    cover = chat.say("yes").data.cover
    assert (cover.first_day, cover.last_day) == (first, first + timedelta(days=2))
    assert sample.value("SELECT count(*) FROM app.cover") == 1


def test_a_mark_alone_rates_no_criterion(sample):
    said = Chat(sample.staff("ana")).say("Priya: yes, 4 out of 5").arguments
    assert (said["ratings"], said["recommendation"]) == ({}, "yes")


def test_two_places_in_a_list_may_share_their_article(chat):
    first, _, third = (each.candidate.code for each in chat.say("top 3 for backend").data.applications)
    assert chat.say("move the first and third to offer").arguments["candidates"] == [first, third]
    chat.say("cancel")
