from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from services.config.dto import bundled_vocabulary
from services.document_parsing.description_rules import requirements_in
from services.requisition.dto import Requirement, Terms
from tests.company import cv_text
from tests.services.test_scoring import score


def read(*phrases):
    return [each.as_phrase() for each in Terms(requirements=list(phrases)).requirements]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Python or Java, must have", ["Python or Java, must have"]),
        ("3 years of Python, Java, or Go", ["Python or Java or Go, 3+ years"]),
        ("Docker and AWS and/or Azure", ["Docker", "AWS or Azure"]),
        ("React/TypeScript", ["React", "TypeScript"]),
        ("CI/CD and health & safety", ["CI/CD", "health & safety"]),
        ("SAP S/4HANA", ["SAP S/4HANA"]),
        ("profit and loss", ["profit and loss"]),
        ("Python, Java, SQL", ["Python", "Java", "SQL"]),
        ("Must have: Python, SQL; nice to have: Kafka", ["Python, must have", "SQL, must have", "Kafka"]),
        ("Kafka and Kubernetes required", ["Kafka, must have", "Kubernetes, must have"]),
        ("Python, 3 years, must have, SQL, 2 years", ["Python, 3+ years, must have", "SQL, 2+ years"]),
        ("Python, SQL, 5 years of experience", ["Python", "SQL", "5+ years of experience"]),
        ("Strong knowledge of PostgreSQL", ["PostgreSQL"]),
        ("Experience building REST APIs", ["REST APIs"]),
        ("Advanced life support", ["Advanced life support"]),
        ("Fluent written and spoken German", ["German at level C1"]),
        ("fluent German, must have", ["German at level C1, must have"]),
        ("German, B2 or higher, must have", ["German at level B2, must have"]),
        ("fluent in English and French", ["English at level C1", "French at level C1"]),
        ("Python, Spanish or Farsi (conversational)", ["Python", "Spanish or Persian at level B1"]),
        ("native or fluent Dutch", ["Dutch at level C1"]),
        ("speaks Urdu and SQL", ["Urdu", "SQL"]),
        ("German tax law", ["German tax law"]),
        ("React Native", ["React Native"]),
        ("CPA certificate", ["CPA certificate"]),
        ("must hold a valid CPA or ACCA certification", ["CPA or ACCA certificate, must have"]),
        ("AWS certified and a forklift licence", ["AWS certificate", "forklift licence"]),
        ("based in London or Leeds", ["Based in London or Leeds"]),
        (
            "must be based in Austin, TX or Berlin, Germany, SQL",
            ["Based in Austin or Berlin, must have", "SQL, must have"],
        ),
        ("living in France, Germany or the Netherlands", ["Based in France or Germany or Netherlands"]),
        (
            "ask 'Do you have the right to work in the UK?' must be yes",
            ["Answers yes to “Do you have the right to work in the UK?”, must have"],
        ),
        (
            'SQL, ask "What\'s your salary, per year?" should be at most £60k, weight 3, Excel',
            ["SQL", "Answers at most 60,000 to “What's your salary, per year?”, weight 3", "Excel"],
        ),
        ("ask 'How many years in care?' should be 3 or more", ["Answers at least 3 to “How many years in care?”"]),
        ("at least five years of experience", ["5+ years of experience"]),
        ("over 10 years of experience", ["10+ years of experience"]),
        ("2 years as a Backend Engineer", ["Worked as Backend Engineer, 2+ years"]),
        ("Infrastructure as code", ["Infrastructure as code"]),
        ("Sage X3", ["Sage X3"]),
        ("X11 x2", ["X11, weight 2"]),
        ("x86", ["x86"]),
        ("degree in nursing", ["Bachelor's degree in nursing"]),
        ("law degree", ["Bachelor's degree in law"]),
        ("BSc/MSc in maths, physics or statistics", ["Bachelor's degree in maths or physics or statistics"]),
        ("Bachelor's degree or higher", ["Bachelor's degree"]),
        ("degree in physics or a related field", ["Bachelor's degree"]),
        ("a 2:1 degree from a top university", ["Bachelor's degree"]),
        ("high school diploma or GED", ["Secondary school"]),
        ("degree in physics and Python 3", ["Bachelor's degree in physics", "Python"]),
        ("18 months of Amazon Web Services (AWS)", ["Amazon Web Services, 1.5+ years"]),
        ("MBA", ["Master's degree in business administration"]),
        ({"term": "Strong Python and SQL", "must_have": True}, ["Python, must have", "SQL, must have"]),
    ],
)
def test_a_phrase_means_what_it_says_and_reads_back(phrase, expected):
    assert read(phrase) == expected == read(*expected)


def test_every_known_skill_is_read_as_itself():
    labels = [skill.label for skill in bundled_vocabulary().skills]
    assert [label for label in labels if read(label) != [label]] == []


@pytest.mark.parametrize(
    ("phrases", "cause"),
    [
        (["max 3 years of experience"], "upper limit"),
        (["no more than two years of Java"], "upper limit"),
        (["Able to work under pressure"], "Name the skill"),
        (["a passion for delighting customers every day"], "Name the skill"),
        (["Cloud (AWS or GCP)"], "Name the skill"),
        (["degree or 5 years of experience"], "one kind"),
        (["Python 70%", "SQL 30%", "Kafka"], "leaves nothing"),
        (["Kafka 20%"], "not 100%"),
        (["young and energetic"], "protected trait"),
        (["recent graduate"], "protected trait"),
        (["native German"], "level C2"),
        (["French, mother tongue"], "level C2"),
        ([{"kind": "language", "term": "German", "threshold": "native"}], "level C2"),
        (["based in SW1A or E14"], "postcode"),
        (["lives in 10115"], "postcode"),
        (["based within 20 miles of York"], "Distances"),
        (["ask 'Are you married?' must be no"], "protected trait"),
        (["ask 'How many trucks?' must be over 3"], "at least"),
    ],
)
def test_what_cannot_be_scored_is_refused(phrases, cause):
    with pytest.raises(ValidationError, match=cause):
        read(*phrases)


WORDS = ["Python", "Zorblatt", "or", "and", ",", "/", "3 years", "must have", "x2", "strong", "degree", "in", "40%"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_list_is_read_or_refused_and_survives_being_stored(phrase):
    try:
        terms = Terms(requirements=[phrase])
    except ValidationError:
        return
    assert Terms.model_validate(terms.model_dump(mode="json")) == terms


def test_a_draft_shares_out_percentages_and_names_what_it_does_not_know(maya):
    reply = maya.do("job.draft", title="Cook", requirements=["postgres or k8s 60%", "SQL 30%", "Zorblatt"])
    assert {each.label: each.weight for each in reply.data.draft.requirements} == {
        "PostgreSQL or Kubernetes": Decimal("0.6"),
        "SQL": Decimal("0.3"),
        "Zorblatt": Decimal("0.1"),
    }
    assert "word for word: “Zorblatt”." in reply.text
    changes = {"add_requirements": ["Kafka and Redis"], "remove_requirements": ["Kubernetes or Postgres"]}
    edited = maya.do("job.edit", job=reply.data.job.code, **changes).data.draft
    assert [each.label for each in edited.requirements] == ["SQL", "Zorblatt", "Kafka", "Redis"]


def test_alternatives_in_a_description_are_one_requirement():
    found = requirements_in(
        "Requirements:\n- Strong Python or Scala\n- AWS, Azure or GCP, and React Native", bundled_vocabulary()
    )
    assert [each.term for each in found] == ["Python or Scala", "AWS or Azure or Google Cloud", "React Native"]


def studied(degree):
    return cv_text().replace("BSc Physics", degree)


@pytest.mark.parametrize(
    ("text", "requirement", "total"),
    [
        (cv_text() + "\nSkills\nJava", "Java or Python", 100),
        (cv_text(), "Java or Scala", 0),
        (cv_text(), "worked as Designer or Engineer", 100),
        (cv_text(), "degree in nursing", 0),
        (cv_text(), "degree in nursing or physics", 100),
        (studied("BSN"), "degree in nursing", 100),
        (studied("MSc Physics"), "MBA", 0),
        (studied("M.B.A."), "MBA", 100),
        (cv_text().replace("Backend Engineer", "Staff RN"), "Registered Nurse", 100),
        (cv_text().replace("Backend Engineer", "RN"), "worked as Registered Nurse", 100),
        (cv_text(did="Hired Python and Kafka engineers."), "Python or Kafka", 0),
        (cv_text(did="Sourced 30 senior Node.js, Go and Java developers."), "Java", 0),
        (cv_text(did="Hired as a Python developer to mentor engineers."), "Python", 100),
        (cv_text(did="Hired two engineers and built Kafka tools for analysts."), "Kafka", 100),
        (cv_text(did="Recruiting and onboarding engineers."), "Onboarding", 100),
    ],
)
def test_alternatives_subjects_aliases_and_other_peoples_skills(text, requirement, total):
    assert score(text, requirement)[1].total == total


@pytest.mark.parametrize(
    "term",
    [
        "British citizen",
        "EU nationals only",
        "US citizenship",
        "Swiss passport holder",
        "graduated after 2020",
        "class of 2024",
        "Muttersprachler Deutsch",
    ],
)
def test_citizenship_and_the_year_of_graduation_cannot_be_required(term):
    with pytest.raises(ValueError, match="protected trait"):
        Requirement(term=term)


@pytest.mark.parametrize("term", ["Care of senior citizens", "UK national accounts", "Citizen science"])
def test_work_for_citizens_can_be_required(term):
    assert Requirement(term=term).term == term
