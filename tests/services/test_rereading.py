"""A newer reading of a file refreshes a candidate, and leaves alone whatever staff have set."""

from dataclasses import replace

import pytest

from services.candidate.dto import NewCv
from services.candidate.service import reread_cv
from services.document_parsing.reader import read_cv
from tests.company import cv_text

BETTER = """Dana Reyes Ortiz
dana@better.example | +44 20 7946 0999 | Porto, Portugal

Experience
Staff Engineer, Birch Labs
Jan 2016 - Dec 2020
- Built services in Rust.

Languages
Spanish (native), Welsh
"""
AS_READ = {
    "name": "Dana Reyes Ortiz",
    "email": ["dana.reyes@example.org", "dana@better.example"],
    "phone": ["+44 20 7946 0111", "+44 20 7946 0999"],
    "location": "Porto, Portugal",
    "title": "Staff Engineer",
    "employer": "Birch Labs",
}
TYPED = {
    "name": "Dana R.",
    "email": "typed@example.org",
    "phone": "+44 161 496 0000",
    "location": "Hull",
    "title": "Fixer",
    "employer": "Elm",
}
_COPY_ATTEMPT = """
    WITH attempt AS (INSERT INTO app.intake_parse_attempt (raw_intake_id, ai_run_id, status)
                     SELECT raw_intake_id, ai_run_id, status FROM app.intake_parse_attempt WHERE id = %s RETURNING id)
    INSERT INTO app.intake_parse_content (parse_attempt_id, text, profile, issues)
    SELECT id, %s, %s::jsonb, '{}' FROM attempt RETURNING parse_attempt_id"""


@pytest.fixture
def dana(maya):
    [item] = maya.upload(cv_text(contact="dana.reyes@example.org | +44 20 7946 0111 | Leeds, UK"), job="JOB-1001")
    return item.candidate


def reread(maya, person, text):
    """Their first file."""
    theirs = """SELECT stored_file_id, filename, source_raw_intake_id, parse_attempt_id FROM app.candidate_document
                WHERE candidate_id = %s ORDER BY id LIMIT 1"""
    reading = read_cv(text.encode())
    old = NewCv(*maya.company.sql(theirs, person.pk)[0], reading.profile)
    attempt = maya.company.value(_COPY_ATTEMPT, old.parse_attempt_id, reading.text, reading.profile.model_dump_json())
    with maya.caller.transaction("intake.read") as ctx:
        reread_cv(ctx, person.pk, replace(old, parse_attempt_id=attempt))
    return attempt


def details(maya, person):
    shown = maya.do("candidate.show", candidate=person.code).data
    others = {name: getattr(shown, name) for name in ("location", "title", "employer")}
    return {"name": shown.candidate.name, "email": shown.emails, "phone": shown.phones} | others


def test_a_newer_reading_refreshes_the_profile_and_the_score(company, maya, dana):
    attempt = reread(maya, dana, BETTER)
    company.work()
    shown = maya.do("candidate.show", candidate=dana.code)
    assert details(maya, dana) == AS_READ
    assert (shown.data.skills, shown.data.experience_months) == (["Rust"], 60)
    assert "Spanish (C2), Welsh" in shown.text
    assert company.value("SELECT parse_attempt_id FROM app.ats_result ORDER BY id DESC LIMIT 1") == attempt


@pytest.mark.parametrize("field", TYPED)
def test_a_correction_outlives_it(maya, dana, field):
    maya.do("candidate.update", candidate=dana.code, **{field: TYPED[field]})
    reread(maya, dana, BETTER)
    assert details(maya, dana) == AS_READ | {field: [TYPED[field]] if field in ("email", "phone") else TYPED[field]}
    assert maya.do("candidate.show", candidate=dana.code).data.corrected == [field]


@pytest.mark.parametrize("field", sorted(TYPED.keys() - {"name"}))
def test_a_cleared_detail_stays_empty(maya, dana, field):
    maya.do("candidate.update", candidate=dana.code, clear=[field])
    reread(maya, dana, BETTER)
    assert details(maya, dana) == AS_READ | {field: [] if field in ("email", "phone") else None}


def test_reading_an_older_file_again_does_not_displace_the_current_cv(maya, dana):
    maya.upload(cv_text(did="Wrote Haskell.").replace("2018", "2022"))
    reread(maya, dana, BETTER.replace(" Ortiz", ""))
    assert maya.do("candidate.show", candidate=dana.code).data.skills == ["Haskell"]


def test_an_uncertain_detail_is_named_until_someone_sets_it(maya):
    [item] = maya.upload(cv_text().replace("Backend Engineer, Alder Systems", "Zorbel, Quellan"))
    code = item.candidate.code
    assert "Uncertain, so check the CV: title, employer." in maya.do("candidate.show", candidate=code).text
    maya.do("candidate.update", candidate=code, title="Baker")
    shown = maya.do("candidate.show", candidate=code).text
    assert "Uncertain, so check the CV: employer." in shown
    assert "Typed in, so no CV changes it: title." in shown
