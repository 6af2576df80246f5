"""Attempts every write that the application role has not been given, and every change to what is immutable."""

import psycopg
import pytest

from db.engine import application_conninfo
from tests.schema.expected import DELETE, IMMUTABLE, INSERT, UPDATE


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
        updatable = UPDATE.get(table, [])
        expected |= {
            f"INSERT INTO {table} DEFAULT VALUES": table in INSERT,
            f"DELETE FROM {table} WHERE false": table in DELETE,
            f"TRUNCATE {table} CASCADE": False,
        } | {
            f"UPDATE {table} SET {name} = DEFAULT WHERE false": "*" in updatable or name in updatable for name in names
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
    partitions = {table: [] for table in columns if table.startswith("audit.audit_event_")}
    assert len(partitions) == 13
    with psycopg.connect(sample.url, autocommit=True) as owner:
        for table, mutable in (IMMUTABLE | partitions).items():
            updates = (f"UPDATE {table} SET {name} = DEFAULT" for name in columns[table] if name not in mutable)
            for statement in (f"DELETE FROM {table}", f"TRUNCATE {table} CASCADE", *updates):
                assert "is immutable" in refusal(owner, statement), statement
    guarded = sample.sql("SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'immutable'")
    assert {table for (table,) in guarded} == {*IMMUTABLE, *partitions, "app.intake_parse_content"}
