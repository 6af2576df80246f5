"""psycopg as SQLAlchemy drives it, less some work that a chat turn would otherwise repeat."""

import select
import time
from typing import Any

import psycopg
from psycopg.pq import ExecStatus, TransactionStatus
from sqlalchemy import Connection
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

SCHEME = "postgresql+talentflow"
_TRUSTED_SECONDS = 2


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True

    def do_ping(self, dbapi_connection: Any) -> bool:
        """A turn takes four or five connections. One that the server has closed has something left to read."""
        now, socket = time.monotonic(), select.poll()
        socket.register(dbapi_connection.fileno(), select.POLLIN)
        if socket.poll(0) or now > getattr(dbapi_connection, "trusted_until", 0):
            super().do_ping(dbapi_connection)  # type: ignore[no-untyped-call]
            dbapi_connection.trusted_until = now + _TRUSTED_SECONDS
        return True

    def do_rollback(self, dbapi_connection: Any) -> None:
        if dbapi_connection.pgconn.transaction_status != TransactionStatus.IDLE:
            _run_unseen(dbapi_connection, "ROLLBACK")

    def do_rollback_to_savepoint(self, connection: Connection, name: str) -> None:
        _run_unseen(connection.connection, f"ROLLBACK TO SAVEPOINT {name}")


def _run_unseen(connection: Any, statement: str) -> None:
    """Seeing a rollback, psycopg forgets its prepared statements, in case a change of schema was undone.

    The application's role cannot make one. Every preview rolls back, and planning costs more than running.
    """
    result = connection.pgconn.exec_(statement.encode())
    if result.status != ExecStatus.COMMAND_OK:
        raise psycopg.errors.error_from_result(result)


registry.register(SCHEME.replace("+", "."), __name__, Dialect.__name__)
