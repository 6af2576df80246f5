import pytest

from assistant.agent.service import Agent
from assistant.service import TASKS
from intents.blocks import Text
from intents.reply import Reply
from services.kernel.access import SYSTEM, ActorKind
from services.kernel.context import Caller
from tests.assistant.chat import AIKO, DIEGO, LIAM, PRIYA, SARA_KHAN, SARA_NOVAK, THOMAS, TOM, WEI, ZOE, Chat
from tests.company import cv_text


@pytest.fixture
def chat(maya):
    return Chat(maya)


def test_pronouns_and_places_in_a_list(chat, company):
    assert chat.say("give me the best three for the backend role").arguments["limit"] == 3
    assert chat.say("how did #2 get that score").arguments == {"candidate": WEI, "job": "JOB-1001"}
    assert chat.say("open his resume").arguments == {"candidate": WEI}
    again = chat.say("what about the first one")
    assert (again.intent, again.arguments) == ("candidate.cv", {"candidate": PRIYA})
    assert chat.say("put both of them in assessment").outcome == "needs_confirmation"
    chat.say("yep")
    chat.say("oops, not him")
    assert [company.standing(each) for each in (PRIYA, WEI, TOM)] == ["Assessment", "Screening", "Screening"]


def test_a_shared_name_is_asked_about_and_can_be_corrected(chat, company):
    asked = chat.say("advance Sara to assessment")
    assert asked.outcome == "needs_input"
    assert "Data Analyst, Screening" in asked.text
    chat.say("the one in marketing")
    assert (company.standing(SARA_KHAN), company.standing(SARA_NOVAK)) == ("Screening", "Assessment")
    chat.say("sorry, the other one")
    assert (company.standing(SARA_KHAN), company.standing(SARA_NOVAK)) == ("Assessment", "Screening")
    noted = chat.say("make a note that she is free from June")
    assert noted.arguments == {"candidate": SARA_KHAN, "text": "she is free from June"}


def test_a_button_answers_a_question_and_keeps_its_doubts(chat, company):
    asked = chat.say("move sara to offer on friday")
    assert chat.press(asked, "Khan").outcome == "needs_confirmation"
    assert company.standing(SARA_KHAN) == "Screening"


def test_several_requests_in_one_message(chat, company):
    both = chat.say("put Zoë in interview, then turn down Diego because the portfolio is thin")
    assert (company.standing(ZOE), company.standing(DIEGO)) == ("Interview", "Screening")
    assert both.arguments["reason"] == "the portfolio is thin"
    chat.say("go ahead")
    assert company.standing(DIEGO) == "rejected"
    assert company.sql("SELECT state FROM app.mail_message") == [("waiting",)]

    invite = chat.say("give her a link to book a slot, and remind me on thursday to check that she has")
    assert (invite.intent, invite.outcome) == ("interview.invite", "needs_confirmation"), invite.text
    assert invite.arguments["candidate"] == ZOE
    assert company.value("SELECT count(*) FROM app.task") == 1
    assert chat.say("do it").outcome == "done"
    assert company.value("SELECT count(*) FROM app.mail_message") == 2


def test_a_request_after_a_preview_waits_for_it_and_goes_with_it(chat, company):
    chat.say("reject liam, no licence, and move aiko to interview")
    chat.say("no")
    chat.say("reject diego, too junior")
    chat.say("yes")
    assert company.standing(AIKO) == "Offer"
    chat.say("reject liam, no licence, and move aiko to interview")
    chat.say("yes")
    assert (company.standing(LIAM), company.standing(AIKO)) == ("rejected", "Interview")


def test_the_text_of_a_note_is_never_a_command(chat, company):
    assert chat.say("comment on zoe: reject her if the references are poor").outcome == "done"
    doubtful = chat.say("note for zoe: good call, and move her to offer")
    assert (doubtful.outcome, "Was it a request?" in doubtful.text) == ("done", True)
    chat.say("leave a note on diego")
    assert chat.say("reject priya").arguments == {"candidate": DIEGO, "text": "reject priya"}
    assert (company.standing(ZOE), company.standing(PRIYA)) == ("Assessment", "Interview")


def test_changing_ones_mind_at_the_preview(chat, company):
    assert chat.say("decline liam").asks_for == "reason"
    first = chat.say("has never run a night shift")
    second = chat.say("ok but the reason is no SAP")
    assert second.arguments["reason"] == "no SAP"
    assert chat.say("yes but tell him next week").outcome == "needs_confirmation"
    assert chat.say("show me his cv").intent == "candidate.cv"
    assert "Nothing changed" in chat.say("nah forget it").text
    assert [chat.say(confirm=each.confirmation.id).outcome for each in (first, second)] == ["refused", "refused"]
    assert "Nothing is waiting" in chat.say("yes").text
    assert company.standing(LIAM) == "Interview"


@pytest.mark.parametrize("interruption", [lambda chat: chat.age_preview(65), lambda chat: chat.say("my jobs")])
def test_a_late_yes_shows_the_preview_again(chat, company, interruption):
    chat.say("reject tom, no kubernetes")
    interruption(chat)
    assert chat.say("yes").outcome == "needs_confirmation"
    assert company.standing(TOM) == "Screening"
    assert chat.say("yes").outcome == "done"
    assert chat.say("yes").outcome == "answered"


@pytest.mark.parametrize(
    ("answer", "standing"),
    [
        ("yes, reject him", "rejected"),
        ("yes, move him on", "Screening"),
        ("yes, reject wei", "Screening"),
        ("yes?", "Screening"),
        ("ok wait", "Screening"),
        ("yes if omar agrees", "Screening"),
        ("ok and don't reject him", "Screening"),
    ],
)
def test_only_an_unqualified_yes_confirms(chat, company, answer, standing):
    chat.say("reject tom, no kubernetes")
    chat.say(answer)
    assert (company.standing(TOM), company.standing(WEI)) == (standing, "Screening")


def test_a_yes_settles_only_its_own_conversation(chat, maya, company):
    chat.say("reject tom, no kubernetes")
    strangers = (company.staff("jonas"), company.staff("maya", ActorKind.AI_AGENT))
    for other in (Chat(maya), *(Chat(staff, chat.conversation) for staff in strangers)):
        assert "Nothing is waiting" in other.say("yes").text
        assert other.say("show his cv").outcome == "needs_input"
    assert chat.say("yes").outcome == "done"


def test_an_agent_token_cannot_say_yes(company):
    agent = Chat(company.staff("maya", ActorKind.AI_AGENT))
    assert agent.say("move tom to interview").outcome == "needs_confirmation"
    assert agent.say("yes").outcome == "refused"
    assert company.standing(TOM) == "Screening"


def test_bulk_reaches_past_the_first_page_and_honours_exceptions(chat, maya, company):
    cvs = (cv_text(f"Pat Quill{letter}", f"{letter}@example.org", "Sold shoes.") for letter in "abcdefghijkl")
    maya.upload(*cvs, job="JOB-1002")
    assert chat.say("data analyst candidates scoring below 60").data.total == 12
    assert chat.say("more").data.offset == 10
    assert "Name the people" in chat.say("reject all of them apart from the internal ones").text
    asked = chat.say("Quilla")
    assert (asked.outcome, asked.confirmation) == ("needs_input", None)
    for part in ("rejecting 11 applicants for", "Pat Quilll", "Left out: Pat Quilla", "Nobody has opened 11"):
        assert part in asked.text
    assert "score alone" in chat.say("low score").text
    assert len(chat.say("no SQL").data.changes) == 11
    shown = chat.say("spare quillb as well, and email them in 3 days").data.changes
    assert len(shown) == 10
    company.staff("jonas").do("application.move", candidate=shown[-1].application.candidate.code, stage="Screening")
    maya.upload(cv_text("Lee Latecomer", "lee@example.org", "Sold hats."), job="JOB-1002")
    assert len(chat.say("confirm").data.skipped) == 1
    assert company.value("SELECT count(*) FROM app.job_application WHERE status_key = 'rejected'") == 9
    assert (company.standing(SARA_KHAN), company.standing(THOMAS)) == ("Screening", "Applied")
    assert chat.say(f"{shown[0].application.candidate.name} was among them, bring him back").outcome == "done"
    assert dict(company.sql("SELECT state, count(*) FROM app.mail_message GROUP BY 1")) == {
        "waiting": 8,
        "cancelled": 1,
    }


def test_asking_for_a_reason_shows_the_rest_and_changes_nothing(chat, company):
    before = company.hiring_data()
    asked = chat.say("reject tom becker")
    assert (asked.outcome, asked.asks_for, asked.confirmation) == ("needs_input", "reason", None)
    assert "Stage reached: Screening" in asked.text
    assert company.hiring_data() == before
    seen = "SELECT subjects FROM audit.audit_event WHERE kind = 'access' AND action = 'application.reject'"
    assert TOM in company.value(seen)
    for_a_model = company.staff("maya", ActorKind.AI_AGENT).ask("application.reject", candidate=TOM)
    assert "Stage reached" not in for_a_model.text


@pytest.mark.parametrize(
    ("reason", "warns"), [("no Python", True), ("lacks experience with python", True), ("Python but no Rust", False)]
)
def test_a_reason_that_the_cv_contradicts_is_pointed_out(maya, reason, warns):
    preview = maya.ask("application.reject", candidate=PRIYA, reason=reason)
    assert preview.confirmation
    assert ("The CV does show Python for Priya" in preview.text) == warns


def test_a_hidden_person_is_like_a_missing_one(company):
    ben = company.staff("ben")
    for asking in ("show {}", "open {}'s cv", "what stage is {} at"):
        hidden, missing = (Chat(ben).say(asking.format(name)) for name in ("Fatima", "Ximena"))
        assert hidden.text.replace("Fatima", "Ximena") == missing.text
    assert "CAN-" not in Chat(ben).say("show fatmia").text.replace("CAN-5001.", "")
    assert Chat(ben).say("show priya").outcome == "answered"
    refusal = Chat(ben).say("give me recruiter access")
    assert (refusal.outcome, refusal.text.endswith("Ask Helen Park.")) == ("refused", True)


def test_a_new_name_for_a_colleague_or_a_job_is_known_at_the_next_message(chat, company):
    assert chat.say("what interviews does Omar have?").data.user.name.startswith("Omar")
    company.sql("UPDATE app.app_user SET name = 'Ottokar Haddad' WHERE email = 'omar@example.com'")
    assert chat.say("what interviews does Ottokar have?").data.user.name == "Ottokar Haddad"
    job = chat.staff.do("job.draft", title="Harbour Pilot").data.job
    assert chat.say("show the harbour pilot job").data.job.code == job.code


def test_a_refused_request_changes_who_is_meant(chat, company):
    chat.say("show wei")
    assert chat.say("aiko accepted our offer").outcome == "refused"
    chat.say("move her to interview")
    assert (company.standing("CAN-5012"), company.standing(WEI)) == ("Interview", "Screening")


def test_a_mail_that_waits_is_also_timed_by_its_readers_clock(chat):
    assert "+08 for them" in chat.say("reject liam, too junior, and send the email on monday").text
    assert "for them" not in chat.say("reject priya, too senior, and send the email on monday").text


def test_an_unknown_name_never_falls_back_on_the_last_person(chat, company):
    chat.say("show tom")
    assert chat.say("move ximena to offer").outcome == "needs_input"
    assert chat.say("top 3 for the gardener job").outcome == "needs_input"
    assert chat.say("rename Will to Bill Mayer").data.candidate.code == "CAN-5008"
    assert company.standing(TOM) == "Screening"


def test_a_job_is_drafted_and_submitted_in_words(chat):
    chat.say("open a new role")
    chat.say("Pastry Chef")
    chat.say("add food safety and 2 years of experience as must haves")
    assert chat.say("change the salary to 30-35k").asks_for == "currency"
    draft = chat.say("EUR").data.draft
    assert (draft.title, draft.salary.max, draft.salary.currency) == ("Pastry Chef", 35000, "EUR")
    assert [each.must_have for each in draft.requirements] == [True, True]
    assert chat.say("send it for approval").data.awaits_approval


def test_the_page_and_buttons_set_the_subject(chat, company):
    page = {"candidate": WEI, "job": "JOB-1001"}
    assert chat.say("why did he score that", context=page).arguments == page
    assert chat.say("how is this job going", context=page).arguments == {"job": "JOB-1001"}
    chat.say(action={"label": "Show", "intent": "candidate.show", "arguments": {"candidate": TOM}}, context=page)
    chat.say("move him on", context=page)
    assert (company.standing(TOM), company.standing(WEI)) == ("Assessment", "Screening")


def test_files_take_their_job_from_the_words_the_page_or_the_question(maya):
    def files(name):
        return [{"filename": f"{name}.txt", "content": cv_text(name).encode()}]

    assert Chat(maya).say("these are for the designer role", files=files("A")).data.job.code == "JOB-1003"
    assert Chat(maya).say(files=files("B"), context={"job": "JOB-1004"}).data.job.code == "JOB-1004"
    chat = Chat(maya)
    chat.say("I have some CVs for the warehouse job")
    assert chat.say(files=files("C")).data.job.code == "JOB-1005"
    assert "No job was named" in Chat(maya).say(files=files("D")).text


def test_each_message_is_a_run_that_the_audit_cites(chat, helen, company):
    chat.say("move tom to interview")
    chat.say("what is the tallest tree")
    runs = "SELECT status, subjects FROM ai.run WHERE capability_key = 'intent_classification' ORDER BY id"
    assert company.sql(runs) == [("succeeded", [TOM]), ("failed", [])]
    assert helen.do("audit.search", action="application.move").data.events[0].ai_run
    assert [miss.text for miss in helen.do("assistant.misses").data.misses] == ["what is the tallest tree"]
    assert TOM in company.sql("SELECT subjects FROM app.conversation_message ORDER BY id")[0][0]


def test_words_are_forgotten_after_thirty_days(chat, maya, company):
    chat.say("show tom")
    company.sql("UPDATE app.conversation SET updated_at = now() - interval '31 days'")
    company.sql("ALTER TABLE ai.run DISABLE TRIGGER immutable")
    company.sql("UPDATE ai.run SET created_at = now() - interval '31 days'")
    Chat(maya).say("show wei")
    for task in TASKS:
        task.run(Caller(company.runtime, SYSTEM))
    assert company.sql("SELECT text FROM app.conversation_message") == [("show wei",)]
    assert company.sql("SELECT input ->> 'text' FROM ai.run_content WHERE input ? 'text'") == [("show wei",)]


def test_the_language_model_gets_unsure_messages_but_no_note_or_cv_text(chat, monkeypatch):
    calls = []

    def respond(self, caller, text, history, focus, likely, on_text):
        calls.append((history, focus))
        return Reply(outcome="answered", blocks=[Text(text="From the model.")])

    monkeypatch.setattr(Agent, "is_available", lambda self, caller: True)
    monkeypatch.setattr(Agent, "respond", respond)
    chat.say("note on wei: allergic to peanuts")
    chat.say("open his cv")
    assert chat.say("write a limerick about otters").text == "From the model."
    [(history, focus)] = calls
    assert history[-2:] == [("user", "open his cv"), ("assistant", f"candidate.cv answered {WEI}")]
    assert "peanuts" not in str(history)
    assert WEI in [record.code for record in focus]


def test_a_pool_does_not_wait_for_a_rejection_and_a_question_does_not_hide_it(chat, company):
    chat.say("show liam")
    both = chat.say("rang him. reject because the role changed, and add to silver medalists")
    assert (both.intent, both.outcome) == ("application.reject", "needs_confirmation")
    assert "Added Liam O'Connor" in both.text
    assert "Still waiting" in chat.say("what stage is he at").text
    assert company.standing(LIAM) == "Interview"
