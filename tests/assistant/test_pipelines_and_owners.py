import pytest

from tests.assistant.chat import DIEGO, TOM, WEI, Chat

MAYA, JONAS = "maya@example.com", "jonas@example.com"
BACKEND, ANALYST = {"job": "JOB-1001"}, {"job": "JOB-1002"}


@pytest.fixture(scope="module")
def customised(new_company):
    with new_company() as company:
        helen = company.staff("helen")
        helen.do("pipeline.configure", job="JOB-1003", add="Design Review", after="Assessment", save_as="Design")
        helen.do("pipeline.configure", **BACKEND, add="Take-home")
        yield company


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (
            "add a Values Chat stage to the data analyst job after screening",
            ANALYST | {"add": "Values Chat", "after": "Screening"},
        ),
        (
            "rename the assessment stage to design task for the backend job",
            BACKEND | {"stage": "Assessment", "rename_to": "Design task"},
        ),
        ("put take home before screening on JOB-1001", BACKEND | {"stage": "Take-home", "before": "Screening"}),
        (
            "remove screening from JOB-1002 and send everyone in it to applied",
            ANALYST | {"remove": "Screening", "move_to": ["Applied"]},
        ),
        ("forbid skipping stages on JOB-1001", BACKEND | {"skipping": "forbidden"}),
        (
            "require take-home before offer on JOB-1001",
            BACKEND | {"rule": "require", "from_stage": "Take-home", "to_stage": "Offer"},
        ),
        (
            "forbid applied to offer on JOB-1002",
            ANALYST | {"rule": "forbid", "from_stage": "Applied", "to_stage": "Offer"},
        ),
        ("save the backend pipeline as a template called Engineering", BACKEND | {"save_as": "Engineering"}),
        ("use the design template for JOB-1002", ANALYST | {"template": "design"}),
        ("make Design the default template", {"template": "Design", "make_default": True}),
        ("delete the design template", {"template": "design", "delete_template": True}),
        (
            "create a template called Depot with applied, trial shift, offer",
            {"save_as": "Depot", "stages": ["Applied", "Trial shift", "Offer"]},
        ),
        ("Maya has left, give all her jobs to Jonas", {"from_user": MAYA, "user": JONAS}),
        ("take Maya off JOB-1002", ANALYST | {"user": MAYA, "remove": True}),
    ],
)
def test_a_change_is_read_and_previewed(customised, text, arguments):
    reply = Chat(customised.staff("helen")).say(text)
    assert (reply.outcome, reply.arguments) == ("needs_confirmation", arguments)


def test_an_unknown_job_never_becomes_the_template(customised):
    assert Chat(customised.staff("helen")).say("add a fitness test stage to the astronaut job").asks_for == "job"


def test_a_companys_own_stages_are_known_by_name(customised):
    chat = Chat(customised.staff("maya"))
    for text, code, stage in [
        ("move Diego to design review", DIEGO, "Design Review"),
        ("Wei -> take home", WEI, "Take-home"),
    ]:
        assert (chat.say(text).outcome, customised.standing(code)) == ("done", stage)
        chat.say("undo")
    assert "has no stage called Design Review" in chat.say("move Tom Becker to Design Review").text


def test_where_the_applicants_go_is_answered_in_words(company, helen):
    chat = Chat(helen)
    assert chat.say("remove the screening stage from JOB-1001").asks_for == "move_to"
    chat.say("move them to interview")
    assert (chat.say("yes").outcome, company.standing(TOM)) == ("done", "Interview")


def test_owners_are_changed_and_asked_about(company, helen):
    chat = Chat(helen)
    assert chat.say("give the data analyst job to Jonas").outcome == "done"
    assert chat.say("who owned it today?").text.startswith("Maya Okafor, then Jonas Weber owned Data Analyst")
    assert chat.say("reassign Tom Becker to Jonas").outcome == "done"
    mine = Chat(company.staff("maya")).say("show my candidates").data.applications
    assert {each.candidate.code[-2:] for each in mine} == {"01", "04", "06", "08"}
    assert "Helen Park made you" in Chat(company.staff("jonas")).say("any notifications?").text
