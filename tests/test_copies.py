"""Every other test relies on finding the company as it was prepared."""

from contextlib import ExitStack

import pytest

from tests.company import cv_text


def everything(company):
    tables = company.sql("SELECT relid::regclass::text FROM pg_stat_user_tables ORDER BY 1")
    rows = " UNION ALL ".join(f"SELECT '{table}', string_agg(t::text, ' ') FROM {table} t" for (table,) in tables)
    return company.sql(rows), company.sql("SELECT sequencename, last_value FROM pg_sequences ORDER BY 1")


def test_a_copy_is_used_again_with_every_row_and_sequence_as_it_was(new_company):
    with new_company() as first:
        before = everything(first)
        first.staff("maya").upload(cv_text(), job="JOB-1001")
        first.staff("maya").do("application.move", candidate="CAN-5002", stage="Interview")
        first.sql("SET session_replication_role = replica; DELETE FROM app.candidate_phone")
        assert first.value("SHOW session_replication_role") == "origin"
        assert everything(first) != before
    with new_company() as second:
        assert (second.url, everything(second)) == (first.url, before)


@pytest.mark.parametrize("left", ["another schema", "a transaction"])
def test_a_copy_that_cannot_be_put_back_is_not_used_again(new_company, left):
    with ExitStack() as afterwards, new_company() as first:
        if left == "another schema":
            first.sql("ALTER TABLE app.job DISABLE TRIGGER ALL")
        else:
            afterwards.callback(first.runtime.engine.connect().invalidate)
    with new_company() as second:
        assert second.url != first.url
