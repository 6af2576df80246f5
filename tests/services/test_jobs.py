from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from intents.forms import read_form
from intents.registry import INTENTS
from services.config.dto import bundled_vocabulary
from services.document_parsing.description_rules import requirements_in
from services.kernel.access import ActorKind
from services.requisition.requirement import Requirement, shares


def approve(maya, grace, job):
    maya.do("job.submit", job=job)
    return grace.do("job.approve", job=job).data


def test_every_field_of_a_draft_reaches_its_version(maya, grace):
    terms = {
        "title": "Ward Nurse",
        "location": "Leeds",
        "description": "Nights.",
        "employment_type": "part_time",
        "vacancies": 3,
    }
    pay = {"salary_min": "30000", "salary_max": "36000.50", "currency": "gbp"}
    requirements = [{"term": "postgres", "weight": 3, "must_have": True}, "2 years of experience"]
    job = maya.do(
        "job.draft", **terms, **pay, department="Care", brand="larkfield home", requirements=requirements
    ).data.job
    approve(maya, grace, job.code)

    shown = maya.do("job.show", job=str(job.id)).data
    assert (shown.status, shown.version_no, shown.draft) == ("open", 1, None)
    assert (shown.department, shown.brand, shown.owner) == ("Care", "Larkfield Home", "Maya Okafor")
    assert shown.approved.model_dump(include=set(terms)) == terms
    assert shown.approved.salary.model_dump() == {"min": 30000, "max": Decimal("36000.50"), "currency": "GBP"}
    assert [(each.label, each.weight) for each in shown.approved.requirements] == [
        ("PostgreSQL", Decimal("0.75")),
        ("2+ years of experience", Decimal("0.25")),
    ]


def test_an_edit_changes_nothing_in_force_until_it_is_approved(company, maya, grace):
    def score():
        company.work()
        return maya.do("score.explain", candidate="CAN-5001").data

    first = score()
    maya.do("job.edit", job="JOB-1001", add_requirements=["Haskell, must have"])
    assert score() == first
    approval = approve(maya, grace, "JOB-1001")
    second = score()
    assert (approval.version_no, second.inputs.job_version) == (2, 2)
    assert second.score < first.score
    assert [past.score for past in second.history] == [first.score]


def test_what_cannot_be_submitted_or_approved(maya, grace):
    assert "no changes" in maya.ask("job.submit", job="JOB-1001").text
    maya.do("job.edit", job="JOB-1001", vacancies=2)
    assert "not waiting" in grace.ask("job.approve", job="JOB-1001").text
    maya.do("job.edit", job="JOB-1001", vacancies=1)
    assert "no changes" in maya.ask("job.submit", job="JOB-1001").text
    empty = maya.do("job.draft", title="Senior Backend Engineer").data.job.code
    assert "at least one requirement" in maya.ask("job.submit", job=empty).text
    assert "not open yet" in maya.ask("application.create", candidate="CAN-5001", job=empty).text


def test_the_approver_approves_only_what_they_were_shown(maya, grace):
    maya.do("job.edit", job="JOB-1001", add_requirements=["Redis"])
    maya.do("job.submit", job="JOB-1001")
    preview = grace.ask("job.approve", job="JOB-1001")
    maya.do("job.edit", job="JOB-1001", salary_max=900_000)
    maya.do("job.submit", job="JOB-1001")
    again = grace.confirm(preview)
    assert again.outcome == "needs_confirmation"
    assert "900,000" in again.text
    assert maya.do("job.show", job="JOB-1001").data.version_no == 1


def test_a_copy_starts_from_another_job(maya):
    copy = maya.do("job.draft", copy_of="JOB-1002", location="Lahore").data
    original = maya.do("job.show", job="JOB-1002").data
    assert (copy.job.code, copy.location, copy.department) == ("JOB-1007", "Lahore", "Data")
    assert copy.draft.model_dump(exclude={"location"}) == original.approved.model_dump(exclude={"location"})


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"salary_min": 5}, "currency"),
        ({"salary_min": 5, "currency": "XXY"}, "currency"),
        ({"salary_min": 9, "salary_max": 5, "currency": "EUR"}, "salary_max"),
        ({"requirements": ["under 30"]}, "requirements"),
        ({"vacancies": 0}, "vacancies"),
        ({"title": "a\0b"}, "title"),
    ],
)
def test_a_bad_draft_names_the_field_and_keeps_the_rest(company, maya, arguments, field):
    reply = maya.ask("job.draft", **{"title": "Cook", "location": "Cork"} | arguments)
    [form] = [block for block in reply.blocks if block.type == "form"]
    assert (reply.outcome, [each.name for each in form.fields if each.error]) == ("needs_input", [field])
    assert {each.name: each.value for each in form.fields}["location"] == "Cork"
    assert company.value("SELECT count(*) FROM app.job") == 6


def test_the_edit_form_starts_from_the_job_and_sending_it_back_changes_nothing(maya):
    for job in ("JOB-1001", "JOB-1002", "JOB-1005"):
        [form] = [block for block in maya.ask("job.edit", job=job).blocks if block.type == "form"]
        typed = {field.name: field.value for field in form.fields}
        assert "must have" in typed["requirements"]
        assert "What should change" in maya.ask("job.edit", **read_form(INTENTS["job.edit"], typed)).text


def test_restating_a_requirement_changes_only_what_is_said_even_through_a_preview(company):
    agent = company.staff("maya", kind=ActorKind.AI_AGENT)
    preview = agent.ask("job.edit", job="JOB-1001", add_requirements=["Python, 5 years", "PostgreSQL, nice to have"])
    python, postgres, experience, *_ = company.staff("maya").confirm(preview).data.draft.requirements
    assert (python.label, python.must_have, python.weight) == ("Python, 5+ years", True, 3 * experience.weight)
    assert (postgres.must_have, postgres.weight) == (False, experience.weight)


def test_a_pasted_description_yields_requirements_and_an_ai_run(maya, helen):
    description = """We are 20 years old and growing.
Requirements:
- 3+ years of Python
- Bachelor's or Master's degree in Statistics
Nice to have
- Docker and k8s
Benefits:
- Free Figma licence"""
    draft = maya.do("job.draft", title="Data Engineer", description=description).data.draft
    assert {each.label: each.must_have for each in draft.requirements} == {
        "Python, 3+ years": True,
        "Bachelor's degree in Statistics": True,
        "Docker": False,
        "Kubernetes": False,
    }
    assert helen.do("ai.runs", capability="requirement_suggestion").data.total == 1


@pytest.mark.parametrize(
    ("phrase", "label", "must_have", "importance"),
    [
        ("Python", "Python", False, 1),
        ("Must have: 3+ years of Python", "Python, 3+ years", True, 2),
        ("C++ (2.5 yrs, required) x3", "C++, 2.5+ years", True, 3),
        (".NET, nice to have, weight 0.5", ".NET", False, 0.5),
        ("at least 5 years' experience", "5+ years of experience", False, 1),
        ("Excel 40%", "Excel", False, 40),
        ("master's degree preferred", "Master's degree", False, 1),
        ("high school diploma", "Secondary school", False, 1),
        ("worked as a Site Manager, 2 years", "Worked as Site Manager, 2+ years", False, 1),
        ("Scrum Master", "Scrum Master", False, 1),
        ("User experience", "User experience", False, 1),
        ("experience with Kafka", "Kafka", False, 1),
        ("Active Directory", "Active Directory", False, 1),
        ("360 degree feedback", "360 degree feedback", False, 1),
    ],
)
def test_requirements_are_read_from_phrases(phrase, label, must_have, importance):
    requirement = Requirement.model_validate(phrase)
    assert (str(requirement), requirement.must_have, requirement.importance) == (label, must_have, importance)
    assert Requirement.model_validate(requirement.as_phrase()).as_phrase() == requirement.as_phrase()


@pytest.mark.parametrize("phrase", ["female", "must be young", "under 35", "25 years old", "native English speaker"])
def test_a_protected_trait_cannot_be_required(phrase):
    with pytest.raises(ValidationError, match="protected trait"):
        Requirement.model_validate(phrase)


WORDS = st.sampled_from(
    ["must", "have", "3", "years", "x2", "of", "Python", "degree", ",", "(", "+", "title:", "99%", "\n"]
)


@given(st.lists(WORDS | st.text(max_size=6), max_size=10).map(" ".join))
def test_any_phrase_is_a_requirement_or_a_clear_error(phrase):
    requirements_in(phrase, bundled_vocabulary())
    try:
        requirement = Requirement.model_validate(phrase)
    except ValidationError:
        return
    assert Requirement.model_validate(requirement.model_dump()) == requirement


@given(st.lists(st.decimals(min_value="0.0001", max_value=100, places=4), min_size=1, max_size=50))
def test_weights_sum_to_exactly_one_and_stay_in_proportion(importances):
    weights = shares(importances)
    assert sum(weights) == 1
    assert all(
        abs(weight - each / sum(importances)) <= Decimal("0.0001")
        for weight, each in zip(weights, importances, strict=True)
    )


def asked(saved):
    return [(each.label, each.must_have) for each in saved.data.draft.requirements]


@pytest.mark.parametrize(
    ("required", "preferred"),
    [
        ("bachelor's degree", "master's degree"),
        ("Python", "Python, 5 years"),
        ("3 years of experience", "8 years of experience"),
        ("German B1", "fluent German"),
        ("based in Leeds or York", "based in Leeds"),
    ],
)
def test_what_is_required_stays_beside_what_is_preferred(maya, required, preferred):
    phrases = [f"{required}, must have", f"{preferred}, nice to have"]
    both = [(str(Requirement.model_validate(required)), True), (str(Requirement.model_validate(preferred)), False)]
    assert asked(maya.do("job.draft", title="At once", requirements=phrases)) == both
    as_in_the_form = [Requirement.model_validate(each).as_phrase() for each in reversed(phrases)]
    assert asked(maya.do("job.draft", title="Reversed", requirements=as_in_the_form)) == both[::-1]

    job = maya.do("job.draft", title="In turn", requirements=phrases[:1]).data.job.code
    assert asked(maya.do("job.edit", job=job, add_requirements=phrases[1:])) == both
    assert asked(maya.do("job.edit", job=job, add_requirements=[f"{preferred}, weight 5"])) == both
    assert asked(maya.do("job.edit", job=job, remove_requirements=[preferred])) == both[:1]


def test_a_repeat_is_one_requirement_and_a_must_have_if_either_is(maya):
    phrases = ["Python, must have", "Python, nice to have", "SQL", "SQL, 2 years"]
    saved = maya.do("job.draft", title="Analyst", requirements=phrases)
    assert asked(saved) == [("Python", True), ("SQL, 2+ years", False)]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Bachelor's degree required, Master's preferred.", ["Bachelor's degree, must have", "Master's degree"]),
        ("Requirements:\n- Bachelor's degree, Master's preferred", ["Bachelor's degree, must have", "Master's degree"]),
        ("Python required, Kafka and Docker preferred.", ["Python, must have", "Kafka", "Docker"]),
        ("You must know Python and SQL, ideally Kafka.", ["Python, must have", "SQL, must have", "Kafka"]),
        ("Python is required. 5 years of Python is a plus.", ["Python, must have", "Python, 5+ years"]),
        ("Requirements:\n- Kafka, Docker or Terraform is a plus.", ["Kafka or Docker or Terraform"]),
        ("Degree in nursing or equivalent is required.", ["Bachelor's degree in nursing, must have"]),
        ("A degree in law, economics or history.", ["Bachelor's degree in law or economics or history"]),
        ("A degree in physics, maths or a related field.", ["Bachelor's degree"]),
    ],
)
def test_a_description_gives_both_what_is_required_and_what_is_preferred(description, expected):
    assert [each.as_phrase() for each in requirements_in(description, bundled_vocabulary())] == expected
