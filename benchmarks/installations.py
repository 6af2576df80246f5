"""Building a large demo, and running a copy of it that is thrown away, so that every run starts from the same data."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import httpx

from benchmarks.demo import TALENTFLOW, Demo
from cli.installation import connected, database, load_settings
from db.engine import connect_as_owner
from db.errors import SetupError
from db.migrate import migrate
from services.duplicate_review.matching import DETECTOR_VERSION
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.search.service import embed_cvs
from tests.company import Company

DEMO = (*TALENTFLOW, "demo")
WEB = sys.executable, "-m", "benchmarks.web"
_ALL_CHECKED = """
    INSERT INTO app.duplicate_check (candidate_id, matching_config_version_id, detector_version)
    SELECT id, (SELECT max(id) FROM app.matching_config_version), %s FROM app.candidate ON CONFLICT DO NOTHING
"""


def build(home: Path, candidates: int) -> None:
    """The worker gets through what loading left it, such as CVs to embed, so that no run has to."""
    with (
        patch.dict(os.environ, TALENTFLOW_HOME=str(home)),
        running([*DEMO, "--candidates", str(candidates)], {}),
        company_in_use() as company,
    ):
        with Caller(company.runtime, SYSTEM).transaction("benchmark") as ctx:
            embed_cvs.defer(ctx)
        Demo(company.runtime, samples=0).wait_for_the_worker(900)


@contextmanager
def copy_of(home: Path) -> Iterator[Path]:
    """Inside it, the settings name the copy."""
    if os.environ.get("TALENTFLOW_DATABASE_URL"):
        raise SetupError("The benchmarks copy the embedded database, so leave TALENTFLOW_DATABASE_URL unset.")
    if not (home / "postgres").is_dir():
        raise SetupError(f"There is no demo in {home}. `python -m benchmarks build` makes one.")
    if (home / "postgres/postmaster.pid").exists():
        raise SetupError(f"The database in {home} is running, so it cannot be copied. Stop it first.")
    with (
        tempfile.TemporaryDirectory(prefix=f"{home.name}-copy-", dir=home.absolute().parent) as copy,
        patch.dict(os.environ, TALENTFLOW_HOME=copy),
    ):
        subprocess.run(["cp", "-a", home / "postgres", copy], check=True)
        # A stored file is never changed, so a link will do.
        subprocess.run(["cp", "-al", home / "files", copy], check=True)
        # Or the disk would still be busy with the copy while commits are being timed.
        os.sync()
        _bring_up_to_date()
        yield Path(copy)


@contextmanager
def company_in_use() -> Iterator[Company]:
    settings = load_settings()
    with database(settings) as url, connected(settings, url) as runtime:
        company = Company(runtime, url)
        try:
            yield company
        finally:
            company.owner.close()


@contextmanager
def running(command: Sequence[str], environment: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """Gives it a free port, and waits until it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    arguments = [*command, "--port", str(port)]
    with subprocess.Popen(arguments, env={**os.environ, **environment}, stdout=sys.stderr) as process:
        try:
            _wait_until_ready(process, port)
            yield process
        finally:
            process.terminate()


def _bring_up_to_date() -> None:
    """A real company's people were checked for duplicates as they came. Any import would set off an hour of that."""
    with database(load_settings()) as url, connect_as_owner(url) as owner:
        migrate(url)
        owner.execute(_ALL_CHECKED, [DETECTOR_VERSION])
        owner.execute("VACUUM ANALYZE app.duplicate_check")


def _wait_until_ready(process: subprocess.Popen[bytes], port: int) -> None:
    with httpx.Client(trust_env=False) as http:
        while process.poll() is None:
            with suppress(httpx.TransportError):
                if http.get(f"http://127.0.0.1:{port}/readyz").is_success:
                    return
            time.sleep(0.05)
    raise SetupError("TalentFlow ended before it was ready.")
