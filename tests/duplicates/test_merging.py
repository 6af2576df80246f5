import re

import pytest

from tests.duplicates.records import (
    ALDER,
    BIRCH,
    THOMAS,
    TOM,
    WEI,
    arrive,
    assert_verifies,
    attempts,
    cv,
    merge,
    pairs,
    show,
    unmerge,
)

REFERENCES = """
    SELECT conrelid::regclass::text, attname::text FROM pg_constraint
    JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
    WHERE confrelid = ANY ('{app.candidate, app.job_application, app.candidate_document}'::regclass[])
    UNION
    SELECT c.oid::regclass::text, attname::text FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relkind IN ('r', 'p') AND attname ~ '(^|_)(candidate|application)_ids?$'
      AND c.oid <> 'staging.import_step'::regclass  -- a step follows any merge when it is carried out, and is then gone
    EXCEPT
    SELECT 'app.' || table_name, column_name FROM app.candidate_reference
"""
BACKEND = {"job": "JOB-1001"}


def both_apply(maya, stage=None):
    maya.do("application.create", candidate=THOMAS, **BACKEND)
    if stage:
        maya.do("application.move", candidate=THOMAS, stage=stage, **BACKEND)


def test_every_column_that_refers_to_a_candidate_is_in_the_registry(company):
    assert company.sql(REFERENCES) == [], "Add it to app.candidate_reference, and say how it is merged."
    company.sql("CREATE TABLE app.forgotten (person bigint REFERENCES app.candidate, candidate_id bigint)")
    assert sorted(company.sql(REFERENCES)) == [("app.forgotten", "candidate_id"), ("app.forgotten", "person")]


def test_a_merge_brings_everything_together_once(company, helen, maya):
    maya.do("candidate.note", candidate=THOMAS, text="Prefers mornings.")
    scores = company.sql("SELECT id, candidate_document_id, overall_score FROM app.ats_result ORDER BY id")
    assert "1 application, 1 e-mail, 1 file, 1 note" in merge(helen).text
    tom = show(maya, TOM)
    assert tom.emails == ["tom.becker@example.org", "thomas.becker@example.org"]
    assert (len(tom.phones), len(tom.employment), len(tom.education)) == (1, 2, 1)
    assert len(tom.skills) == len(set(tom.skills))
    assert [each.job.code for each in tom.applications] == ["JOB-1001", "JOB-1002"]
    assert [note.detail for note in tom.notes] == ["Prefers mornings."]
    assert maya.do("score.explain", candidate=TOM, job="JOB-1002").data.inputs.cv == "Tom Becker CV.docx"
    assert company.sql("SELECT id, candidate_document_id, overall_score FROM app.ats_result ORDER BY id")[:-1] == scores
    assert pairs(maya) == {}
    assert_verifies(company)


def test_the_merged_record_leads_to_the_survivor_and_shows_nowhere(company, helen, maya):
    old_id = show(maya, THOMAS).candidate.id
    merge(helen)
    assert show(maya, THOMAS).candidate.code == show(maya, str(old_id)).candidate.code == TOM
    for intent, arguments in [
        *(("candidate.search", {"query": query}) for query in ("Becker", "Thomas Becker", "+44 7700 900102", "SQL")),
        ("candidate.search", {"query": "thomas.becker@example.org"}),
        ("application.list", {"limit": 200}),
        ("intake.list", {"show": "all", "limit": 200}),
    ]:
        assert THOMAS not in maya.do(intent, **arguments).model_dump_json(), (intent, arguments)
    assert arrive(maya, cv("Thomas Becker", "thomas.becker@example.org")) == TOM
    assert arrive(maya, cv("Thomas Becker", "+44 7700 900102", skills="Go")) == TOM


def test_the_timeline_and_the_audit_trail_follow_both_records(helen, maya):
    maya.do("candidate.note", candidate=THOMAS, text="Prefers mornings.")
    merge(helen)
    timeline = maya.do("candidate.timeline", candidate=TOM, limit=50).text
    assert all(part in timeline for part in ("CAN-5011 into CAN-5002", "Helen Park", "Thomas Becker CV", "mornings"))
    for code in (TOM, THOMAS):
        events = helen.do("audit.search", candidate=code, limit=50).data.events
        assert {"candidate.note", "duplicate.merge", "application.move"} <= {event.action for event in events}


def test_details_are_the_kept_records_unless_empty_or_chosen(company, helen, maya):
    ida = arrive(maya, cv("Ida Frost", "a@example.org", posts=[(*BIRCH[:3], "Present")]), "JOB-1001")
    lund = arrive(maya, cv("Ida Lund", "b@example.org", posts=[ALDER, BIRCH], skills="Python, PostgreSQL"))
    maya.do("candidate.update", candidate=lund, location="Oslo")
    before = show(maya, ida)
    merge(helen, ida, lund)
    after = show(maya, ida)
    assert (after.candidate.name, after.title, after.location) == ("Ida Frost", "Data Analyst", "Oslo")
    assert after.applications[0].score == before.applications[0].score
    unmerge(helen, lund)

    merge(helen, ida, lund, name_from=lund, cv_from=lund, employer_from=ida)
    after = show(maya, ida)
    assert (after.candidate.name, after.title, after.employer) == ("Ida Lund", "Backend Engineer", "Birch Analytics")
    assert [post.employer for post in after.employment if not post.end] == ["Alder Systems"]
    assert after.applications[0].score > before.applications[0].score
    assert company.value("SELECT corrected_fields FROM app.candidate WHERE reference_code = %s", ida) == ["location"]


@pytest.mark.parametrize(
    ("arguments", "asks_for"),
    [
        ({"duplicate": THOMAS}, "reason"),
        ({"duplicate": TOM, "reason": "x"}, "duplicate"),
        ({"candidate": WEI, "reason": "x"}, "duplicate"),
        ({"name_from": WEI, "reason": "x"}, "name_from"),
    ],
)
def test_what_is_missing_or_wrong_is_asked_for(helen, arguments, asks_for):
    assert helen.ask("duplicate.merge", **{"candidate": TOM} | arguments).asks_for == asks_for


def test_the_preview_says_who_will_see_more_and_that_the_pair_was_dismissed(company, helen):
    helen.do("user.grant", user="rita@example.com", name="Rita Voss", role="recruiter", job="JOB-1002")
    helen.do("duplicate.dismiss", candidate=TOM)
    preview = helen.ask("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="One person")
    assert [(each.colleague, each.will_see.code) for each in preview.data.new_readers] == [("Rita Voss", TOM)]
    assert re.search("marked as different people.*Rita Voss", preview.text, re.S)
    helen.confirm(preview)
    assert [each.job.code for each in show(company.staff("rita"), THOMAS).applications] == ["JOB-1002"]


def test_a_preview_that_no_longer_tells_the_whole_story_is_shown_again(helen, maya):
    preview = helen.ask("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="One person")
    both_apply(maya)
    again = helen.confirm(preview)
    assert (again.outcome, len(again.data.collisions)) == ("needs_confirmation", 1)
    helen.confirm(again)
    preview = helen.ask("duplicate.unmerge", candidate=THOMAS, reason="Two people")
    maya.do("candidate.note", candidate=TOM, text="Written after the preview.", **BACKEND)
    again = helen.confirm(preview)
    assert (again.outcome, "Written after the preview." in again.text) == ("needs_confirmation", True)


@pytest.mark.parametrize(
    ("stage", "choice", "kept"), [(None, None, "Screening"), ("Offer", None, "Offer"), ("Offer", TOM, "Screening")]
)
def test_both_applied_to_the_same_job_then_merge_and_undo(company, helen, maya, stage, choice, kept):
    both_apply(maya, stage)
    assert "ends as merged" in merge(helen, application_from=choice).text
    assert attempts(company, TOM) == ["merged", kept]
    assert maya.do("application.list", **BACKEND).data.total == 3
    assert maya.do("score.explain", candidate=TOM, **BACKEND).data.application.stage == kept
    assert_verifies(company)
    unmerge(helen)
    assert (attempts(company, TOM), attempts(company, THOMAS)) == (["Screening"], [stage or "Applied"])
    assert maya.do("score.explain", candidate=THOMAS, **BACKEND).data.inputs.cv == "Thomas Becker CV.docx"
    assert_verifies(company)


@pytest.mark.parametrize(("rejected", "active"), [(TOM, "Applied"), (THOMAS, "Screening")])
def test_a_rejection_and_an_active_attempt_both_survive(company, helen, maya, rejected, active):
    both_apply(maya)
    maya.do("application.reject", candidate=rejected, reason="No Kafka", **BACKEND)
    assert "(rejected)" in merge(helen).text
    assert attempts(company, TOM) == ["rejected", active]
    maya.do("application.move", candidate=TOM, stage="Interview", **BACKEND)
    assert attempts(company, TOM) == ["rejected", "Interview"]


def test_an_application_that_was_open_when_the_person_was_hired_gives_way(company, helen, maya):
    both_apply(maya, "Hired")
    merge(helen)
    assert attempts(company, TOM) == ["merged", "hired"]
