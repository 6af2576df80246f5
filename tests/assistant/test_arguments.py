"""What gets filled in, and above all that it is never the wrong record."""

import pytest

from tests.assistant.chat import PRIYA, TOM, WEI, Chat
from tests.company import cv_text


@pytest.fixture(scope="module")
def unchanged(new_company):
    """A company for messages that must write nothing."""
    with new_company() as company:
        yield company


@pytest.fixture
def say(unchanged):
    before = unchanged.hiring_data()
    yield lambda text, who="helen": Chat(unchanged.staff(who)).say(text)
    assert unchanged.hiring_data() == before


@pytest.fixture
def chat(maya):
    return Chat(maya)


def requirements(terms):
    return {each.label: each.must_have for each in terms.requirements}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("approve the data engineer job", "the data engineer job"),
        ("submit the data engineers job", "the data engineers job"),
        ("approve the marketing sales job", "the marketing sales job"),
        ("submit junior backend engineer", "junior backend engineer"),
        ("change the location of the product owner role to Bath", "the product owner role"),
        ("put the product owner role on hold", "the product owner role"),
        ("add Dana Reyes, dana@example.org, to the sales engineer job", "the sales engineer job"),
        ("move Priya Sharma to offer", "Priya Sharma"),
        ("move priya khan to offer", "priya khan"),
        ("move john raman to offer", "john raman"),
        ("reject tom smith, no sql", "tom smith"),
        ("note on priya patel: rang back", "priya patel"),
        ("make ana smith a recruiter", "ana smith"),
    ],
)
def test_a_name_that_only_partly_fits_is_asked_about(say, text, name):
    reply = say(text, "grace" if text.startswith("approve") else "helen")
    assert reply.outcome == "needs_input"
    assert f"“{name}”" in reply.text


def test_the_nearest_name_is_offered(chat, company):
    assert "1. Priya Raman" in chat.say("move Priya Sharma to offer").text
    chat.say("1")
    assert company.standing(PRIYA) == "Offer"


def test_a_pronoun_does_not_reach_past_a_name_that_was_not_found(chat):
    for text in ("show priya", "open her cv", "show patel", "show the backend job", "show the gardener job"):
        chat.say(text)
    assert chat.say("add rust as a must have").asks_for == "job"
    assert chat.say("move her to offer").asks_for == "candidate"


def test_a_word_after_a_first_name_is_not_always_a_surname(say):
    assert say("reject tom overqualified").arguments == {"candidate": TOM, "reason": "overqualified", "mail": "later"}
    assert say("move priya tom and wei to offer").arguments["candidates"] == [PRIYA, TOM, WEI]


def test_an_unknown_name_is_nobody_whether_hidden_or_missing(say):
    hidden, missing = say("show wei", "ben"), say("show patel", "ben")
    assert "can't find anyone called “wei”" in hidden.text
    assert hidden.text.replace("wei", "patel") == missing.text
    assert say("is there a patel in the system").arguments == {"query": "patel"}


@pytest.mark.parametrize(
    ("text", "cleared"),
    [
        ("remove wei's phone number", ["phone"]),
        ("take the salary off the backend job", ["salary_min", "salary_max", "currency"]),
        ("remove phone sales from the backend job", None),
        ("don't remove wei's phone number", None),
        ("remove wei from the process, no phone manner", None),
    ],
)
def test_a_field_is_emptied_only_when_asked_and_after_a_preview(say, text, cleared):
    reply = say(text)
    assert reply.arguments.get("clear") == cleared
    assert reply.confirmation or not cleared


@pytest.mark.parametrize(
    "text",
    [
        "reject all backend applicants who don't have python",
        "reject everyone on backend who applied before monday, role filled",
        "move everyone on backend over 80 with kafka to interview",
        "reject everyone on backend not in interview, role filled",
        "reject all the Glasgow applicants for backend, relocation",
        "move wei out of interview",
        "remove 07700 900104 from wei's record",
        "backend candidates not in screening",
        "raise the backend salary by 5k",
    ],
)
def test_what_no_argument_can_express_is_asked_about(say, text):
    assert say(text).outcome == "needs_input"


@pytest.mark.parametrize(
    "text",
    [
        "the backend job is no longer remote",
        "note on tom and wei: both came to the open day",
        "change the backend salary from 85k to 90k",
    ],
)
def test_what_has_two_readings_is_not_written(say, text):
    assert say(text).outcome != "done"


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("reject all the applicants for backend under 70, no sql", {"matching": {"score_below": 70}}),
        ("reject everyone on backend who scored over 90, no sql", {"matching": {"score_at_least": 91}}),
        ("reject all the other backend applicants except priya, no sql", {"matching": {}, "excluding": [PRIYA]}),
    ],
)
def test_a_description_that_can_be_followed(say, text, arguments):
    assert say(text).arguments == arguments | {"job": "JOB-1001", "reason": "no sql"}


def test_a_title_may_be_a_kind_of_person_or_a_new_job(chat):
    assert chat.say("find data engineers").arguments == {"query": "data engineers"}
    assert chat.say("copy the backend job as Data Engineer").data.draft.title == "Data Engineer"


def test_a_role_and_its_scope(say):
    assert say("make ben an executive, not a recruiter").arguments["role"] == "executive"
    assert say("make omar department head for engineering").arguments["department"] == "Engineering"


def test_a_draft_that_is_understood_in_full_is_saved_and_can_be_worked_on(chat):
    drafted = chat.say("draft a Data Engineer job in Leeds, £60-70k, must have Python and SQL, nice to have Airflow")
    assert drafted.outcome == "done"
    chat.say("make python twice as important")
    python, sql, _ = chat.say("submit it").data.draft.requirements
    assert python.must_have
    assert float(python.weight / sql.weight) == pytest.approx(2, abs=0.01)


def test_a_previewed_draft_is_amended_and_never_mistaken_for_the_last_job(chat):
    chat.say("show the backend job")
    assert chat.say("draft a Chef job in Cork tomorrow, must have baking and Excel").confirmation
    for text in ("add terraform as a must have", "remove baking", "make excel twice as important", "submit it"):
        assert chat.say(text).intent == "job.draft"
    job = chat.say("yes").data
    assert (job.draft.title, job.awaits_approval) == ("Chef", True)
    assert [round(float(each.weight), 2) for each in job.draft.requirements] == [0.67, 0.33]


def test_it_is_the_job_just_drafted_and_not_one_that_came_up_in_passing(chat):
    chat.say("show the backend job")
    assert chat.say("draft a Porter job, must have first aid, and submit it").data.draft.title == "Porter"
    chat.say("show tom")
    assert chat.say("add rust as a must have").outcome == "needs_confirmation"


def test_requirements_in_lists_and_with_their_priority_last(chat):
    drafted = chat.say("draft a QA job, python and selenium are must haves, health and safety is a plus")
    assert requirements(drafted.data.draft) == {"Python": True, "Selenium": True, "Health and safety": False}
    edited = chat.say("remove selenium and add rust")
    assert requirements(edited.data.draft).keys() == {"Python", "Rust", "Health and safety"}


def test_two_moves_with_one_verb(chat, company):
    chat.say("move tom to interview and wei to assessment")
    chat.say("yes")
    assert (company.standing(TOM), company.standing(WEI)) == ("Interview", "Assessment")


def test_a_new_request_is_not_taken_for_an_answer(chat):
    assert chat.say("update wei's details").outcome == "needs_input"
    assert chat.say("bump the backend salary to 90-110k").intent == "job.edit"


def test_an_inbox_item_by_its_file_name_and_as_the_current_cv(chat, maya):
    [first] = maya.upload(cv_text(), filename="dana 2024.txt")
    maya.upload(cv_text(did="Ran Kafka."), filename="dana.txt")
    chat.say(action={"label": "Inbox", "intent": "intake.list", "arguments": {"show": "all"}})
    assert chat.say("use dana 2024.txt as her CV").arguments == {"item": first.code, "make_current": True}
    assert chat.say("yes").data.items[0].is_current_cv


@pytest.mark.parametrize("text", ["look for kafka engineers in london", "sql analysts karachi"])
def test_a_kind_of_person_in_a_city_is_a_search_and_not_the_job_there(say, text):
    reply = say(text)
    assert (reply.intent, reply.outcome, reply.arguments.get("job")) == ("candidate.search", "answered", None)


@pytest.mark.parametrize(
    "text",
    [
        "no edits to the backend job this week",
        "keep the analyst salary as it is",
        "wei shouldn't be in interview yet",
        "liam was rejected in the spring",
        "rejecting diego would be harsh",
        "advancing tom becker to interview is for next month",
        "hypothetically, can wei be moved to offer",
        "on monday we moved wei to interview",
        "ana does not need to be a recruiter",
        'the thread just says "withdraw Liam", nothing else',
        "the backend job doesn't need changing after all",
        "priya withdrew from another firm's process",
    ],
)
def test_a_remark_about_a_change_is_not_even_previewed(say, text):
    assert say(text).confirmation is None


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("the screening call with wei was good. interview next for him", "Interview"),
        ("priya's interview went well, move her on", "Offer"),
        ("move wei to interview, the assessment can wait", "Interview"),
        ("put priya back in screening on the backend job", "Screening"),
    ],
)
def test_a_stage_that_someone_has_been_through_is_not_where_they_go(chat, text, stage):
    assert chat.say(text).data.changes[0].application.stage == stage
