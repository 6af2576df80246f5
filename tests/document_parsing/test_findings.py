"""Every value has a confidence and a place, and a doubtful one stays out of the profile."""

import random
from itertools import pairwise

import pytest

from services.candidate.dto import DOUBTFUL, SURE
from services.document_parsing.reader import read_cv
from services.document_parsing.reader.fields.suggestions import Suggestions, with_suggestions
from tests.document_parsing.cvs import CV, jobs

FULL = CV.replace("Leeds, UK", "Leeds, UK | github.com/nrahman") + "LANGUAGES\nGerman (B2)"
ODDS = [
    *FULL.splitlines(),
    *(
        "",
        "2019 –",
        "Present",
        "Dear Sir,",
        "Regards",
        "Name:",
        "(",
        "•",
        "at",
        "Client: X\t2019-20",
        "王伟",
        "İ",
        "C1",
    ),
    *("REFERENCES", "Languages:", "Vorname: A", "Nachname: B", "20XX", "\t", "born 1.1.1990", "MBA", "Position\tRole"),
]


def values(profile):
    """As (field, entry, value)."""
    lists = {"email": profile.emails, "phone": profile.phones, "link": profile.links, "skill": profile.skills}
    found = {(field, None, value) for field, listed in lists.items() for value in listed}
    found |= {("name", None, profile.name), ("location", None, profile.location)}
    found |= {("language", None, each.name) for each in profile.languages}
    for entries, fields in ((profile.employment, ("title", "employer")), (profile.education, ("school", "degree"))):
        found |= {(field, index, getattr(each, field)) for index, each in enumerate(entries) for field in fields}
    return {each for each in found if each[2]}


def test_each_value_of_a_plain_cv_is_sure_and_found_where_it_stands():
    reading = read_cv(FULL.encode())
    quoted = {each.value: reading.text[slice(*each.span)] for each in reading.findings}
    differing = {value: quote for value, quote in quoted.items() if value != quote}
    assert differing == {"https://github.com/nrahman": "github.com/nrahman", "German": "German (B2)"}
    assert quoted.keys() >= {"Nadia Rahman", "Mar 2021 – Present", "Juniper & Finch", "University of Leeds", "Docker"}
    assert min(each.confidence for each in reading.findings) >= SURE


def test_a_doubtful_value_is_left_empty_and_named_without_quoting_it():
    reading = read_cv(b"Ann Lee\nann@example.test\nEXPERIENCE\nZorbel\tQuellan\t2019 - 2021")
    assert jobs(reading) == []
    assert reading.issues == ["Left empty because it was unclear: a job title, an employer. Check the file."]
    assert {each.value for each in reading.findings if each.confidence < DOUBTFUL} == {"Zorbel", "Quellan"}


@pytest.mark.parametrize("seed", range(8))
def test_whatever_the_text_the_findings_and_the_profile_agree(seed):
    rng = random.Random(seed)
    for _ in range(40):
        first = read_cv("\n".join(rng.choices(ODDS, k=rng.randint(1, 30))).encode())
        pieces = [piece for line in ODDS for piece in line.replace("\t", ", ").split(", ")]
        suggested = {
            "jobs": [
                dict(zip(("title", "employer", "dates"), rng.choices(pieces, k=3), strict=True)) for _ in range(5)
            ],
            "education": [{"school": rng.choice(pieces)}],
        }
        for reading in (first, with_suggestions(first, Suggestions.model_validate(suggested))):
            profile = reading.profile
            kept = {(f.field, f.entry, f.value) for f in reading.findings if f.confidence >= DOUBTFUL}
            assert {each for each in kept if each[0] != "dates"} == values(profile)
            placed = [each.span for each in (*reading.findings, *profile.employment, *profile.education) if each.span]
            assert all(0 <= start < end <= len(reading.text) for start, end in [*placed, *profile.personal_spans])
            assert all(left[1] < right[0] for left, right in pairwise(profile.personal_spans))
            assert all(job.start <= job.end for job in profile.employment if job.end)
