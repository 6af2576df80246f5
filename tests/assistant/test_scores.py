import pytest

from tests.assistant.chat import PRIYA, TOM, Chat


@pytest.fixture(scope="module")
def helen(new_company):
    with new_company() as company:
        helen = company.staff("helen")
        helen.do("job.edit", job="JOB-1001", add_questions=["Do you have the right to work in the UK?"])
        helen.do("job.submit", job="JOB-1001")
        company.staff("grace").do("job.approve", job="JOB-1001")
        company.work()
        yield helen


@pytest.mark.parametrize(
    ("words", "intent", "arguments"),
    [
        (
            "Tom Becker's score is too low because he ran Kafka at his last job",
            "score.review",
            {"candidate": TOM, "outcome": "too_low", "note": "he ran Kafka at his last job"},
        ),
        ("I agree with Priya's score", "score.review", {"candidate": PRIYA, "outcome": "agree"}),
        (
            "ignore the score of CAN-5002: the dates came out wrong",
            "score.review",
            {"outcome": "disregard", "note": "the dates came out wrong"},
        ),
        ("move the strong threshold from 75 to 82", "scoring.configure", {"strong_from": 82}),
        (
            "on JOB-1002 make 60 the start of a strong match",
            "scoring.configure",
            {"job": "JOB-1002", "strong_from": 60},
        ),
        ("hiring managers should no longer see scores", "scoring.configure", {"hide_scores_from": "hiring_manager"}),
        ("allow interviewers to see match scores", "scoring.configure", {"show_scores_to": "interviewer"}),
        (
            "Priya answered yes to the right to work question",
            "application.answer",
            {"question": "right to work", "answer": "yes"},
        ),
    ],
)
def test_arguments_are_read(helen, words, intent, arguments):
    reply = Chat(helen).say(words)
    assert (reply.intent, reply.outcome in ("done", "needs_confirmation")) == (intent, True), reply.text
    assert arguments.items() <= reply.arguments.items()


@pytest.mark.parametrize(
    ("words", "asked", "dropped"),
    [
        ("what if we dropped Kafka from JOB-1001?", None, "Kafka"),
        ("how would the backend engineer ranking look without AWS", None, "AWS"),
        ("what if Docker was a must have on JOB-1001", ("Docker", True, 0.18), None),
        ("what if Kafka were twice as important for JOB-1001?", ("Kafka", False, 0.2), None),
        ("if we added Terraform to JOB-1001, who would come top?", ("Terraform", False, 0.1), None),
        ("suppose PostgreSQL was optional on JOB-1001, how does the ranking change", ("PostgreSQL", False, 0.12), None),
    ],
)
def test_a_supposed_change_is_tried_and_not_made(helen, words, asked, dropped):
    before = helen.company.hiring_data()
    reply = Chat(helen).say(words)
    assert (reply.intent, reply.outcome) == ("score.preview", "answered"), reply.text
    tried, now = (
        {each.label: each for each in side} for side in (reply.data.requirements, reply.data.requirements_now)
    )
    assert now.keys() ^ tried.keys() == {dropped or asked[0]} - (now.keys() & tried.keys())
    assert dropped or (tried[asked[0]].must_have, float(tried[asked[0]].weight)) == (
        asked[1],
        pytest.approx(asked[2], abs=0.006),
    )
    assert helen.company.hiring_data() == before


def test_a_verdict_after_an_explanation_is_about_that_score(helen):
    chat = Chat(helen)
    chat.say("explain Tom Becker's score")
    reply = chat.say("that is too harsh, he led the platform team")
    assert reply.arguments == {"candidate": TOM, "outcome": "too_low", "note": "he led the platform team"}


def test_a_second_supposition_builds_on_the_first_only_if_it_says_so(helen):
    chat = Chat(helen)
    chat.say("what if JOB-1001 dropped Kafka")
    both = chat.say("what if we also added Rust").arguments
    assert (both["remove_requirements"], both["add_requirements"]) == ([{"term": "Kafka"}], [{"term": "Rust"}])
    assert chat.say("what if we added Go").arguments == {"job": "JOB-1001", "add_requirements": [{"term": "Go"}]}


def test_a_kind_of_requirement_is_reweighed_for_the_job_named(helen):
    reply = Chat(helen).say("make skills count twice as much as experience on JOB-1002")
    assert {"job": "JOB-1002", "kind": "skill", "emphasis": "2"}.items() <= reply.arguments.items()
