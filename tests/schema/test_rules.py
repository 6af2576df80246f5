"""The rules that the schema enforces by itself, each attempted in plain SQL as the application role."""

from contextlib import contextmanager

import psycopg
import pytest

from db.engine import application_conninfo
from tests.schema.cast import AS_MAYA, JONAS
from tests.schema.expected import FORBIDDEN, WRITERS
from tests.schema.expected.applications import APPLY, HIRE, OVERRIDE, REJECT, WITHDRAW
from tests.schema.expected.jobs import REQUIREMENT, VERSION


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
             AND tgfoid::regproc::text NOT IN (SELECT 'app.write_' || tablename FROM pg_tables)
             AND tgfoid::regproc::text <> ALL (%s)""",
        WRITERS,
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
