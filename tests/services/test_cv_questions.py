from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.candidate.dto import Profile
from services.config.dto import trait_spoken_of
from services.cv_questions.cv import Cv
from tests.duplicates.records import arrive, cv

CV = """Dana Reyes
dana.reyes@example.org
Leeds, United Kingdom
Married, two children

Summary
No experience with Kafka. Happy to relocate.

Experience
Lead Engineer, Alder Systems
Jan 2020 - Dec 2023
- Led four engineers building billing in Django and Go.
- Spoke at three industry conferences.
Developer, Birch Media
Jan 2016 - Dec 2018
- Wrote reports in SQL and queues on RabbitMQ.

Education
BSc Physics, University of Bristol, 2015

Skills
Terraform, SQL

Languages
English (fluent), German (B2)
"""


@pytest.fixture(scope="module")
def sample(new_company):
    with new_company() as company:
        [item] = company.staff("maya").upload(CV)
        yield company, item.candidate.code


@pytest.fixture
def ask(sample):
    company, dana = sample
    return lambda question: company.staff("maya").ask("candidate.ask", candidate=dana, question=question)


@pytest.mark.parametrize(
    ("question", "finding", "answer", "quote"),
    [
        ("Does Dana know Kafka?", "denied", "not as experience", "No experience with Kafka."),
        ("does she know python", "stated", "Django, which implies Python", "billing in Django"),
        ("does she know go?", "stated", "names Go", "billing in Django"),
        ("How many years of SQL?", "stated", "lasted 3 years, until Dec 2018", "Wrote reports"),
        ("how long has she used Terraform", "stated", "does not say for how long", "Terraform"),
        ("SQL and Rust?", "stated", "does not say anything about Rust", "Wrote reports"),
        ("How many years of experience has she?", "stated", "add up to 7 years", "Alder Systems"),
        ("Any gaps?", "stated", "1 year between Dec 2018 and Jan 2020", "Birch Media"),
        ("When did she leave Birch?", "stated", "to Dec 2018 (3 years)", "Birch Media"),
        ("Where did she study?", "stated", "University of Bristol", "BSc Physics"),
        ("Does she speak German?", "stated", "German (B2)", "German (B2)"),
        ("Where is she based?", "stated", "Leeds", "Leeds"),
        ("Has she managed people?", "nearest", "leading people", "Led four engineers"),
        ("Has she given conference talks?", "nearest", "nearest", "Spoke at three"),
        ("Would she relocate?", "nearest", "nearest", "Happy to relocate."),
    ],
)
def test_an_answer_rests_on_quotes_from_the_cv(ask, question, finding, answer, quote):
    found = ask(question).data
    assert (found.finding, answer in found.answer) == (finding, True), found.answer
    assert any(quote in each.text for each in found.quotes)
    assert all(each.text in CV for each in found.quotes)


@pytest.mark.parametrize(
    "question",
    [
        "Does she know Java?",
        "Has she used ActiveMQ?",
        "Does she have a PhD?",
        "Does she speak French?",
        "Has she worked at Google?",
        "Can she drive a forklift?",
        "Has she worked with children?",
        "?",
    ],
)
def test_silence_is_not_a_no(ask, question):
    reply = ask(question)
    assert (reply.data.finding, reply.data.quotes) == ("silent", [])
    assert "The CV does not say" in reply.text


def test_a_protected_trait_is_declined_although_the_cv_gives_it(ask):
    reply = ask("Does she have children?")
    assert (reply.outcome, "family" in reply.text, "two" in reply.text) == ("refused", True, False)


def test_each_answer_is_an_ai_run_and_a_hidden_person_makes_none(sample, ask):
    company, dana = sample
    runs = "SELECT count(*) FROM ai.run WHERE capability_key = 'cv_question' AND subjects = %s"
    before = company.value(runs, [dana])
    ask("Does she know SQL?")
    assert company.staff("ben").ask("candidate.ask", candidate=dana, question="Does she know SQL?").status == 404
    assert company.value(runs, [dana]) == before + 1


@pytest.mark.parametrize(
    "words",
    [
        *("how old is she", "is he over 50?", "when was Dana born", "does she have kids", "is she single?"),
        *("where is he from", "where's Dana from originally?", "is she German?", "is he Indian", "Black candidates"),
        *("any health problems?", "is he gay", "female", "maternity leave", "does he go to church", "young"),
        "has she worked with Python and does she have children",
    ],
)
def test_these_are_about_a_protected_trait(words):
    assert trait_spoken_of(words)


@pytest.mark.parametrize(
    "words",
    [
        *("has she taught children", "any child protection training?", "has he debugged race conditions"),
        *("does she speak German?", "is she fluent in German", "Six Sigma black belt", "single sign-on", "German"),
        *(
            "has he worked in mental health",
            "is she a maternity nurse",
            "Asian markets",
        ),
        *("where did he graduate from", "how good is her French", "does she know family law", "Silver medalists"),
    ],
)
def test_these_are_about_work(words):
    assert trait_spoken_of(words) is None


@given(st.text("aB .\n-é!", max_size=900))
def test_passages_are_in_order_and_leave_out_no_letter(text):
    passages = Cv(text, Profile(), date(2027, 1, 1), {}).passages
    edges = [edge for span in passages for edge in span]
    assert edges == sorted(edges)
    assert sum(map(str.isalpha, "".join(text[start:end] for start, end in passages))) == sum(map(str.isalpha, text))


def test_an_employers_name_is_no_skill(maya):
    posts = [("Barista", "Java Junction Cafe", "Jan 2019", "Present")]
    code = arrive(maya, cv("Ada Byrne", "ada@example.org", posts=posts, skills="Latte art"))
    knows, worked = (
        maya.do("candidate.ask", candidate=code, question=question).data
        for question in ("Does she know Java?", "Did she work at Java Junction?")
    )
    assert (knows.finding, knows.answer) == ("silent", "The CV does not say anything about Java.")
    assert "Barista at Java Junction Cafe" in worked.answer
