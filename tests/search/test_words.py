import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.search import ranking
from services.search.syntax import All, Not, Phrase, Word
from tests.company import cv_text
from tests.search.test_syntax import trees, written

DONE = {
    "Ola Berg": "Wrote services in Go and ASP.NET. Made red kites.",
    "Ida Frost": "Happy to go the extra mile. Kites, red and green.",
    "Una Vale": "Tuned PostgreSQL for <b>self-service</b> café kiosks. Made green kites.",
    "Lin Hua": "负责数据分析和机器学习平台 и разработка платформы",
}


@pytest.fixture(scope="module")
def company(new_company):
    with new_company() as company:
        cvs = (cv_text(name, f"{name.split()[0]}@example.net", did) for name, did in DONE.items())
        company.staff("maya").upload(*cvs)
        yield company


def search(staff, query=None, **filters):
    return staff.do("candidate.search", query=query, **{"limit": 50} | filters).data


def found(staff, query=None, **filters):
    return {hit.candidate.name for hit in search(staff, query, **filters).hits}


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("golang", {"Ola Berg"}),
        (".NET", {"Ola Berg"}),
        ("sql kiosks", {"Una Vale"}),
        ("kiosks -sql", {"Una Vale"}),
        ('kiosks "sql"', set()),
        ("analy* grocers", {"Sara Khan"}),
        ("cafe", {"Una Vale"}),
        ('"self service"', {"Una Vale"}),
        ("kios*", {"Una Vale"}),
        ("数据分析", {"Lin Hua"}),
        ("分数", set()),
        ("РАЗРАБОТКА", {"Lin Hua"}),
        ("ola@example.net", {"Ola Berg"}),
        ("can 5002", {"Tom Becker"}),
        ("CAN-999999", set()),
        ("=anyone", set()),
    ],
)
def test_words(maya, query, names):
    assert found(maya, query) == names


def test_an_alias_finds_its_skill(maya):
    for alias, label in {
        "Postgres": "PostgreSQL",
        "kafka -k8s": "kafka -kubernetes",
        "amazon web services": "aws",
    }.items():
        assert found(maya, alias) == found(maya, label) != set()


def holds(node, text):
    match node:
        case Word(words) | Phrase(words):
            return f" {words} " in text
        case Not(part):
            return not holds(part, text)
    return (all if isinstance(node, All) else any)(holds(part, text) for part in node.parts)


@settings(max_examples=40)
@given(
    trees(
        st.sampled_from(["red", "green", "made"]).map(Word) | st.sampled_from(["red kites", "made green"]).map(Phrase)
    )
)
def test_any_query_finds_exactly_those_of_whom_it_is_true(company, tree):
    texts = {name: " " + " ".join(re.findall(r"\w+", did.lower())) + " " for name, did in DONE.items()}
    reply = company.staff("maya").ask("candidate.search", query=written(tree), employer="Alder Systems")
    if "nested" not in reply.text:
        assert {hit.candidate.name for hit in reply.data.hits} == {name for name in DONE if holds(tree, texts[name])}


@pytest.mark.parametrize(
    ("query", "marked"),
    [("k8s", "Kubernetes"), ("cafe kiosk", "café kiosks"), ("sql vale", "PostgreSQL"), ("数据分析", "数据分析")],
)
def test_a_snippet_marks_what_matched(maya, query, marked):
    reply = maya.do("candidate.search", query=query)
    hit = reply.data.hits[0]
    assert [hit.snippet[start:end] for start, end in hit.highlights] == [marked]
    assert f"«{marked}»" in reply.text


@pytest.mark.parametrize(
    ("typed", "meant"), [("kubrenets", "kubernetes"), ("koisks", "kiosks"), ("Sara Kahn", "Sara khan")]
)
def test_a_typo_is_mended_in_the_open(maya, typed, meant):
    assert search(maya, typed).corrected_query == meant
    assert found(maya, typed) == found(maya, meant) != set()
    assert found(maya, f'"{typed}"') == set()


def test_a_name_far_off_is_only_offered(maya):
    close = search(maya, "Fatimmma Al-Sayeed")
    assert (close.is_approximate, close.hits[0].candidate.name) == (True, "Fatima Al-Sayed")
    assert found(maya, "Fatimmma Al-Sayeed", location="Berlin") == set()


def test_no_spelling_comes_from_a_hidden_person(company):
    for typed in ("koisks", "Sara Kahn", "Fatimmma Al-Sayeed"):
        hidden = search(company.staff("ben"), typed)
        assert (hidden.total, hidden.corrected_query) == (0, None)


@pytest.mark.parametrize("query", ["experience", '"made green" OR "red kites" OR sql', '-"red kites"'])
def test_pages_hold_everyone_once_past_those_ranked_in_full(maya, monkeypatch, query):
    everyone = found(maya, query)
    monkeypatch.setattr(ranking, "RANKED_IN_FULL", 3)
    pages = [search(maya, query, limit=2, offset=offset) for offset in range(0, len(everyone), 2)]
    assert sorted(hit.candidate.name for page in pages for hit in page.hits) == sorted(everyone)
    assert [page.has_more for page in pages] == [True] * (len(pages) - 1) + [False]


def test_a_count_from_a_sample_says_so(maya, monkeypatch):
    monkeypatch.setattr(ranking, "SAMPLE", 4)
    words, phrase = search(maya, "experience", limit=1), maya.do("candidate.search", query='-"red kites"', limit=1)
    assert (words.total, words.is_total_estimated, words.are_facets_estimated) == (16, False, True)
    assert phrase.text.startswith("About ")
