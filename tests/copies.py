"""Copies of a prepared database. Putting back what a test changed is far cheaper than making another copy.

The copy's connections stay open too, with everything that PostgreSQL and SQLAlchemy have compiled for them.
"""

from contextlib import ExitStack, contextmanager
from dataclasses import replace

from cli.installation import connected
from db.engine import connect_as_owner
from tests.company import Company, Owner

_OURS = "relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')"
# Any insert, update or delete changes which versions of rows there are.
_ROWS = "SELECT '{0}', count(*), sum(hashxid(xmin)), sum(hashtid(ctid)) FROM ONLY {0}"
_CATALOGUES = (
    "pg_namespace", "pg_class", "pg_attribute", "pg_attrdef", "pg_constraint", "pg_trigger", "pg_rewrite", "pg_proc",
    "pg_policy", "pg_statistic", "pg_db_role_setting", "pg_database WHERE datname = current_database()",
)  # fmt: skip
_SCHEMA = "SELECT " + ", ".join(f"(SELECT sum(hashxid(xmin)) FROM {catalogue})" for catalogue in _CATALOGUES)
_BUSY = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
      AND (xact_start IS NOT NULL OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory'))
"""
_SEQUENCES = """
    SELECT array_agg(format('%I.%I', schemaname, sequencename)), array_agg(coalesce(last_value, start_value)),
           array_agg(last_value IS NOT NULL)
    FROM pg_sequences
"""
_SET_SEQUENCES = """
    SELECT count(setval(name::regclass, value, is_called))
    FROM unnest(%s::text[], %s::bigint[], %s::boolean[]) AS sequence (name, value, is_called)
"""


class Copies:
    def __init__(self, new_database, template):
        self._new_database, self._template, self._spare = new_database, template, []

    @contextmanager
    def company(self, settings):
        copy = self._spare.pop() if self._spare else _Copy(self._new_database(self._template), settings)
        # Another engine on the same connections, because the product keeps what it has read by engine.
        runtime = replace(copy.runtime, settings=settings, engine=copy.runtime.engine.execution_options())
        with ExitStack() as unless_restored:
            unless_restored.callback(copy.drop)
            yield Company(runtime, copy.url, copy.owner)
            if copy.restore():
                unless_restored.pop_all()
                self._spare.append(copy)

    def close(self):
        for copy in self._spare:
            copy.drop()


class _Copy:
    def __init__(self, database, settings):
        stack = ExitStack()
        self.drop = stack.close
        _, self.url = stack.enter_context(database)
        self.runtime = stack.enter_context(connected(settings, self.url))
        self.owner = Owner(self.url)
        stack.callback(self.owner.close)
        self._keeper = keeper = stack.enter_context(connect_as_owner(self.url))
        keeper.prepare_threshold = 1
        keeper.execute("SET session_replication_role = replica")
        tables = keeper.execute(f"SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r' AND {_OURS}").fetchall()
        self._versions = self._versions_of(table for (table,) in tables)
        self._contents = {table: self._dump(table) for table, (count, *_) in self._versions.items() if count}
        self._schema = keeper.execute(_SCHEMA).fetchone()
        self._sequences = keeper.execute(_SEQUENCES).fetchone()

    def restore(self):
        """Says whether it could: not if the test changed the schema, or left something running."""
        keeper = self._keeper
        if self.runtime.engine.pool.checkedout() or keeper.execute(_BUSY).rowcount:
            return False
        if keeper.execute(_SCHEMA).fetchone() != self._schema:
            return False
        now = self._versions_of(self._versions)
        if changed := [table for table in now if now[table] != self._versions[table]]:
            keeper.execute("; ".join(f"DELETE FROM ONLY {table}" for table in changed), prepare=False)
            # So that rows lie in the order of a new copy's, and no index is left with dead entries.
            keeper.execute(f"VACUUM (INDEX_CLEANUP ON, SKIP_DATABASE_STATS) {', '.join(changed)}", prepare=False)
            for table in self._contents.keys() & changed:
                with keeper.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
                    copy.write(self._contents[table])
            self._versions |= self._versions_of(changed)
        keeper.execute(_SET_SEQUENCES, self._sequences)
        return True

    def _versions_of(self, tables):
        rows = self._keeper.execute(" UNION ALL ".join(map(_ROWS.format, tables)))
        return {table: version for table, *version in rows}

    def _dump(self, table):
        with self._keeper.cursor().copy(f"COPY {table} TO STDOUT (FORMAT binary)") as copy:
            return b"".join(map(bytes, copy))
