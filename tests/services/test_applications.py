import pytest

from tests.company import cv_text

TOM = {"candidate": "CAN-5002"}


def test_undoing_a_move_keeps_the_days_in_stage_and_both_are_in_the_history(maya):
    before = maya.do("candidate.show", **TOM).data.applications
    assert maya.do("application.move", **TOM, stage="next").data.changes[0].application.stage == "Assessment"
    maya.do("action.undo")
    assert maya.do("candidate.show", **TOM).data.applications == before
    assert [entry.what for entry in maya.do("candidate.timeline", **TOM).data.entries[:2]] == [
        "Screening",
        "Assessment",
    ]


def test_undo_goes_back_step_by_step_but_never_over_someone_elses_change(company, maya):
    for stage in ("Interview", "Offer"):
        maya.do("application.move", **TOM, stage=stage)
    maya.do("action.undo")
    maya.do("action.undo")
    assert company.standing("CAN-5002") == "Screening"
    maya.do("application.move", **TOM, stage="Interview")
    company.staff("jonas").do("application.move", **TOM, stage="Offer")
    assert (maya.ask("action.undo").outcome, company.standing("CAN-5002")) == ("refused", "Offer")


def test_undo_does_not_reach_past_a_change_that_cannot_be_undone(company, maya):
    maya.do("application.move", **TOM, stage="Interview")
    maya.do("candidate.add", name="Ida Frost", email="ida@example.org")
    assert "cannot be undone" in maya.ask("action.undo").text
    assert company.standing("CAN-5002") == "Interview"


def test_whatever_ends_an_application_is_previewed(company, maya):
    assert maya.ask("application.move", **TOM, stage="Hired").outcome == "needs_confirmation"
    assert maya.ask("application.move", candidate="CAN-5012", stage="next").outcome == "needs_confirmation"
    maya.do("application.create", candidate="CAN-5012", job="JOB-1001")
    assert maya.ask("action.undo").outcome == "needs_confirmation"
    assert company.value("SELECT count(*) FROM app.job_application WHERE state = 'terminal'") == 0
    maya.do("application.move", **TOM, stage="Hired")
    assert company.standing("CAN-5002") == "hired"
    assert maya.ask("application.reinstate", **TOM).outcome == "refused"


@pytest.mark.parametrize("reason", [None, "low score", "Score under 40", "his ATS score is too low"])
def test_a_rejection_needs_a_reason_that_is_not_just_the_score(maya, reason):
    reply = maya.ask("application.reject", **TOM, reason=reason)
    assert (reply.outcome, reply.asks_for) == ("needs_input", "reason")


@pytest.mark.parametrize("ending", ["application.reject", "application.withdraw"])
def test_an_ended_application_can_be_reinstated_to_its_stage(company, maya, ending):
    maya.do(ending, **TOM, reason="No credit scoring experience")
    assert "already" in maya.ask("application.move", **TOM, stage="Offer").text
    maya.do("application.reinstate", **TOM)
    assert company.standing("CAN-5002") == "Screening"


def test_two_applications_are_asked_about(maya):
    maya.do("application.create", **TOM, job="JOB-1002")
    question = maya.ask("application.move", **TOM, stage="Offer")
    assert (question.outcome, question.asks_for) == ("needs_input", "job")
    answer = question.blocks[1].options[1]
    assert maya.do(answer.intent, **answer.arguments).data.changes[0].application.job.code == "JOB-1002"


def test_the_reapplication_rule_and_its_audited_override(maya, helen):
    again = TOM | {"job": "JOB-1001"}
    assert "already applied" in maya.ask("application.create", **again).text
    maya.do("application.reject", **TOM, reason="Too junior")
    assert maya.ask("application.create", **again).asks_for == "override_reason"
    assert maya.do("application.create", **again, override_reason="Since promoted").data.application.attempt_no == 2
    event = helen.do("audit.search", **TOM).data.events[0]
    assert (event.user_name, event.detail) == ("Maya Okafor", "Cooling-off period overridden: Since promoted")


@pytest.mark.parametrize(
    ("ending", "reason", "days"),
    [
        ("application.reject", "Too junior", 90),
        ("application.reject", "role filled", 30),
        ("application.withdraw", None, 0),
    ],
)
def test_the_cooling_off_period_depends_on_how_it_ended(company, maya, ending, reason, days):
    maya.do(ending, **TOM, reason=reason)
    assert company.value("SELECT reapply_from - terminal_at FROM app.job_application WHERE id = 2").days == days
    company.sql(
        "UPDATE app.job_application SET reapply_from = reapply_from - make_interval(days => %s) WHERE id = 2", days
    )
    assert maya.ask("application.create", **TOM, job="JOB-1001").outcome == "done"


def test_an_ending_cannot_be_undone_once_they_have_applied_again(company, maya):
    maya.do("application.withdraw", **TOM)
    company.staff("jonas").do("application.create", **TOM, job="JOB-1001")
    assert "again since" in maya.ask("action.undo").text


def test_a_ranking_says_what_sets_each_applicant_apart(maya):
    assert "Meets 5 of 6. Thin on Kafka." in maya.do("application.list", job="JOB-1001").text
    assert "Missing must-have: User research." in maya.do("application.list", job="JOB-1003").text


def test_a_cv_sent_again_during_cooling_off_waits_for_a_person(maya):
    [first] = maya.upload(cv_text(), job="JOB-1001")
    maya.do("application.reject", candidate=first.candidate.code, reason="Too junior")
    [second] = maya.upload(cv_text(did="Led a Kafka team."), job="JOB-1001")
    assert (second.state, "can apply again from" in second.problem) == ("needs_review", True)
    [resolved] = maya.do("intake.resolve", item=second.code, override_reason="New evidence").data.items
    assert (resolved.candidate, resolved.application.attempt_no) == (first.candidate, 2)


def test_a_preview_of_a_record_that_has_changed_is_shown_afresh(company, maya):
    preview = maya.ask("application.reject", **TOM, reason="Too junior")
    company.staff("jonas").do("application.move", **TOM, stage="Offer")
    again = maya.confirm(preview)
    assert (again.outcome, "Stage reached: Offer" in again.text) == ("needs_confirmation", True)
    assert company.standing("CAN-5002") == "Offer"


def test_a_bulk_decision_runs_on_the_list_that_was_shown(company, maya):
    def apply(*names):
        cvs = (cv_text(f"{name} Marsh", f"{name}@example.org", "Answered the phone.") for name in names)
        return [item.candidate.code for item in maya.upload(*cvs, job="JOB-1002")]

    kept, advanced, opened, unopened = apply("Abel", "Bea", "Cato", "Dara")
    unscored = maya.do("candidate.add", name="Ida Frost", email="ida@example.org", job="JOB-1002").data.candidate.code
    maya.do("candidate.cv", candidate=opened)
    preview = maya.ask(
        "application.reject", job="JOB-1002", matching={"score_below": 40}, excluding=[kept], reason="No SQL"
    )
    assert [change.application.candidate.code for change in preview.data.changes] == [advanced, opened, unopened]
    assert (preview.data.unscored, preview.data.unopened) == (1, 2)

    company.staff("jonas").do("application.move", candidate=advanced, stage="Interview")
    [latecomer] = apply("Eli")
    done = maya.confirm(preview)
    assert [skipped.candidate.code for skipped in done.data.skipped] == [advanced]
    assert [company.standing(code) for code in (kept, advanced, opened, unopened, unscored, latecomer)] == [
        *("Applied", "Interview", "rejected", "rejected", "Applied", "Applied")
    ]


def test_the_worst_few_never_include_someone_without_a_score(maya):
    maya.do("candidate.add", name="Ida Frost", email="ida@example.org", job="JOB-1001")
    preview = maya.ask(
        "application.reject", job="JOB-1001", matching={"order": "worst", "first": 9}, reason="Role filled"
    )
    assert [change.application.candidate.code for change in preview.data.changes] == [
        "CAN-5002",
        "CAN-5004",
        "CAN-5001",
    ]


def test_lists_rank_filter_and_page(company, maya):
    def listed(**filters):
        return [each.candidate.code[4:] for each in maya.do("application.list", **filters).data.applications]

    company.sql("UPDATE app.job_application SET stage_entered_at = now() - interval '9 days' WHERE id = 4")
    maya.do("application.withdraw", candidate="CAN-5007")
    assert listed(job="JOB-1001") == ["5001", "5004", "5002"]
    assert listed(job="job-1001", stage="screening", order="worst") == ["5002", "5004"]
    assert listed(waiting_days=7) == ["5004"]
    assert listed(status="withdrawn") == ["5007"]
    more = maya.do("application.list", job="JOB-1001", limit=2).blocks[-1].options[0]
    assert listed(**more.arguments) == ["5002"]
    [pipeline] = maya.do("pipeline.show", job="JOB-1003").data.pipelines
    assert (sum(pipeline.stages.values()), pipeline.stages["Assessment"], pipeline.withdrawn) == (1, 1, 1)


def test_a_day_is_the_viewers_day(company):
    company.sql("UPDATE app.job_application SET applied_at = '2026-03-10 02:30Z' WHERE job_id = 4")
    since = {"job": "JOB-1004", "applied_since": "2026-03-10"}
    assert [company.staff(who).do("application.list", **since).data.total for who in ("maya", "lucia")] == [2, 0]


def test_a_merged_application_counts_nowhere_and_stays_merged(company, maya):
    def merge(status, into):
        company.sql(f"""SET app.actor_kind = 'user'; SET app.actor_user_id = 1;
            UPDATE app.job_application SET status_key = '{status}', superseded_by_application_id = {into}
            WHERE id = 11""")

    def story():
        entries = maya.do("candidate.timeline", candidate="CAN-5011").data.entries
        return [entry.what for entry in entries if entry.kind in ("status", "stage")]

    merge("merged", 5)
    merge("active", "NULL")
    assert story() == ["applied"]
    merge("merged", 5)
    company.sql("UPDATE app.job_application SET candidate_id = 5, attempt_no = 2 WHERE id = 11")
    sara = {"candidate": "CAN-5005"}
    assert [maya.do("application.list", job="JOB-1002", status=status).data.total for status in ("any", "merged")] == [
        1,
        1,
    ]
    [pipeline] = maya.do("pipeline.show", job="JOB-1002").data.pipelines
    assert sum(pipeline.stages.values()) + pipeline.rejected + pipeline.withdrawn == 1
    assert maya.do("assignment.workload").data.loads[0].received == 6
    assert len(maya.do("candidate.show", **sara).data.applications) == 1
    assert maya.do("candidate.timeline", **sara).text.count("Applied") == 1
    maya.do("application.withdraw", **sara)
    maya.do("application.reinstate", **sara)
    assert company.sql("SELECT status_key FROM app.job_application WHERE id IN (5, 11) ORDER BY id") == [
        *(("active",), ("merged",))
    ]
    maya.do("application.reject", **sara, reason="Too junior")
    assert maya.ask("application.create", **sara, job="JOB-1002").asks_for == "override_reason"


def test_a_list_of_names_takes_codes_and_ids_and_says_what_is_wrong(maya):
    wei = str(maya.do("candidate.show", candidate="CAN-5004").data.candidate.id)
    moved = maya.ask("application.move", candidates=[wei, "can-5002", "CAN-5004"], stage="Offer").data.changes
    assert [change.application.candidate.code for change in moved] == ["CAN-5004", "CAN-5002"]
    assert "CAN-9999" in maya.ask("application.move", candidates=[wei, "CAN-9999"], stage="Offer").text
    assert "has not applied" in maya.ask("application.move", candidates=[wei], job="JOB-1002", stage="Offer").text


def test_a_list_says_once_which_version_it_was_scored_against_unless_they_differ(company, maya):
    assert maya.do("application.list", job="JOB-1001").text.count("Scored against version 1 of the job on") == 1
    maya.do("application.withdraw", **TOM)
    maya.do("job.edit", job="JOB-1001", add_requirements=["Go"])
    maya.do("job.submit", job="JOB-1001", reason="Go too")
    company.staff("grace").do("job.approve", job="JOB-1001")
    company.work()
    text = maya.do("application.list", job="JOB-1001", status="any").text
    assert [text.count(f"Scored against version {number}") for number in (1, 2)] == [1, 2]
