import pytest

from services.document_parsing.reader import read_cv
from tests.company import cv_text


def found(staff, query, **more):
    return {hit.candidate.code for hit in staff.do("candidate.search", query=query, **more).data.hits}


def test_an_alias_finds_its_skill(maya):
    maya.upload(
        cv_text("Ola Berg", "ola@example.org", "Wrote services in Go."),
        cv_text("Ida Frost", "ida@example.org", "Happy to go the extra mile."),
    )
    for alias, label in {
        "Postgres": "PostgreSQL",
        "k8s": "Kubernetes",
        "kafka -k8s": "kafka -kubernetes",
        "amazon web services python": "aws python",
        "golang berg OR golang frost": "ola berg",
    }.items():
        assert found(maya, alias) == found(maya, label) != set()
    assert "Kubernetes" in maya.do("candidate.search", query="k8s").data.hits[0].snippet


def test_a_code_finds_its_person_within_scope(maya):
    assert found(maya, "CAN-5002") == found(maya, "can 5002", job="JOB-1001") == {"CAN-5002"}
    assert found(maya, "CAN-5002", job="JOB-1006") == found(maya, "CAN-999999") == set()


@pytest.mark.parametrize("name", ["王小明", "Sukarno"])
@pytest.mark.parametrize("contact", ["wxm@example.net\nLondon", "London\nwxm@example.net", "wxm@example.net\nBandung"])
def test_a_town_is_not_part_of_a_one_word_name(name, contact):
    assert read_cv(cv_text(name, contact).encode()).profile.name == name


@pytest.mark.parametrize("name", ["José Muñoz", "Søren Åberg", "François Lefèvre", "João Gonçalves"])
def test_a_short_windows_text_keeps_its_accents(name):
    assert read_cv(cv_text(name).encode("cp1252")).profile.name == name
