import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from services.requisition.dto import AskedQuestion, Requirement
from services.requisition.service import current_version_id, proposed_requirements, questions_of
from tests.services.test_jobs import approve

JOB = {"job": "JOB-1001"}
NIGHTS = "ask 'Can you work nights?' must be yes"


@pytest.mark.parametrize(
    ("phrase", "kind", "is_about_pay"),
    [
        ("Do you have the right to work in the UK?", "yes_no", False),
        ("Will you need visa sponsorship?", "yes_no", False),
        ("Do you have experience of working with children?", "yes_no", False),
        ("Have you used single sign-on (SSO)?", "yes_no", False),
        ("Do you need any adjustments for the interview? (optional)", "yes_no", False),
        ("How many years have you run payroll?", "number", False),
        ("What are your salary expectations?", "number", True),
        ("What do you currently make?", "number", True),
        ("How much do you charge?", "number", True),
        ("Wie hoch ist Ihre Gehaltsvorstellung?", "number", True),
        ("Quelles sont vos prétentions salariales ?", "number", True),
        ("What do you make of our product?", "text", False),
        ("What would tempt you? (text) (about pay)", "text", True),
        ("Which shift? (Days / Nights)", "choice", False),
        ("Describe your health and safety training.", "text", False),
    ],
)
def test_a_question_is_read_from_its_wording(phrase, kind, is_about_pay):
    question = AskedQuestion.model_validate(phrase)
    assert (question.kind, question.is_about_pay) == (kind, is_about_pay)
    assert AskedQuestion.model_validate(question.as_phrase()).model_dump() == question.model_dump()


@pytest.mark.parametrize(
    "phrase",
    [
        "How old are you?",
        "Are you under 40?",
        "What is your date of birth?",
        "Do you have any children?",
        "Are you pregnant?",
        "Are you a British citizen?",
        "What is your first language?",
        "Where are you originally from?",
        "What year did you graduate?",
        "Do you have a disability?",
        "Which are you? (Male / Female)",
    ],
)
def test_a_question_about_a_protected_trait_is_refused(phrase):
    with pytest.raises(ValidationError, match="protected trait"):
        AskedQuestion.model_validate(phrase)


PARTS = [
    "ask",
    "'",
    "“",
    "”",
    "Can you?",
    "must be",
    "yes",
    "at least",
    "3",
    "or",
    "(",
    ")",
    "|",
    "optional",
    ",",
    "C1",
]
KINDS = ["based in", "Leeds", "fluent", "German", "certificate", "licence", "and"]


@given(st.lists(st.sampled_from(PARTS + KINDS) | st.text(max_size=3), max_size=10).map(" ".join))
def test_any_phrase_is_read_the_same_again_or_refused(phrase):
    for model in (AskedQuestion, Requirement):
        try:
            read = model.model_validate(phrase)
        except ValidationError:
            continue
        assert model.model_validate(read.model_dump()).model_dump() == read.model_dump()


def test_a_wanted_answer_brings_its_question_into_the_version(maya, grace):
    maya.do("job.edit", **JOB, add_requirements=[NIGHTS], add_questions=["Why us? (optional)"])
    job = approve(maya, grace, "JOB-1001").job
    with maya.caller.transaction("test") as ctx:
        asked = questions_of(ctx, current_version_id(ctx, job.pk))
    assert [(each.wording, each.kind, each.required) for each in asked] == [
        ("Why us?", "text", False),
        ("Can you work nights?", "yes_no", True),
    ]
    maya.do("job.edit", **JOB, add_questions=["why us"])
    assert approve(maya, grace, "JOB-1001").change_reason == "Changed questions"


def test_an_answer_must_fit_its_question_and_goes_with_it(maya):
    maya.do("job.edit", **JOB, add_requirements=[NIGHTS], add_questions=["Which site? (Leeds / York)"])
    assert "one of Leeds, York" in maya.ask("job.edit", **JOB, add_requirements=["ask 'which site' must be Hull"]).text
    assert "cannot want yes" in maya.ask("job.edit", **JOB, add_questions=["Can you work nights? (text)"]).text
    draft = maya.do("job.edit", **JOB, remove_questions=["nights"]).data.draft
    assert ([each.wording for each in draft.questions], len(draft.requirements)) == (["Which site?"], 6)


def test_the_pay_that_a_job_wants_to_hear_is_hidden_like_its_salary(company, maya, grace):
    maya.do("job.edit", **JOB, add_requirements=["ask 'What salary do you expect?' must be at most 98,765"])
    approve(maya, grace, "JOB-1001")
    company.work()
    assert "98,765" in maya.do("job.show", **JOB).text
    ben, ruth = company.staff("ben"), company.staff("ruth")
    for reply in (
        ben.do("job.show", **JOB),
        ruth.do("job.history", **JOB),
        ruth.do("score.explain", candidate="CAN-5001"),
    ):
        assert "What salary" in reply.text
        assert "98765" not in reply.model_dump_json().replace(",", "")


def test_proposed_requirements_are_weighed_and_nothing_is_saved(company, maya):
    job, before = maya.do("job.show", **JOB).data.job, company.hiring_data()
    with maya.caller.transaction("test") as ctx:
        proposed = proposed_requirements(ctx, job.pk, [Requirement.model_validate(NIGHTS)], [Requirement(term="Kafka")])
    assert [float(each.weight) for each in proposed] == [0.3, 0.2, 0.1, 0.1, 0.1, 0.2]
    assert company.hiring_data() == before
