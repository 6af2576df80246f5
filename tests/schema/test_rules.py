"""The rules that the schema enforces by itself, each attempted in plain SQL as the application role."""

from contextlib import contextmanager

import psycopg
import pytest

from db.engine import application_conninfo

MAYA = "(SELECT id FROM app.app_user WHERE email = 'maya@example.com')"
JONAS = MAYA.replace("maya", "jonas")
AS_MAYA = f"SELECT set_config('app.actor_user_id', {MAYA}::text, true)"
REJECT = "UPDATE app.job_application SET status_key = 'rejected', rejection_reason_id = 1 WHERE id = 1"
WITHDRAW = "UPDATE app.job_application SET status_key = 'withdrawn' WHERE id = 1"
HIRE = "UPDATE app.job_application SET status_key = 'hired', stage_id = 6 WHERE id = 1"
APPLY = "INSERT INTO app.job_application (candidate_id, job_id, raw_intake_id, stage_id) VALUES (1, 1, 1, 1)"
OVERRIDE = f"""INSERT INTO app.job_application
              (candidate_id, job_id, raw_intake_id, stage_id, cooling_off_override_by_user_id, override_reason)
              VALUES (1, 2, 1, 1, {MAYA}, 'x')"""
VERSION = """INSERT INTO app.job_version (job_id, version_no, title, vacancies, content_hash, change_reason)
             VALUES (1, 2, 'x', 1, 'x', 'x')"""
REQUIREMENT = """INSERT INTO app.job_requirement
                 (job_version_id, kind, term, is_mandatory, importance, display_order, weight)
                 SELECT max(id), 'skill', 'x', true, 1, {0}, {1} FROM app.job_version"""
PERSON = (
    "INSERT INTO app.candidate (full_name_original, display_name, created_from_raw_intake_id) VALUES ('x', 'x', {})"
)
EMAIL = """INSERT INTO app.candidate_email (candidate_id, address_original, address_normalised, is_identifying)
           VALUES (2, 'x', '{}', true)"""
DRAFT = """INSERT INTO app.job_draft (job_id, title, vacancies, content_hash, salary_min_amount, salary_currency_code)
           VALUES (1, 'x', 1, 'x', {})"""
PREVIEW = """INSERT INTO app.confirmation (user_id, intent, arguments, row_versions, shown, subjects, expires_at)
             VALUES ({}, 'x', '{{}}', '{{}}', '{{}}', '{{}}', now() + interval '{}');"""
SETTLE = "UPDATE app.confirmation SET state = '{}' WHERE intent = 'x';"
RUN = """INSERT INTO ai.run (capability_key, model_version_id, subjects, status, summary, latency_ms)
         VALUES ('intent_classification', 1, '{}', 'succeeded', 'x', 1)"""
NO_CONTACT = "UPDATE app.candidate_{} SET deleted_at = now() WHERE candidate_id = 1;"
SUPERSEDE = "UPDATE app.ats_result SET is_current = false, superseded_by_id = 2 WHERE id = 1;"

# The trigger or constraint, who attempts it, the statements, and what the refusal says.
FORBIDDEN = [
    *(
        ("job_application.ended_by_a_person", actor, ending, "Only a person can end an application")
        for actor in ("ai_agent", "system", "integration", "human", None)
        for ending in (REJECT, WITHDRAW, HIRE)
    ),
    ("job_application.ended_by_a_person", "user", f"SET LOCAL app.actor_user_id = ''; {REJECT}", "Only a person"),
    (
        "job_application.reinstated_by_a_person",
        "user",
        f"{WITHDRAW}; SET LOCAL app.actor_kind = 'system'; UPDATE app.job_application SET status_key = 'active'",
        "Only a person can reinstate",
    ),
    ("job_application.overridden_by_a_person", "ai_agent", OVERRIDE, "Only a person can override"),
    ("job_application.follow_status", "system", "UPDATE app.job_application SET stage_id = 6", "The last stage"),
    ("job_application.reapplication", "user", f"{REJECT}; {APPLY}", "cannot apply to this job again until"),
    ("one live application", "user", APPLY, "uq_application_live"),
    ("a rejection has a reason", "user", REJECT.replace(", rejection_reason_id = 1", ""), "check constraint"),
    ("job_version.by_a_person", "ai_agent", VERSION, "Only a person can approve a job"),
    ("job_version.weights_sum_to_one", "user", VERSION, "JOB-1001 version 2 sum to 0"),
    (
        "job_requirement.weights_sum_to_one",
        "user",
        f"{VERSION}; {REQUIREMENT.format(0, 1)}; SET CONSTRAINTS ALL IMMEDIATE; {REQUIREMENT.format(1, 0.25)}",
        "JOB-1001 version 2 sum to 1.25",
    ),
    ("job_requirement.with_its_parent", "user", REQUIREMENT.format(99, 0), "nothing can be added"),
    ("skill.with_its_parent", "user", "INSERT INTO ref.skill VALUES (DEFAULT, 1, 'x', '{}')", "nothing can be added"),
    (
        "ats_result_criterion.with_its_parent",
        "user",
        "INSERT INTO app.ats_result_criterion VALUES (1, 30, 'missing', NULL, 0, 0, 0)",
        "nothing can be added",
    ),
    (
        "intake_parse_content.with_its_parent",
        "user",
        """INSERT INTO app.intake_parse_attempt (raw_intake_id, ai_run_id, status, created_at)
           VALUES (1, 1, 'failed', now() - interval '1 day');
           INSERT INTO app.intake_parse_content SELECT max(id), 'x', '{}', '{}' FROM app.intake_parse_attempt""",
        "nothing can be added",
    ),
    ("intake_parse_content.immutable", "owner", "UPDATE app.intake_parse_content SET text = 'x'", "is immutable"),
    ("a version is fixed", "user", "UPDATE app.job_version SET title = 'x'", "permission denied"),
    ("a score is fixed", "user", "UPDATE app.ats_result SET overall_score = 100", "permission denied"),
    ("a score is not simply retired", "user", "UPDATE app.ats_result SET is_current = false", "check constraint"),
    (
        "ats_result.stays_superseded",
        "user",
        f"{SUPERSEDE} UPDATE app.ats_result SET is_current = true, superseded_by_id = NULL WHERE id = 1",
        "is immutable",
    ),
    ("job_draft.minor_units", "user", DRAFT.format("500000.5, 'JPY'"), "JPY amounts have 0 decimal places"),
    (
        "job_version.minor_units",
        "user",
        VERSION.replace("reason)", "reason, salary_max_amount, salary_currency_code)").replace(
            "'x')", "'x', 0.5, 'JPY')"
        ),
        "JPY amounts",
    ),
    ("money has a currency", "user", DRAFT.format("5, NULL"), "check constraint"),
    ("intake comes first", "user", PERSON.format("NULL"), "not-null constraint"),
    ("candidate.contactable", "user", PERSON.format(1), "needs an e-mail address or a phone number"),
    *(
        (
            f"candidate_{last}.contactable",
            "user",
            f"{NO_CONTACT.format(first)} SET CONSTRAINTS ALL IMMEDIATE; {NO_CONTACT.format(last)}",
            "needs an e-mail address or a phone number",
        )
        for first, last in (("email", "phone"), ("phone", "email"))
    ),
    ("an address is well formed", "user", EMAIL.format("not an address"), "check constraint"),
    ("one address, one person", "user", EMAIL.format("priya.raman@example.org"), "uq_candidate_email"),
    ("raw_intake.by_a_person", "system", "UPDATE app.raw_intake SET state = 'rejected_unusable'", "Only a person"),
    (
        "no silent creation",
        "system",
        """INSERT INTO app.intake_resolution (raw_intake_id, resolution_kind, decision_mode, candidate_id)
           VALUES (1, 'create_candidate', 'automatic', 1)""",
        "check constraint",
    ),
    (
        "one primary recruiter",
        "user",
        f"INSERT INTO app.job_assignment (job_id, user_id, role_key) VALUES (1, {JONAS}, 'primary_recruiter')",
        "exclusion constraint",
    ),
    ("run.for_a_user", "system", RUN, "runs only for a user"),
    ("confirmation.settlement", "ai_agent", PREVIEW.format(MAYA, "1h") + SETTLE.format("confirmed"), "Only the person"),
    ("confirmation.settlement", "user", PREVIEW.format(JONAS, "1h") + SETTLE.format("confirmed"), "Only the person"),
    ("confirmation.settlement", "user", PREVIEW.format(MAYA, "-1s") + SETTLE.format("confirmed"), "has expired"),
    (
        "confirmation.settlement",
        "user",
        PREVIEW.format(MAYA, "1h") + SETTLE.format("cancelled") + SETTLE.format("confirmed"),
        "only once",
    ),
]
# These forbid nothing; the tests below and in test_audit.py show what they write.
WRITERS = ("audit.record_change", "app.write_history", "app.put_version_in_force", "app.follow_primary_recruiter")
SEARCH_WRITERS = ("app.mark_search_stale", "app.refresh_search")


@pytest.fixture(scope="module")
def sample(new_company):
    with new_company() as company:
        yield company


@contextmanager
def acting(company, actor):
    """As Maya, or something acting for her. Rolled back afterwards."""
    conninfo = company.url if actor == "owner" else application_conninfo(company.url)
    with psycopg.connect(conninfo, autocommit=True) as connection, connection.transaction(force_rollback=True):
        if actor not in (None, "owner"):
            connection.execute(f"SET LOCAL app.actor_kind = '{actor}'; {AS_MAYA}")
        yield connection


@pytest.mark.parametrize(
    ("actor", "statements", "message"), [case[1:] for case in FORBIDDEN], ids=[case[0] for case in FORBIDDEN]
)
def test_a_forbidden_write_is_refused(sample, actor, statements, message):
    with acting(sample, actor) as connection, pytest.raises(psycopg.Error, match=message):
        connection.execute(f"{statements}; SET CONSTRAINTS ALL IMMEDIATE")


def test_every_trigger_that_forbids_something_is_attempted(sample):
    triggers = sample.sql(
        """SELECT relname || '.' || tgname FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
           WHERE NOT tgisinternal AND relnamespace <> 'public'::regnamespace AND tgname <> 'immutable'
             AND tgfoid::regproc::text <> ALL (%s)""",
        [*WRITERS, *SEARCH_WRITERS],
    )
    assert {name for (name,) in triggers} - {case[0] for case in FORBIDDEN} == set()


@pytest.mark.parametrize(
    "statements", [REJECT, HIRE, OVERRIDE, f"{WITHDRAW}; {APPLY}", f"{VERSION}; {REQUIREMENT.format(0, 1)}"]
)
def test_a_person_may_do_what_is_refused_to_others(sample, statements):
    with acting(sample, "user") as connection:
        assert connection.execute(f"{statements}; SET CONSTRAINTS ALL IMMEDIATE").rowcount == 1


def test_history_is_written_by_trigger_as_touching_intervals(sample):
    with acting(sample, None) as connection:
        connection.execute("UPDATE app.job_application SET stage_id = 2 WHERE id = 8")
        connection.execute(f"SET LOCAL app.actor_kind = 'user'; {AS_MAYA}")
        connection.execute(
            "SET LOCAL app.change_reason = 'why'; UPDATE app.job_application SET stage_id = 3 WHERE id = 8"
        )
        history = connection.execute("""
            SELECT stage_id, actor_kind, actor_user_id IS NOT NULL, actor_unknown, body,
                   valid_to = lead(valid_from) OVER (ORDER BY h.id)
            FROM app.job_application_stage_history h LEFT JOIN app.change_reason r ON r.id = reason_id
            WHERE job_application_id = 8 ORDER BY h.id""").fetchall()
    assert history == [
        (1, "system", True, False, None, True),
        (2, "system", False, True, None, True),
        (3, "user", True, False, "why", None),
    ]


def test_a_transaction_that_began_earlier_can_still_write_later_history(company, maya):
    with acting(company, "user") as older:
        maya.do("application.move", candidate="CAN-5008", stage="Screening")
        older.execute("UPDATE app.job_application SET stage_id = 3 WHERE id = 8")
        ordered = "SELECT bool_and(valid_to > valid_from), count(*) FROM app.job_application_stage_history"
        assert older.execute(f"{ordered} WHERE job_application_id = 8").fetchone() == (True, 3)


def test_derived_columns_follow_their_sources(sample):
    with acting(sample, "user") as connection:
        connection.execute(f"""
            {VERSION}; {REQUIREMENT.format(0, 1)};
            UPDATE app.job_assignment SET valid_to = clock_timestamp() WHERE job_id = 1;
            INSERT INTO app.job_assignment (job_id, user_id, role_key) VALUES (1, {JONAS}, 'primary_recruiter');
            INSERT INTO app.candidate_skill (candidate_id, label) VALUES (1, 'Falconry');
            SET CONSTRAINTS ALL IMMEDIATE""")
        assert connection.execute("SELECT version_no, owner FROM app.v_job WHERE id = 1").fetchone() == (
            2,
            "Jonas Weber",
        )
        assert connection.execute("SELECT * FROM app.v_drift").fetchall() == []
