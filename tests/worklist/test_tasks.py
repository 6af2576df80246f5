from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assistant.typed_times  # noqa: F401
from services.worklist.conditions import condition_in
from services.worklist.service import apply_task_rules, tell_of_due_tasks
from tests.assistant.chat import PRIYA, TOM, WEI, ZOE, Chat
from tests.worklist.scenes import book, notices, receive_reply, sweep


def titles(person, **filters):
    return [task.title for task in person.do("task.list", **filters).data.tasks]


def fall_due(company):
    company.sql("UPDATE app.task SET due_at = now() - interval '1 minute'")
    sweep(company, tell_of_due_tasks)


def test_a_task_is_set_told_once_snoozed_and_done_and_each_can_be_undone(company, maya):
    task = maya.do("task.create", title="Call Priya about notice", candidate=PRIYA, due="2099-07-01").data.task
    assert task.due_at == datetime(2099, 7, 1, 9, tzinfo=ZoneInfo(maya.caller.actor.time_zone))
    sweep(company, tell_of_due_tasks)
    assert notices(maya, "task_due") == []

    fall_due(company)
    assert notices(maya, "task_due") == [f"A task is due ({task.code})."]
    maya.do("notification.read")
    sweep(company, tell_of_due_tasks)
    assert maya.do("notification.list").data.unread == 0
    assert titles(maya, show="overdue") == [task.title]

    snoozed = maya.do("task.snooze", task="calling", hours=2).data.task
    assert timedelta(minutes=119) < snoozed.due_at - datetime.now(UTC) <= timedelta(hours=2)
    assert titles(maya, show="overdue") == []
    maya.do("action.undo")
    assert titles(maya, show="overdue") == [task.title]
    assert maya.ask("task.snooze", until="2020-01-01").asks_for == "until"

    maya.do("task.complete", candidate=PRIYA)
    assert (titles(maya), titles(maya, show="done")) == ([], [task.title])
    assert "already done" in maya.ask("task.complete", task=task.code).text
    maya.do("action.undo")
    maya.do("task.create", title="Set by mistake")
    assert maya.ask("task.complete", task="payroll").asks_for == "task"
    maya.do("action.undo")
    assert titles(maya) == [task.title]


def test_a_task_never_shows_a_candidate_to_someone_who_may_not_see_them(company, maya, helen):
    ben, jonas = company.staff("ben"), company.staff("jonas")
    assert "may not see" in maya.ask("task.create", title="Read the CV", candidate=WEI, user=ben.email).text
    assert ben.ask("task.create", title="Read the CV", candidate=WEI).status == 404
    code = maya.do("task.create", title="Read Priya's CV", candidate=PRIYA, user=ben.email).data.task.code
    assert notices(ben, "task_assigned") == [f"Maya Okafor gave you a task ({code})."]
    assert titles(ben) == titles(maya, show="given") == titles(helen, user=ben.email) == ["Read Priya's CV"]
    assert titles(maya) == titles(jonas, user=ben.email) == titles(jonas, task=code) == []
    assert "you see only those" in jonas.do("task.list", user=ben.email).text
    assert jonas.ask("task.complete", task=code).status == 404
    company.sql("DELETE FROM app.panel_member")
    assert titles(ben) == titles(ben, task=code) == []
    assert "Priya" not in ben.do("me.agenda").text


def test_a_conditional_reminder_comes_only_if_its_condition_holds(company, maya):
    for title, candidate in (
        ("Chase if she hasn't booked", PRIYA),
        ("Chase if he hasn't booked", TOM),
        ("Ring if no reply", WEI),
        ("Ring unless she replies", ZOE),
    ):
        assert "dropped" in maya.do("task.create", title=title, candidate=candidate, due="2099-01-01").text
    assert "either way" in maya.do("task.create", title="Ring if Omar agrees", candidate=WEI, due="2099-01-01").text
    assert maya.ask("task.create", title="Ring if no reply", candidate=WEI).asks_for == "due"
    book(company, PRIYA, "omar", timedelta(days=3))
    book(company, TOM, "omar", timedelta(days=4))
    company.sql("UPDATE app.interview SET status_key = 'cancelled' WHERE starts_at > now() + interval '3.5 days'")
    receive_reply(company, WEI)
    fall_due(company)
    assert titles(maya) == ["Chase if he hasn't booked", "Ring unless she replies", "Ring if Omar agrees"]
    assert len(notices(maya, "task_due")) == 3


@pytest.mark.parametrize(
    ("title", "condition"),
    [
        ("Follow up if she hasnt booked", "booked"),
        ("Call if Zoë still has not picked a slot.", "booked"),
        ("Call if we haven't heard back from her", "replied"),
        ("If there's no response, ring", "replied"),
        ("Call if she has booked", None),
        ("Call if Omar hasn't replied", None),
        ("Call if I haven't replied", None),
        ("Call if she hasn't booked her flight", None),
        ("Call if she hasn't booked or replied", None),
    ],
)
def test_only_a_condition_that_is_about_the_candidate_is_checked(title, condition):
    assert condition_in(title, "Zoë Müller") == condition


@given(
    st.text(max_size=60).filter(lambda words: "if" not in words.lower() and "unless" not in words.lower()), st.text()
)
def test_words_without_a_condition_have_none_whatever_the_name(words, name):
    assert condition_in(f"{words} not booked", name) is None


def test_a_rule_sets_one_task_for_what_happens_once_it_is_on(company, maya, helen):
    maya.do("application.move", candidate=TOM, stage="Offer")
    helen.do("agenda.configure", references="on")
    maya.do("application.move", candidate=WEI, stage="Offer")
    book(company, PRIYA, "omar", timedelta(hours=-3))
    company.sql("UPDATE app.interview SET status_key = 'no_show', missed_by = 'candidate'")
    for _ in range(2):
        sweep(company, apply_task_rules)
    tasks = maya.do("task.list").data.tasks
    assert [(task.candidate.code, task.title[:6], task.origin) for task in tasks] == [
        (PRIYA, "Rebook", "rule"),
        (WEI, "Check ", "rule"),
    ]


def test_a_task_follows_a_merge_and_its_reversal(company, maya, helen):
    maya.do("task.create", title="Ring him", candidate="CAN-5011")
    helen.do("duplicate.merge", candidate=TOM, duplicate="CAN-5011", reason="They applied twice")
    assert titles(maya, candidate=TOM) == ["Ring him"]
    helen.do("duplicate.unmerge", candidate=TOM, reason="Two people")
    assert (titles(maya, candidate=TOM), titles(maya, candidate="CAN-5011")) == ([], ["Ring him"])


def test_the_words_of_a_reminder_are_kept_and_never_run(company, maya):
    chat, zone = Chat(maya), ZoneInfo(maya.caller.actor.time_zone)
    task = chat.say("remind me tomorrow at 3pm to move Wei to offer").data.task
    tomorrow = datetime.now(zone).date() + timedelta(days=1)
    assert (task.title, task.candidate.code, company.standing(WEI)) == ("Move Wei to offer", WEI, "Screening")
    assert f"{task.due_at.astimezone(zone):%F %H:%M}" == f"{tomorrow} 15:00"
    later = chat.say("remind me on friday if he hasn't replied").data.task
    assert (later.unless, later.candidate.code, later.due_at.astimezone(zone).weekday()) == ("replied", WEI, 4)
    assert chat.say(f"push {task.code} back 2 days").data.task.due_at.astimezone(zone).date() == tomorrow + timedelta(2)
    assert chat.say("tick off the offer task").data.task.code == task.code


def test_a_task_is_handed_on_only_to_someone_who_may_see_what_it_is_about(company, maya):
    chat, jonas, ben = Chat(maya), company.staff("jonas"), company.staff("ben")
    code = maya.do("task.create", title="Check references", candidate=WEI).data.task.code
    assert titles(maya, candidate=WEI, job="JOB-1001") == ["Check references"]
    assert Chat(maya).press(maya.do("task.list", candidate=WEI), "Add a task").arguments == {"candidate": WEI}
    assert "may not see" in maya.ask("task.reassign", task=code, user=ben.email).text
    assert jonas.ask("task.reassign", task=code, user=jonas.email).status == 404
    assert chat.say("move the references task to Jonas").outcome == "done"
    assert (titles(maya), titles(jonas)) == ([], ["Check references"])
    assert notices(jonas, "task_assigned") == [f"Maya Okafor gave you a task ({code})."]
    maya.do("action.undo")
    assert (titles(maya), titles(jonas)) == (["Check references"], [])


def test_a_form_or_a_program_may_give_a_due_time_in_words(maya):
    zone = ZoneInfo(maya.caller.actor.time_zone)
    due = maya.do("task.create", title="Ring", due="Tomorrow at 3pm").data.task.due_at.astimezone(zone)
    assert f"{due:%F %H:%M}" == f"{datetime.now(zone).date() + timedelta(days=1)} 15:00"
    later = maya.do("task.snooze", until="in 2 hours").data.task.due_at
    assert timedelta(minutes=118) < later - datetime.now(UTC) <= timedelta(hours=2)
    for unclear in ("soon", "not tomorrow", "31 February", "2 hours", "friday " * 50):
        assert maya.ask("task.create", title="Ring", due=unclear).asks_for == "due"
