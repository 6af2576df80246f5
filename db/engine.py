"""Connections. The application always runs as the restricted role, whoever the URL logs in as."""

from typing import Any, cast

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy import Engine, create_engine, event

from db.dialect import SCHEME
from db.errors import SetupError

APPLICATION_ROLE = "talentflow_app"
_SETTINGS = {
    "role": APPLICATION_ROLE,
    "timezone": "UTC",
    "search_path": "public",
    "jit": "off",
    "lock_timeout": "30s",
}


def application_conninfo(url: str) -> str:
    options = [str(conninfo_to_dict(url).get("options", "")), *(f"-c {k}={v}" for k, v in _SETTINGS.items())]
    return make_conninfo(url, options=" ".join(options), application_name="talentflow")


def application_engine(url: str) -> Engine:
    conninfo = application_conninfo(url)
    second = _engine(conninfo, 4, isolation_level="AUTOCOMMIT")
    engine = _engine(conninfo, 20, execution_options={"aside": second})
    event.listen(engine, "engine_disposed", lambda _: second.dispose())
    return engine


def aside(engine: Engine) -> Engine:
    """For a statement that commits by itself, even while a transaction is open. It saves two round trips.

    It has a pool of its own, or transactions that had taken every connection would each wait for one more.
    """
    return cast(Engine, engine.get_execution_options()["aside"])


def _engine(conninfo: str, size: int, **options: Any) -> Engine:
    return create_engine(
        f"{SCHEME}://",
        creator=lambda: _connect(conninfo),
        pool_size=size,
        max_overflow=0,  # One that is closed after each use must plan every statement again, just when it is busiest.
        pool_pre_ping=True,
        pool_use_lifo=True,
        # The product has far more statements than the default of 500, and compiling one takes milliseconds.
        query_cache_size=3000,
        # Otherwise a failed statement would put people's details in the log.
        hide_parameters=True,
        **options,
    )


def connect_as_owner(url: str) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(url, autocommit=True, connect_timeout=10)
    except psycopg.Error as error:
        raise SetupError(f"Cannot connect to PostgreSQL: {error}") from error


def _connect(conninfo: str) -> psycopg.Connection[Any]:
    connection = psycopg.connect(conninfo, prepare_threshold=1)
    connection.prepared_max = 400  # A day's mix of turns has more than the default of 100, so none would be kept.
    return connection
