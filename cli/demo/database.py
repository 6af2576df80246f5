"""The demo's hold on its database. The schema `demo` marks one that it created, and says how much is loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier

from db.engine import connect_as_owner
from db.errors import SetupError
from db.migrate import migrate

Owner = psycopg.Connection[Any]

_SCHEMAS = "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'"
_ANY_TABLE = f"SELECT 1 FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname IN ({_SCHEMAS}) LIMIT 1"
_MARK = """
    CREATE SCHEMA demo;
    CREATE TABLE demo.talentflow AS SELECT false AS is_loaded, true AS is_tidy;
    CREATE TABLE demo.batch (numbers integer[] NOT NULL)
"""


@contextmanager
def claim(url: str) -> Iterator[Owner]:
    """Takes a database that is empty or the demo's own, and keeps other demos out of it."""
    with connect_as_owner(url) as owner:
        if owner.execute("SELECT pg_try_advisory_lock(hashtext('talentflow.demo'))").fetchone() != (True,):
            raise SetupError("A demo is already running on this database. Stop it, or set another TALENTFLOW_HOME.")
        if owner.execute("SELECT to_regclass('demo.talentflow')").fetchone() == (None,):
            if owner.execute(_ANY_TABLE).fetchone():
                raise SetupError(
                    "The demo did not create this database, so it will not touch it. "
                    "Set TALENTFLOW_HOME to a new folder, and leave TALENTFLOW_DATABASE_URL unset."
                )
            owner.execute(_MARK)
        yield owner


@contextmanager
def load_once(owner: Owner, url: str) -> Iterator[bool]:
    """Migrates, and yields whether the company has to be loaded. What an interrupted load left is dropped first."""
    is_new = owner.execute("SELECT is_loaded FROM demo.talentflow").fetchone() == (False,)
    if is_new and owner.execute("SELECT to_regnamespace('app')").fetchone() != (None,):
        _empty(owner)
    try:
        migrate(url)
    except SetupError as error:
        raise SetupError(f"{error} For a fresh demo, set TALENTFLOW_HOME to a new folder.") from error
    yield is_new
    owner.execute("UPDATE demo.talentflow SET is_loaded = true")


def _empty(owner: Owner) -> None:
    with owner.transaction():
        for (schema,) in owner.execute(f"{_SCHEMAS} AND nspname <> 'demo'").fetchall():
            owner.execute(SQL("DROP SCHEMA {} CASCADE").format(Identifier(schema)))
        owner.execute("CREATE SCHEMA public; TRUNCATE demo.batch; DROP TABLE IF EXISTS demo.job")
