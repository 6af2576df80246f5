"""These run the real embedding model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from services.ai_orchestration.service import load_embedder
from services.candidate.dto import Profile
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.settings import Settings
from services.search import embedding, meaning
from services.search.models import Entry
from services.search.passages import LENGTH, passages_of
from services.search.service import embed_cvs, embed_new_cvs, meaning_of, nearest_people
from tests.assistant.chat import PRIYA, THOMAS, TOM, WEI
from tests.company import cv_text
from tests.search.test_words import found, search

CARER = """Ola Berg
ola@example.org | Leeds, United Kingdom

Experience
Support Worker, Rowan House
Jan 2018 - Present
- Helped residents with dementia to wash, dress and eat in a nursing home.
"""
ASKED = "caring for elderly people"
RUNS = "SELECT count(*) FROM ai.run WHERE capability_key = 'embedding'"


def embed_everyone(company):
    if not load_embedder(Settings().cache):
        pytest.skip("The embedding model cannot be downloaded.")
    embed_cvs.run(Caller(company.runtime, SYSTEM))
    company.work()


@pytest.fixture(scope="module")
def embedded(new_company):
    with new_company() as company:
        company.staff("maya").upload(CARER)
        assert found(company.staff("maya"), ASKED) == set()
        assert company.value(RUNS) == 0
        embed_everyone(company)
        assert company.value(RUNS) == 1
        yield company


def test_other_words_for_the_same_are_found_marked_and_logged(embedded):
    before = embedded.value(RUNS)
    reply = embedded.staff("maya").do("candidate.search", query=ASKED)
    [hit] = reply.data.hits
    assert (hit.candidate.name, hit.is_by_meaning, reply.data.by_meaning) == ("Ola Berg", True, 1)
    assert "dementia" in hit.snippet
    assert "Close in meaning" in reply.text
    assert embedded.value(RUNS) == before + 1
    assert "meaning" not in reply.arguments


@pytest.mark.parametrize(
    ("who", "query", "filters"),
    [
        ("maya", f'"{ASKED}"', {}),
        ("maya", f"{ASKED} -dementia", {}),
        ("maya", "caring AND elderly", {}),
        ("maya", ASKED, {"location": "Berlin"}),
        ("maya", ASKED, {"skills": ["Python"]}),
        ("omar", ASKED, {}),
        ("maya", "volcano surveying", {}),
    ],
)
def test_meaning_breaks_no_phrase_operator_filter_or_scope(embedded, who, query, filters):
    assert found(embedded.staff(who), query, **filters) == set()


def test_a_name_or_a_skill_brings_nobody_by_meaning(embedded):
    assert not any(search(embedded.staff("maya"), query).by_meaning for query in ("Priya Raman", "java", "kafka aws"))


@pytest.mark.parametrize("who", ["maya", "omar"])
def test_the_index_agrees_with_an_exact_comparison(embedded, monkeypatch, who):
    caller = embedded.staff(who).caller
    asked = meaning_of(caller, "moving money between banks")

    def nearest():
        with caller.transaction("test") as ctx:
            among = select(Entry.candidate_id).where(Entry.candidate_id != 2)
            return [near.candidate_id for near in nearest_people(ctx, asked, among, 2)]

    exact = nearest()
    monkeypatch.setattr(meaning, "_FEW", 1)
    assert nearest() == exact
    assert len(exact) == 2


def test_similar_people_by_meaning(embedded):
    similar = embedded.staff("maya").do("candidate.similar", candidate=PRIYA, limit=2).data
    assert similar.is_by_meaning
    assert {each.candidate.code for each in similar.people} <= {TOM, THOMAS, WEI}


def test_the_sweep_waits_for_reading_replaces_an_old_model_and_erasure_leaves_nothing(company, maya, monkeypatch):
    system, stored = Caller(company.runtime, SYSTEM), "SELECT model, count(*) FROM app.{} GROUP BY 1"
    monkeypatch.setattr(embedding, "_BATCH", 5)
    maya.do("intake.upload", files=[{"filename": "cv.txt", "content": CARER.encode()}])
    embed_new_cvs.run(system)
    assert company.value(RUNS) == 0
    company.work()
    embed_everyone(company)
    assert (company.sql(stored.format("embedded_cv")), company.value(RUNS)) == ([(embedding.MODEL, 13)], 3)
    vectors = company.sql(stored.format("passage_vector"))

    company.sql("UPDATE app.embedded_cv SET model = 'older'; UPDATE app.passage_vector SET model = 'older'")
    assert found(maya, ASKED) == set()
    embed_everyone(company)
    assert company.sql(stored.format("passage_vector")) == vectors
    assert found(maya, ASKED) == {"Ola Berg"}

    company.sql("DELETE FROM app.intake_parse_content")
    assert company.sql(stored.format("passage_vector")) == []


def test_no_name_or_contact_is_embedded():
    text = cv_text("Ola Berg", "ola@example.org +44 7700 900123", "OLA ran the night shift, see www.berg.example/cv")
    words = " ".join(words for _, words in passages_of(text, Profile(name="Ola Berg"))).lower()
    assert "ran the night shift" in words
    assert not any(part in words for part in ("ola", "berg", "7700"))


@given(st.lists(st.sampled_from(["went well", "a" * 300, ". ", "\n", "\n\n", " ", "王伟", "ran the night shift "])))
def test_passages_are_short_apart_and_in_order(pieces):
    text = "".join(pieces)
    found = passages_of(text, Profile())
    edges = [edge for span, _ in found for edge in span]
    assert edges == sorted(edges)
    assert all(words.split() == text[start:end].split() and end - start <= LENGTH + 2 for (start, end), words in found)
