"""Filters, facets, ranking weights, and what each role may learn from them."""

import pytest

from services.search.dto import Wanted
from tests.assistant.chat import AIKO, FATIMA, PRIYA, THOMAS, TOM, WEI, ZOE
from tests.company import cv_text
from tests.search.test_words import found, search

SPEAKER = cv_text("Ola Berg", "ola@example.org\nMünchen, Germany") + "\nLanguages\nGerman (fluent), French\n"


def facets(staff, **wanted):
    return {facet.argument: facet.values for facet in search(staff, **wanted).facets}


def label(company, code, tag):
    company.sql(
        """INSERT INTO app.candidate_tag (candidate_id, label, added_by_user_id)
           SELECT id, %s, 1 FROM app.candidate WHERE reference_code = %s""",
        tag,
        code,
    )


def test_each_filter(company, maya):
    maya.upload(SPEAKER)
    label(company, TOM, "Silver medalist")
    for filters, names in [
        ({"skills": ["k8s", "Kafka"]}, {"Priya Raman"}),
        ({"skills": ["forklift or hubspot"]}, {"Liam O'Connor", "Sara Novak"}),
        ({"skills": ["settlement platform"]}, {"Priya Raman"}),
        ({"location": "Munich"}, {"Ola Berg"}),
        ({"location": "York"}, set()),
        ({"title": "backend engineers", "employer": "alder"}, {"Ola Berg"}),
        ({"languages": ["german", "French"], "education": "diploma"}, {"Ola Berg"}),
        ({"languages": ["German"], "education": "master", "employer": "alder"}, set()),
        ({"job": "JOB-1001", "stage": "screening"}, {"Tom Becker", "Wei Chen"}),
        ({"job": "JOB-1002", "stage": "Offer"}, set()),
        ({"status": "rejected"}, set()),
        ({"tags": ["silver-medalist"]}, {"Tom Becker"}),
        ({"pool": "Silver medalist"}, set()),
        ({"query": TOM, "job": "JOB-1006"}, set()),
    ]:
        assert found(maya, **filters) == names, filters
    years = {hit.candidate.name: (hit.experience_months or 0) // 12 for hit in search(maya).hits}
    assert found(maya, min_years=5, max_years=8) == {name for name in years if 5 <= years[name] <= 8} != set(years)
    assert maya.ask("candidate.search", min_years=5, max_years=2).asks_for == "max_years"
    assert maya.ask("candidate.search", stage="Limbo").asks_for == "stage"


@pytest.mark.parametrize(("who", "wanted"), [("maya", {}), ("omar", {"query": "experience", "job": "JOB-1001"})])
def test_a_facet_counts_what_pressing_it_finds(company, who, wanted):
    label(company, TOM, "Boomerang")
    staff = company.staff(who)
    offered = facets(staff, **wanted)
    assert {"skills", "location", "min_years", "stage", "education"} <= offered.keys()
    for argument, values in offered.items():
        for each in values[:3]:
            assert search(staff, **Wanted(**wanted).narrowed(argument, each.value).given()).total == each.count


def test_facets_and_filters_give_away_nothing_hidden(company, maya):
    label(company, TOM, "Boomerang")
    maya.do("application.create", candidate=TOM, job="JOB-1006")
    maya.do("application.move", candidate=TOM, job="JOB-1006", stage="Offer")
    omar, ben = company.staff("omar"), company.staff("ben")
    assert "Boomerang" in str(facets(maya))
    assert TOM in maya.do("candidate.search", stage="Offer").text
    seen = omar.do("candidate.search", limit=50).model_dump_json()
    assert not [hidden for hidden in ("Boomerang", "Offer", "JOB-1006", "Toronto") if hidden in seen]
    assert found(omar, stage="Offer") == set()
    assert "location" not in omar.do("candidate.search", query="excel in toronto").arguments
    assert omar.ask("candidate.search", job="JOB-1006").status == 404
    assert omar.ask("candidate.search", tags=["Boomerang"]).status == 403
    assert ben.ask("candidate.search", stage="Interview").status == 403
    assert [(hit.candidate.code, hit.standing) for hit in search(ben).hits] == [(PRIYA, None)]
    assert ben.do("candidate.similar", candidate=PRIYA).data.people == []


def test_a_merged_record_never_shows_until_it_is_unmerged(helen):
    def shown():
        asked = [{"query": words} for words in ("becker", "Thomaas Bekcer", "07700 900102", THOMAS, "-x")] + [{}]
        replies = [helen.do("candidate.search", limit=50, **each) for each in asked]
        replies.append(helen.do("candidate.similar", candidate=TOM))
        return [THOMAS in [record.code for record in reply.records] for reply in replies]

    assert all(shown())
    helen.do("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="Same phone")
    assert not any(shown())
    helen.do("duplicate.unmerge", candidate=TOM, reason="Two people")
    assert all(shown())


def test_an_erased_record_never_shows(company, maya):
    company.sql("UPDATE app.candidate SET status_key = 'erased' WHERE reference_code = %s", AIKO)
    for query in ("Aiko Tanaka", "aiko tanak", "+1 416 555 0112", AIKO):
        assert found(maya, query) == set()


def test_new_weights_are_a_version_that_changes_the_order(company, helen, maya):
    maya.upload(cv_text("Ola Glass", "ola@example.org"), cv_text("Ida Frost", "ida@example.org", "Blew glass. " * 3))
    first = search(maya, "glass")
    assert (first.ranking_version, first.hits[0].candidate.name) == (1, "Ola Glass")
    preview, stale = (helen.ask("search.configure", **weights) for weights in ({"name": 0, "cv": 100}, {"score": 9}))
    assert search(maya, "glass").ranking_version == 1
    helen.confirm(preview)
    second = search(maya, "glass")
    assert (second.ranking_version, second.hits[0].candidate.name) == (2, "Ida Frost")
    assert helen.confirm(stale).outcome == "needs_confirmation"
    assert "version 2" in helen.ask("search.configure", name=0).text


def test_similar_people_without_embeddings_come_with_reasons(maya):
    reply = maya.do("candidate.similar", candidate=PRIYA)
    assert {each.candidate.code for each in reply.data.people[:2]} <= {TOM, THOMAS, WEI}
    assert not {PRIYA, ZOE, FATIMA} & {each.candidate.code for each in reply.data.people}
    assert "Also has" in reply.text
    assert "skills and titles only" in reply.text
    maya.do("candidate.add", name="Ida Frost", email="ida@example.org")
    assert "no CV, skills or title" in maya.ask("candidate.similar", candidate="CAN-5013").text


def test_a_period_is_when_they_applied_or_when_it_ended(company, maya):
    company.sql(
        """SET LOCAL session_replication_role = replica;
           UPDATE app.job_application SET applied_at = applied_at - interval '3 years' WHERE job_id = 1"""
    )
    maya.do("application.reject", candidate=TOM, reason="Too junior")
    assert "Priya Raman" not in found(maya, query="people who applied in the last 2 years")
    assert "Sara Khan" in found(maya, query="people who applied in the last 2 years")
    assert set(found(maya, query="people we turned down in the last 2 days")) == {"Tom Becker"}
    assert not found(maya, status="rejected", period="last year")
    assert maya.ask("candidate.search", period="whenever").asks_for == "period"
