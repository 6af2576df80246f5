from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from intents import dispatcher
from intents.agenda_lines import _LINES, _STEPS
from intents.notifying import as_blocks
from intents.registry import INTENTS
from services.kernel.access import ActorKind
from services.notifications.dto import Batch
from services.worklist.lines import KINDS, SIGNS
from services.worklist.service import send_morning_agendas
from tests.assistant.chat import AIKO, PRIYA, TOM, WEI, ZOE, Chat
from tests.worklist.scenes import book, lines, notices, receive_reply, sweep


def age(company, days, *candidates):
    """Only these have waited."""
    company.sql(
        """UPDATE app.job_application a SET (applied_at, stage_entered_at) = (
               SELECT since, since
               FROM (SELECT now() - (c.reference_code = ANY (%s))::int * %s * interval '1 day') t (since))
           FROM app.candidate c WHERE c.id = a.candidate_id""",
        list(candidates),
        days,
    )


def press_all(person, reply):
    for row in (row for block in reply.blocks for row in getattr(block, "rows", ())):
        pressed = dispatcher.run(person.caller, row.action.intent, row.action.arguments, preview=True)
        assert pressed.status in (200, 422), pressed.text


def test_every_kind_of_line_has_words_and_a_button_that_its_intent_understands():
    assert (_LINES.keys() | {"task"}, _STEPS.keys()) == (KINDS.keys(), SIGNS.keys())
    assert {intent for _, intent in _STEPS.values()} <= INTENTS.keys()
    for _, _, intent, arguments in _LINES.values():
        assert arguments.keys() <= INTENTS[intent].input_model.model_fields.keys()


def test_each_role_sees_its_own_work_by_urgency_and_a_line_goes_once_it_is_done(company, maya, grace):
    omar, ben, victor = map(company.staff, ("omar", "ben", "victor"))
    book(company, WEI, "omar", timedelta(days=3))
    book(company, TOM, "omar", timedelta(days=-2))
    receive_reply(company, PRIYA)
    maya.do("task.create", title="Late", due="2020-01-01")
    maya.do("job.edit", job="JOB-1002", vacancies=4)
    maya.do("job.submit", job="JOB-1002")
    maya.do("application.share", candidate=WEI, user=omar.email)

    def kinds(person):
        return [(item.kind, item.urgency) for item in person.do("me.agenda").data.items]

    assert kinds(omar) == [("feedback", "urgent"), ("opinions", "today"), ("interview", "coming")]
    assert kinds(grace) == [("job_approval", "urgent")]
    assert [item.candidate.code for item in ben.do("me.agenda").data.items] == [PRIYA]
    assert victor.do("me.agenda", missed=True).text.endswith("Nothing needs you right now.")
    assert kinds(maya)[:2] == [("task", "urgent"), ("reply", "today")]
    assert lines(company.staff("jonas"), "reply") == []
    for person in (maya, omar, grace, ben):
        press_all(person, person.do("me.agenda"))

    maya.do("message.send", candidate=PRIYA, text="Thank you.")
    grace.do("job.approve", job="JOB-1002")
    assert lines(maya, "reply") == kinds(grace) == []


def test_a_reply_can_be_dismissed_and_the_next_one_still_shows(company, maya):
    receive_reply(company, PRIYA)
    assert Chat(maya).press(maya.do("me.agenda"), "No answer needed: Priya").outcome == "done"
    assert lines(maya, "reply") == []
    maya.do("action.undo")
    assert len(lines(maya, "reply")) == 1
    assert Chat(maya).say("dismiss Priya's reply").outcome == "done"
    assert maya.ask("agenda.dismiss_reply", candidate=PRIYA).status == 409
    receive_reply(company, PRIYA, arrived_as="(SELECT max(id) FROM app.raw_intake)")
    assert [line.number for line in lines(maya, "reply")] == [1]


def test_an_offer_is_on_the_right_agenda_at_each_step(company, grace):
    jonas = company.staff("jonas")

    def offers(person):
        reply = person.do("me.agenda", suggest=False)
        press_all(person, reply)
        return [item.kind for item in reply.data.items if item.kind.startswith("offer")]

    jonas.do("offer.draft", candidate=AIKO, base="70k")
    jonas.do("offer.submit", candidate=AIKO)
    assert (offers(jonas), offers(grace)) == ([], ["offer_approval"])
    assert "Reminded Grace" in jonas.do("approval.remind", candidate=AIKO).text
    assert "Aiko" not in notices(grace, "approval_needed")[0]
    grace.do("offer.approve", candidate=AIKO)
    assert (offers(jonas), offers(grace)) == (["offer_to_issue"], [])
    jonas.do("offer.issue", candidate=AIKO)
    assert offers(jonas) == []
    company.sql("UPDATE app.offer SET expires_at = now() + interval '1 day'")
    assert offers(jonas) == ["offer_expiring"]
    jonas.do("offer.respond", candidate=AIKO, answer="accepted")
    assert offers(jonas) == ["offer_accepted"]


def test_a_friday_reminder_and_the_agenda_follow_a_booking_link_until_she_books(company):
    jonas = company.staff("jonas")
    chat = Chat(jonas)
    chat.say("move zoe to interview")
    chat.say("send her a booking link with omar and remind me friday if she hasnt booked")
    assert [(task.candidate.code, task.unless) for task in jonas.do("task.list").data.tasks] == [(ZOE, "booked")]
    assert chat.say("go").outcome == "done"
    assert lines(jonas, "unbooked") == []
    company.sql("UPDATE app.booking_invite SET created_at = now() - interval '4 days'")
    assert [item.candidate.code for item in lines(jonas, "unbooked")] == [ZOE]
    book(company, ZOE, "omar", timedelta(days=2))
    assert lines(jonas, "unbooked") == jonas.do("task.list").data.tasks == []


def test_counts_agree_with_the_lists_behind_them_whoever_owns_each_applicant(company, maya, helen):
    jonas = company.staff("jonas")

    def numbers(person, kind):
        return [item.number for item in lines(person, kind, job="JOB-1001")]

    age(company, 20, TOM, WEI)
    assert (numbers(maya, "waiting"), numbers(maya, "unheard"), numbers(jonas, "waiting")) == ([2], [2], [])
    assert maya.do("application.list", job="JOB-1001", stage="Screening", waiting_days=7, mine=True).data.total == 2
    maya.do("message.send", candidate=TOM, template="update")
    assert [item.candidate.code for item in lines(maya, "unheard", job="JOB-1001", only="unheard")] == [WEI]
    helen.do("assignment.set", candidate=WEI, job="JOB-1001", user=jonas.email)
    assert [numbers(person, kind) for person in (maya, jonas) for kind in ("waiting", "unheard")] == [[1], [], [1], [1]]

    assert Chat(helen).say("set the screening limit to 3 weeks").data.changed == ["screening_days"]
    assert numbers(maya, "waiting") == []
    helen.do("agenda.configure", screening_days=0, silence_days=0)
    assert numbers(jonas, "waiting") == numbers(jonas, "unheard") == []

    [new] = lines(maya, "new_applicants", job="JOB-1002")
    assert new.number == maya.do("application.list", job="JOB-1002", stage="Applied").data.total
    maya.do("application.verdict", candidate="CAN-5011", verdict="no")
    assert sum(item.number for item in lines(maya, "new_applicants", job="JOB-1002")) == new.number - 1
    assert [item.number for item in lines(maya, "noes")] == [1]


def test_a_suggestion_is_an_ai_run_that_says_why_and_can_become_a_task(company, maya, helen):
    age(company, 3, PRIYA)
    reply = maya.do("me.agenda")
    [suggestion] = [each for each in reply.data.suggestions if each.candidate.code == PRIYA]
    assert suggestion.why == "In Interview for 3 days, and no interview is booked."
    [run] = helen.do("ai.runs", capability="next_step").data.runs
    assert (run.id, PRIYA in run.subjects) == (suggestion.run, True)
    assert helen.ask("task.create", title="Not hers", suggestion=str(run.id)).asks_for == "suggestion"
    assert Chat(maya).press(reply, "Add as a task: Priya").data.task.origin == "ai_suggestion"
    assert PRIYA not in [each.candidate.code for each in maya.do("me.agenda").data.suggestions]


def test_what_was_missed_counts_from_the_last_visit_or_from_a_day(company, maya):
    lucia, jonas = company.staff("lucia"), company.staff("jonas")
    age(company, 9, *(code for (code,) in company.sql("SELECT reference_code FROM app.candidate")))
    jonas.do("application.move", candidate=WEI, stage="Interview")
    jonas.do("application.withdraw", candidate=TOM)
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    news = {each.job.code: each for each in maya.do("me.agenda", since=yesterday).data.news.jobs}["JOB-1001"]
    assert (news.applied, news.moved, news.withdrawn) == (0, 1, 1)
    assert "JOB-1001" not in lucia.do("me.agenda", since=yesterday).text

    for minutes in (300, 200, 70, 20):
        company.sql(
            """INSERT INTO audit.audit_event
                   (occurred_at, kind, outcome, actor_kind, actor_user_id, actor_unknown, subjects)
               VALUES (now() - %s * interval '1 minute', 'access', 'success', 'user', %s, false, '{}')""",
            minutes,
            lucia.caller.actor.user_id,
        )
    news = Chat(lucia).say("what did I miss?").data.news
    assert (datetime.now(news.since.tzinfo) - news.since) // timedelta(minutes=1) == 200


def test_the_morning_agenda_comes_once_at_the_persons_time(company, maya):
    assert "07:30" in Chat(maya).say("send me my agenda every morning at 7:30").text
    now = datetime.now(ZoneInfo(maya.caller.actor.time_zone))
    maya.do("notification.configure", agenda_at=f"{now + timedelta(hours=2):%H:%M}")
    sweep(company, send_morning_agendas)
    assert notices(maya, "agenda") == []
    for person in (maya, company.staff("victor")):
        person.do("notification.configure", agenda_at=f"{now:%H:%M}", time_zone=str(now.tzinfo))
    for _ in range(2):
        sweep(company, send_morning_agendas)
        maya.ask("notification.read")
    assert (len(notices(maya, "agenda")), notices(company.staff("victor"), "agenda")) == (1, [])
    reader = maya.caller.acting_as(ActorKind.SYSTEM)
    [sent] = [each for each in maya.do("notification.list").data.notifications if each.kind == "agenda"]
    card = "\n".join(map(str, as_blocks(reader, Batch([sent], is_digest=False, attempts=0))))
    assert "1 new applicant for Data Analyst" in card
