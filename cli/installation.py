"""Finding the settings and the database that a command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from psycopg.conninfo import make_conninfo
from pydantic import ValidationError

from cli.ports import PORTS
from db.embedded import embedded_database
from db.engine import APPLICATION_ROLE
from db.errors import SetupError
from db.migrate import pending_migrations
from db.programs import postgres_programs
from services.identity.service import company
from services.kernel.context import Runtime
from services.kernel.settings import Settings
from services.wiring import build_runtime

NOT_SET_UP = "There is no company here yet. Run `talentflow init`, or `talentflow demo` to try the sample one."


def load_settings(port: int | None = None) -> Settings:
    """Without TALENTFLOW_BASE_URL, links point to the port that the web process last took."""
    try:
        settings = Settings()
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        last_port = settings.home / "port"
        if port:
            last_port.write_text(str(port))
    except ValidationError as errors:
        problems = (
            f"TALENTFLOW_{str(error['loc'][0]).upper()}: {error['msg'].removeprefix('Value error, ')}."
            for error in errors.errors()
        )
        raise SetupError(" ".join(problems)) from None
    except OSError as error:
        raise SetupError(f"Cannot use the data folder: {error}. TALENTFLOW_HOME names it.") from None
    if "base_url" not in settings.model_fields_set and last_port.exists():
        settings.base_url = f"http://127.0.0.1:{last_port.read_text()}"
    return settings


@contextmanager
def database(settings: Settings) -> Iterator[str]:
    """The owner's URL: of the configured server, or else of the embedded one."""
    if settings.database_url:
        yield settings.database_url.get_secret_value()
    else:
        with embedded_database(settings.home, postgres_programs(settings.cache)) as url:
            yield url


@contextmanager
def connected(settings: Settings, url: str) -> Iterator[Runtime]:
    """On the embedded server it logs in as the restricted role, so there is no stronger role to go back to."""
    runtime = build_runtime(settings, url if settings.database_url else make_conninfo(url, user=APPLICATION_ROLE))
    try:
        yield replace(runtime, ports=PORTS)
    finally:
        runtime.engine.dispose()


@contextmanager
def installation(settings: Settings | None = None) -> Iterator[Runtime]:
    """One that has a company and a current schema."""
    settings = settings or load_settings()
    with database(settings) as url:
        if pending := pending_migrations(url):
            is_empty = pending[0].startswith("0001")
            raise SetupError(NOT_SET_UP if is_empty else "The schema is out of date. Run `talentflow migrate`.")
        with connected(settings, url) as runtime:
            if company(runtime) is None:
                raise SetupError(NOT_SET_UP)
            yield runtime
