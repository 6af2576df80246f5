"""Attempts every write that the application role has not been given, and every change to what is immutable."""

import psycopg
import pytest

from db.engine import application_conninfo

# Everything that the application may write. A list names the only columns that it may update.
INSERT_ONLY = """
    ai.model_version ai.prompt_version ai.run app.ats_result_criterion app.candidate_document app.company
    app.intake_parse_attempt app.intake_parse_content app.intake_resolution app.job_requirement app.job_version
    app.panel_member app.raw_intake_attachment app.raw_intake_payload app.stored_file ref.business_unit
    ref.department ref.skill ref.vocabulary_version
"""
INSERT_AND_DELETE = """
    ai.run_content app.candidate_education app.candidate_employment app.candidate_link app.candidate_skill
    app.confirmation app.undo_step app.job_draft app.draft_requirement app.conversation app.conversation_message
    app.teams_claim
"""
UPDATE_ONLY = {"ai.capability_switch": "is_on"}
UPDATABLE = {
    "ai.circuit_breaker": "*",
    "ai.daily_spending": "*",
    "ai.run_verdict": "verdict",
    "app.conversation": "state subjects updated_at",
    "app.teams_claim": "expires_at",
    "app.app_user": "name time_zone date_order entra_tenant_id entra_object_id",
    "app.ats_result": "is_current superseded_by_id",
    "app.candidate": """display_name location_text current_title current_employer_name total_experience_months
                        corrected_fields current_document_id""",
    "app.candidate_email": "deleted_at",
    "app.candidate_note": "deleted_at",
    "app.candidate_phone": "deleted_at",
    "app.confirmation": "state",
    "app.credential": "revoked_at",
    "app.draft_requirement": "*",
    "app.job": "status_key business_unit_id department_id",
    "app.job_application": "stage_id stage_entered_at status_key rejection_reason_id",
    "app.job_assignment": "valid_to",
    "app.job_draft": "*",
    "app.rate_limit": "*",
    "app.raw_intake": "state problem",
    "app.role_grant": "revoked_at",
    "app.undo_step": "is_undone",
}
# Not even the owner can change these, beyond the columns named.
WHOLLY_IMMUTABLE = """
    ai.model_version ai.prompt_version ai.run app.ats_result_criterion app.intake_parse_attempt app.intake_resolution
    app.job_requirement app.job_version app.scoring_config_version audit.audit_event audit.chain_link ref.skill
    ref.vocabulary_version
"""
IMMUTABLE = dict.fromkeys(WHOLLY_IMMUTABLE.split(), "") | {
    "app.ats_result": "is_current superseded_by_id",
    "app.raw_intake": "state problem",
    "app.candidate_status_history": "valid_to",
    "app.job_application_stage_history": "valid_to",
    "app.job_application_status_history": "valid_to",
    "app.job_status_history": "valid_to",
}


@pytest.fixture(scope="module")
def sample(new_company):
    with new_company() as company:
        yield company


@pytest.fixture(scope="module")
def columns(sample):
    return dict(
        sample.sql("""
            SELECT c.oid::regclass::text, array_agg(attname::text) FILTER (WHERE attgenerated = '')
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text IN ('app', 'ref', 'audit', 'ai', 'staging')
            GROUP BY 1""")
    )


def refusal(connection, statement):
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(statement)
    except psycopg.Error as error:
        return error.diag.message_primary
    return ""


def test_the_application_role_can_write_only_what_is_listed(sample, columns):
    expected = {}
    for table, names in columns.items():
        updatable = (UPDATABLE | UPDATE_ONLY).get(table, "")
        expected |= {
            f"INSERT INTO {table} DEFAULT VALUES": table
            in (*INSERT_ONLY.split(), *INSERT_AND_DELETE.split(), *UPDATABLE),
            f"DELETE FROM {table} WHERE false": table in INSERT_AND_DELETE.split(),
            f"TRUNCATE {table} CASCADE": False,
        } | {
            f"UPDATE {table} SET {name} = DEFAULT WHERE false": updatable == "*" or name in updatable.split()
            for name in names
        }
    with psycopg.connect(application_conninfo(sample.url), autocommit=True) as app:
        wrong = [
            sql for sql, allowed in expected.items() if allowed == refusal(app, sql).startswith("permission denied")
        ]
    assert wrong == []


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TABLE app.extra ()",
        "ALTER TABLE app.job_version DISABLE TRIGGER ALL",
        "DROP TRIGGER ended_by_a_person ON app.job_application",
        "SET session_replication_role = replica",
        "DELETE FROM public.schema_migration",
        "INSERT INTO app.job (current_version_id) VALUES (1)",
    ],
)
def test_the_application_role_cannot_lift_a_guard(sample, statement):
    with psycopg.connect(application_conninfo(sample.url), autocommit=True) as app:
        assert refusal(app, statement).startswith(("permission denied", "must be owner"))


def test_the_application_really_runs_as_that_role(sample):
    with sample.staff("maya").caller.transaction("test") as ctx:
        assert ctx.connection.execute("SELECT current_user, session_user").fetchone() == ("talentflow_app",) * 2


def test_triggers_keep_immutable_tables_from_the_owner_too(sample, columns):
    partitions = {table: "" for table in columns if table.startswith("audit.audit_event_")}
    assert len(partitions) == 13
    with psycopg.connect(sample.url, autocommit=True) as owner:
        for table, mutable in (IMMUTABLE | partitions).items():
            updates = (f"UPDATE {table} SET {name} = DEFAULT" for name in columns[table] if name not in mutable.split())
            for statement in (f"DELETE FROM {table}", f"TRUNCATE {table} CASCADE", *updates):
                assert "is immutable" in refusal(owner, statement), statement
    guarded = sample.sql("SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'immutable'")
    assert {table for (table,) in guarded} == {*IMMUTABLE, *partitions, "app.intake_parse_content"}
