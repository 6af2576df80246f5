import pytest
from sqlalchemy import inspect

import cli.processes  # noqa: F401  (imports every mapped class)
from db.engine import connect_as_owner
from db.errors import SetupError
from db.migrate import migrate, pending_migrations
from services.kernel.orm import Base


def test_the_mapped_classes_agree_with_the_schema(company):
    schema = inspect(company.runtime.engine)
    for table in Base.metadata.tables.values():
        actual = {column["name"]: column for column in schema.get_columns(table.name, table.schema)}
        is_view = table.name in schema.get_view_names(table.schema)
        for column in table.columns:
            found = actual[column.name]
            stored = getattr(found["type"], "data_type", found["type"])  # a domain has an underlying type
            assert stored.python_type is column.type.python_type, column
            assert is_view or found["nullable"] == column.nullable, column


def test_every_time_has_a_zone_and_every_view_reads_as_its_caller(company):
    ours = "IN ('app', 'ref', 'audit', 'ai')"
    naive = f"SELECT table_name FROM information_schema.columns WHERE table_schema {ours} AND udt_name = 'timestamp'"
    as_owner = f"SELECT relname FROM pg_class WHERE relkind = 'v' AND relnamespace::regnamespace::text {ours}"
    assert company.sql(naive) == [("interview",)]  # the wall-clock time that the organiser chose
    assert company.sql(f"{as_owner} AND reloptions IS DISTINCT FROM '{{security_invoker=true}}'") == []


def test_migrating_twice_applies_nothing(company):
    assert migrate(company.url) == pending_migrations(company.url) == []


@pytest.mark.parametrize(
    ("tampering", "message"),
    [
        ("UPDATE schema_migration SET sha256 = 'x' WHERE name LIKE '0002%'", "0002_audit.sql has changed"),
        ("INSERT INTO schema_migration VALUES ('9999_later.sql', 'x')", "from a newer TalentFlow"),
    ],
)
def test_a_database_from_other_migrations_is_refused(company, tampering, message):
    company.sql(tampering)
    with pytest.raises(SetupError, match=message):
        migrate(company.url)


def test_a_failed_migration_leaves_nothing_behind(new_database):
    with new_database() as (_, url), connect_as_owner(url) as owner:
        owner.execute("CREATE SCHEMA ai")
        with pytest.raises(SetupError, match="was rolled back"):
            migrate(url)
        assert owner.execute("SELECT to_regnamespace('app'), to_regclass('schema_migration')").fetchone() == (
            None,
            None,
        )


def test_a_locale_that_cannot_match_other_scripts_is_refused(new_database):
    with new_database("template0 LOCALE 'C'") as (_, url), pytest.raises(SetupError, match="UTF-8 locale"):
        migrate(url)
