from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.candidate.dto import Employment, months_worked
from services.config.dto import bundled_vocabulary
from services.document_parsing.reader import read_cv
from services.requisition.dto import Requirement, WeightedRequirement
from services.requisition.requirement import shares
from services.scoring.configurations import BUILT_IN
from services.scoring.service import Scorer, rescore
from tests.company import cv_text

PRESENT = date(2026, 12, 15)


def score(text, *phrases, config=BUILT_IN):
    requirements = [Requirement.model_validate(phrase) for phrase in phrases]
    weighted = [
        WeightedRequirement(label=str(each), weight=weight, **each.model_dump(exclude={"weight"}))
        for each, weight in zip(requirements, shares([each.importance for each in requirements]), strict=True)
    ]
    reading = read_cv(text.encode())
    return reading.text, Scorer(weighted, config, bundled_vocabulary()).score(reading.text, reading.profile, PRESENT)


def dated(period, did="Wrote Python."):
    return cv_text(did=did).replace("Jan 2018 - Present", period)


@pytest.mark.parametrize(
    ("text", "requirement", "finding", "total"),
    [
        (cv_text(), "Postgres", "met", 100),
        (dated("Jan 2010 - Dec 2012"), "Python", "stale", 80),
        (cv_text() + "\nSkills\nKafka, Redis", "Kafka", "listed", 60),
        (cv_text() + "\nSkills\nKafka, Redis", "Kafka, 3 years", "listed", 30),
        (dated("Jan 2025 - Present"), "Python, 4 years", "short", 50),
        (dated("Jan 2025 - Present"), "8 years of experience", "short", 25),
        (cv_text(did="Wrote JavaScript."), "Java", "missing", 0),
        (cv_text(did="Wrote C++ and C#."), "C", "missing", 0),
        (cv_text(did="I have no experience with Kafka."), "Kafka", "missing", 0),
        (cv_text(did="No experience of Go but ran Kafka."), "Kafka", "met", 100),
        (cv_text(did="Kept the Zorblatt running."), "zorblatt", "met", 100),
        (cv_text("Ruby Lane", "ruby@example.org"), "Ruby", "missing", 0),
        (cv_text(), "worked as engineer", "met", 100),
        (cv_text(), "worked as Frontend Engineer", "missing", 0),
        (cv_text(), "diploma", "met", 100),
        (cv_text(), "master's degree", "missing", 0),
        (cv_text(), "SQL", "met", 100),
        (cv_text() + "\nLanguages\nMandarin (native)", "fluent Chinese", "met", 100),
        (cv_text() + "\nOther\nDriving licence: No", "driving licence", "missing", 0),
        (cv_text().replace("2017", "2017 (dropped out)"), "bachelor's degree", "missing", 0),
        (cv_text().replace("2017", "2025 - 2028 (expected)"), "bachelor's degree", "short", 30),
        (cv_text().replace("Physics", "Computing Science"), "bachelor in computer science", "met", 100),
        (cv_text() + "\nCertifications\nCPA exam: passed 2 sections", "CPA certificate", "short", 30),
        (cv_text(did="I am not currently able to relocate."), "based in London", "missing", 0),
        (cv_text(did="Willing to relocate: no"), "based in London", "missing", 0),
        (cv_text(contact="dana@example.org\nMünchen, Deutschland"), "based in Munich", "met", 100),
        (cv_text().replace("Backend Engineer", "Assistant to the Finance Manager"), "worked as Manager", "missing", 0),
        (cv_text().replace("Backend Engineer", "Backend Engineer Recruiter"), "worked as Engineer", "missing", 0),
        (cv_text().replace("Backend Engineer", "Technical Recruiter"), "worked as Technical Recruiter", "met", 100),
        (cv_text(did="Closed each month without QuickBooks errors."), "QuickBooks", "met", 100),
        (cv_text().replace("Alder Systems", "Salesforce"), "Salesforce", "missing", 0),
        (cv_text(did="Ran our services on AWS."), "AWS certificate", "missing", 0),
        (cv_text(did="AWS certified since 2020."), "AWS certificate", "met", 100),
        (cv_text(did="Chose RabbitMQ instead of Kafka."), "Kafka", "missing", 0),
        (cv_text(did="Kafka habe ich nie benutzt."), "Kafka", "missing", 0),
        (cv_text(did="The ideal candidate knows Kafka."), "Kafka", "missing", 0),
        (cv_text(did="Not only used Kafka, also taught it."), "Kafka", "met", 100),
        (cv_text(did="Wrote SQL."), "PostgreSQL", "missing", 0),
        (cv_text(did="Keen to learn Kafka."), "Kafka", "missing", 0),
        (cv_text(did="I haven't used Kafka."), "Kafka", "missing", 0),
        (cv_text(did="Keine Erfahrung mit Kafka."), "Kafka", "missing", 0),
        (cv_text(did="Pas d'expérience avec Kafka."), "Kafka", "missing", 0),
        (cv_text(did="Ran Kafka with no downtime."), "Kafka", "met", 100),
        (cv_text() + "\nCertifications\nACCA, 2019", "ACCA certificate", "met", 100),
        (cv_text() + "\nCertifications\nACCA (part-qualified)", "ACCA certificate", "short", 30),
        (cv_text(did="Studying for the ACCA."), "ACCA certificate", "short", 30),
        (cv_text() + "\nLanguages\nGerman (native)", "fluent German", "met", 100),
        (cv_text() + "\nLanguages\nGerman (B2)", "fluent German", "short", 50),
        (cv_text() + "\nLanguages\nGerman (A1)", "fluent German", "short", 0),
        (cv_text() + "\nLanguages\nEnglish, German", "fluent German", "listed", 60),
        (cv_text(did="Sold to German banks."), "fluent German", "missing", 0),
        (cv_text(contact="dana@example.org\nLeeds, UK"), "based in London or Leeds", "met", 100),
        (cv_text(contact="dana@example.org\nNew York, NY"), "based in York", "missing", 0),
        (cv_text(did="Willing to relocate."), "based in London", "listed", 60),
        (cv_text(did="Not willing to relocate."), "based in London", "missing", 0),
        (cv_text(did="Happy to relocate to Berlin."), "based in London", "missing", 0),
    ],
)
def test_what_earns_points(text, requirement, finding, total):
    _, result = score(text, requirement)
    assert (result.criteria[0].finding, result.total) == (finding, total)


SKILLS = ["Python", "Kafka", "C++", "Excel", "Figma", "SQL"]
NAMES = ["Dana Reyes", "Ola Berg", "王伟", "Mohammed Al-Farsi", "Ruby Java"]


@given(
    did=st.lists(st.sampled_from(SKILLS), unique=True),
    wanted=st.lists(st.sampled_from([*SKILLS, "Java", "3 years of experience", "degree"]), min_size=1, unique=True),
    weights=st.lists(st.integers(1, 9), min_size=9, max_size=9),
    name=st.sampled_from(NAMES),
)
def test_points_add_up_each_has_a_true_quote_and_the_name_is_irrelevant(did, wanted, weights, name):
    phrases = [f"{phrase} x{weight}" for phrase, weight in zip(wanted, weights, strict=False)]
    work = f"Used {', '.join(did)} daily."
    text, result = score(cv_text(name, did=work), *phrases)
    assert result.total == sum(each.contribution for each in result.criteria) <= 100
    assert result.total == score(cv_text(did=work), *phrases)[1].total
    for phrase, criterion in zip(wanted, result.criteria, strict=True):
        assert (
            bool(criterion.contribution)
            == (criterion.evidence_start is not None)
            == (phrase in did or phrase not in [*SKILLS, "Java"])
        )
        assert phrase not in did or phrase in text[criterion.evidence_start : criterion.evidence_end]


MONTHS = st.integers(0, 400).map(lambda number: date(2000 + number // 12, number % 12 + 1, 1))


@given(st.lists(st.tuples(MONTHS, MONTHS).map(sorted), max_size=6))
def test_overlapping_months_count_once(periods):
    calendar = (date(year, month, 1) for year in range(2000, 2027) for month in range(1, 13))
    worked = sum(any(start <= month <= end for start, end in periods) for month in calendar)
    assert months_worked([Employment(start=start, end=end) for start, end in periods], PRESENT) == worked


def test_an_explanation_quotes_the_cv_and_names_its_inputs(maya):
    explained = maya.do("score.explain", candidate="CAN-5004", job="JOB-1001").data
    cv = maya.do("candidate.cv", candidate="CAN-5004").data
    assert explained.score == pytest.approx(sum(each.points for each in explained.criteria))
    assert all(each.quote in cv.text for each in explained.criteria if each.points)
    assert {each.requirement for each in explained.criteria if not each.quote} == {"Kubernetes"}
    assert (explained.inputs.cv, explained.inputs.present_on) == (cv.file.filename, cv.received_on)


def test_an_unchanged_rescore_writes_nothing(company, maya):
    before = company.hiring_data()
    rescore(maya.caller, job_id=1)
    assert company.hiring_data() == before


def test_an_ended_application_keeps_its_score_until_it_is_reinstated(company, maya, grace):
    def version(candidate):
        return maya.do("score.explain", candidate=candidate).data.inputs.job_version

    maya.do("application.reject", candidate="CAN-5002", reason="Too junior")
    maya.do("job.edit", job="JOB-1001", add_requirements=["Docker"])
    maya.do("job.submit", job="JOB-1001")
    grace.do("job.approve", job="JOB-1001")
    company.work()
    assert (version("CAN-5001"), version("CAN-5002")) == (2, 1)
    maya.do("application.reinstate", candidate="CAN-5002")
    assert version("CAN-5002") == 2
