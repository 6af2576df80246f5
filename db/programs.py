"""PostgreSQL's programs, installed from conda-forge on first need."""

import asyncio
import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from db.errors import SetupError

MAJOR_VERSION = 18


def postgres_programs(folder: Path) -> Path:
    """The folder that holds `initdb`, `pg_ctl` and `psql`."""
    prefix = folder.absolute() / f"postgresql-{MAJOR_VERSION}"
    complete = prefix / ".complete"
    if not complete.exists():
        with exclusively(folder / "install.lock"):
            if not complete.exists():
                print(f"Installing PostgreSQL {MAJOR_VERSION} with pgvector into {prefix}", file=sys.stderr)
                asyncio.run(_install(prefix, folder / "downloads"))
                complete.touch()
    return prefix / "bin"


@contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler

    try:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {MAJOR_VERSION}.*", "pgvector"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=downloads, show_progress=False)
    except Exception as error:
        raise SetupError(
            f"Could not install PostgreSQL from conda-forge ({error}). "
            "Check the network, or set TALENTFLOW_DATABASE_URL to use your own server."
        ) from error
