"""What happened between a merge and its undoing is never lost."""

import pytest

from tests.duplicates.records import (
    CEDAR,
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

BACKEND = {"job": "JOB-1001"}


def profile(staff, code):
    return show(staff, code).model_dump(exclude={"applications", "notes"})


def test_what_came_later_is_listed_first_and_stays(company, helen, maya):
    thomas = profile(maya, THOMAS)
    merge(helen)
    maya.do("candidate.note", candidate=THOMAS, job="JOB-1002", text="Can start in May.")
    maya.do("application.create", candidate=TOM, job="JOB-1003")
    arrive(maya, cv("Tom Becker", "tom.becker@example.org", posts=[(*CEDAR[:2], "Jan 2026", "Present")], skills="Go"))
    preview = helen.ask("duplicate.unmerge", candidate=TOM, reason="Two people")
    assert {(row.kind, row.description) for row in preview.data.staying} == {
        ("note", "Can start in May."),
        ("application", "Product Designer (JOB-1003)"),
        ("file", "cv.txt"),
    }
    assert "Can start in May." in preview.text
    helen.confirm(preview)
    tom = show(maya, TOM)
    assert (tom.employer, len(tom.employment), len(tom.notes), len(tom.applications)) == ("Cedar Freight", 1, 1, 2)
    assert_verifies(company)
    assert profile(maya, THOMAS) == thomas
    assert set(pairs(maya)) == {(TOM, THOMAS)}


def test_a_detail_that_was_corrected_since_keeps_its_correction(helen, maya):
    maya.do("candidate.update", candidate=THOMAS, title="Team Lead", location="Oslo")
    merge(helen, title_from=THOMAS, location_from=THOMAS)
    maya.do("candidate.update", candidate=TOM, title="Principal")
    assert [row.description for row in unmerge(helen).data.staying] == ["Principal"]
    assert (show(maya, TOM).title, show(maya, TOM).location) == ("Principal", "Reading, United Kingdom")
    arrive(maya, cv("Tom Becker", "tom.becker@example.org", posts=[(*CEDAR[:2], "Jan 2026", "Present")]))
    assert (show(maya, TOM).title, show(maya, THOMAS).title) == ("Principal", "Team Lead")


@pytest.mark.parametrize(
    ("change", "toms"),
    [
        ({"email": "new@example.org"}, ["new@example.org"]),
        ({"email": "thomas.becker@example.org", "clear": ["phone"]}, ["tom.becker@example.org"]),
        ({"clear": ["email"]}, []),
    ],
)
def test_each_record_can_still_be_reached_after_its_contacts_were_replaced(helen, maya, change, toms):
    merge(helen)
    maya.do("candidate.update", candidate=TOM, **change)
    unmerge(helen)
    assert (show(maya, TOM).emails, show(maya, THOMAS).emails) == (toms, ["thomas.becker@example.org"])


def test_an_address_that_someone_else_has_taken_comes_back_as_shared(helen, maya):
    merge(helen)
    maya.do("candidate.update", candidate=TOM, email="new@example.org")
    maya.do("candidate.update", candidate=WEI, email="thomas.becker@example.org")
    unmerge(helen)
    assert show(maya, WEI).emails == show(maya, THOMAS).emails == ["thomas.becker@example.org"]


def test_the_other_records_cv_leaves_no_trace(company, helen, maya):
    before = profile(maya, TOM)
    [item] = maya.upload(cv("Ida Frost", "Oslo, Norway", "ida@example.org", posts=[CEDAR], skills="Falconry"))
    merge(helen, TOM, item.candidate.code)
    maya.do("intake.resolve", item=item.code, make_current=True)
    assert show(maya, TOM).employer == "Cedar Freight"
    unmerge(helen, TOM)
    assert profile(maya, TOM) == before
    assert_verifies(company)


def test_a_score_made_from_the_other_records_cv_no_longer_quotes_it(helen, maya):
    merge(helen, cv_from=THOMAS)
    maya.do("application.reject", candidate=TOM, reason="No Kafka", **BACKEND)
    assert "reporting services" in maya.do("score.explain", candidate=TOM, **BACKEND).model_dump_json()
    unmerge(helen)
    explained = maya.do("score.explain", candidate=TOM, **BACKEND).model_dump_json()
    assert "reporting services" not in explained
    assert "Thomas" not in explained


def test_the_kept_application_keeps_its_progress_and_the_other_is_active_again(company, helen, maya):
    maya.do("application.create", candidate=THOMAS, **BACKEND)
    merge(helen)
    maya.do("application.move", candidate=TOM, stage="Interview", **BACKEND)
    maya.do("application.reject", candidate=TOM, reason="No Kafka", **BACKEND)
    assert "Active again" in unmerge(helen).text
    assert (attempts(company, TOM), attempts(company, THOMAS)) == (["rejected"], ["Applied"])


def test_an_attempt_made_since_the_merge_stays_the_live_one(company, helen, maya):
    maya.do("application.create", candidate=THOMAS, **BACKEND)
    merge(helen, application_from=THOMAS)
    maya.do("application.withdraw", candidate=TOM, **BACKEND)
    maya.do("application.create", candidate=TOM, **BACKEND)
    assert attempts(company, TOM) == ["merged", "withdrawn", "Applied"]
    unmerge(helen)
    assert (attempts(company, TOM), attempts(company, THOMAS)) == (["merged", "Applied"], ["withdrawn"])
    assert_verifies(company)


def test_merges_are_undone_last_first_and_the_refusal_names_the_one_in_the_way(helen):
    merge(helen)
    merge(helen, WEI, TOM)
    assert show(helen, THOMAS).candidate.code == WEI
    refused = helen.ask("duplicate.unmerge", candidate=THOMAS)
    assert (refused.status, "unmerge CAN-5002 first" in refused.text) == (409, True)
    unmerge(helen, WEI)
    assert show(helen, THOMAS).candidate.code == TOM
    unmerge(helen)
    assert "no merge to undo" in helen.ask("duplicate.unmerge", candidate=THOMAS).text


def test_a_purge_can_empty_the_log_and_block_the_undoing(company, helen):
    merge(helen, name_from=THOMAS)
    company.sql("""UPDATE app.candidate_merge_operation SET previous_value = NULL, new_value = NULL;
                   UPDATE app.candidate_merge SET reason = '', reversal_blocked_reason = 'retention_purge'""")
    assert "retention purge" in helen.ask("duplicate.unmerge", candidate=THOMAS, reason="Two people").text
    assert_verifies(company)


def test_an_application_comes_back_although_its_stage_is_gone_and_its_job_closed(company, helen, maya):
    maya.do("application.create", candidate=THOMAS, **BACKEND)
    merge(helen, application_from=THOMAS)
    helen.do("pipeline.configure", remove="Screening", move_to=["Assessment"], **BACKEND)
    maya.do("job.close", outcome="cancelled", **BACKEND)
    told = unmerge(helen).text
    assert "The job has closed" in told
    assert "Its stage has been removed from the job, so it resumes in Applied." in told
    assert attempts(company, TOM) == ["Applied"]
    maya.do("application.reject", candidate=TOM, reason="Role filled", **BACKEND)
    assert_verifies(company)


def test_the_timeline_of_one_person_does_not_name_the_other(helen, maya):
    merge(helen)
    unmerge(helen)
    for code, other in ((TOM, THOMAS), (THOMAS, TOM)):
        timeline = maya.do("candidate.timeline", candidate=code, limit=50).model_dump_json()
        assert "unmerged" in timeline
        assert [words for words in (other, "One person", "Two people") if words in timeline] == []
    assert "Two people" in helen.do("audit.search", candidate=TOM, limit=50).model_dump_json()


def test_both_previews_say_what_becomes_of_answers_and_pools(helen, maya, grace):
    drives, nights, pay = "Do you drive?", "Can you work nights?", "What salary do you expect?"
    maya.do("job.edit", add_questions=[drives, nights, pay], **BACKEND)
    maya.do("job.submit", **BACKEND)
    grace.do("job.approve", **BACKEND)
    maya.do("application.create", candidate=THOMAS, **BACKEND)
    maya.do("pool.add", candidate=THOMAS, pool="Silver")
    for code, figure in ((TOM, "58777"), (THOMAS, "70000")):
        maya.do("application.answer", candidate=code, question=drives, answer="yes", **BACKEND)
        maya.do("application.answer", candidate=code, question=pay, answer=figure, **BACKEND)
    maya.do("application.answer", candidate=TOM, question=nights, answer="no", **BACKEND)

    merged = merge(helen, application_from=THOMAS)
    assert merged.data.collisions[0].answers_passed_over == [pay, nights]
    assert pay in merged.text

    maya.do("application.answer", candidate=TOM, question=drives, answer="no", **BACKEND)
    maya.do("pool.remove", candidate=TOM, pool="Silver")
    preview = helen.ask("duplicate.unmerge", candidate=THOMAS, reason="Two people")
    assert [(row.kind, row.description) for row in preview.data.going_back] == [
        ("changed answer", f"{drives} (JOB-1001)"),
        ("removed pool membership", "Silver"),
    ]
    assert "Silver" in preview.text
    assert "Nothing has been added" not in preview.text


def test_a_disregarded_score_stays_aside_when_its_cv_comes_back(company, helen):
    helen.do("score.review", candidate=TOM, outcome="disregard", note="The dates were misread")
    merge(helen, cv_from=THOMAS)
    assert helen.do("score.explain", candidate=TOM, job="JOB-1001").data.review is None
    unmerge(helen)
    assert helen.do("score.explain", candidate=TOM, job="JOB-1001").data.review.outcome == "disregard"
