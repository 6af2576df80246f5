"""A folder whose files are checksummed as they are written, and which appears only once it is whole."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from services.kernel.errors import Conflict


@dataclass(frozen=True)
class Folder:
    root: Path
    checksums: TextIO

    def write(self, name: str, chunks: Iterable[bytes]) -> str:
        path, digest = self.root / name, hashlib.sha256()
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for chunk in chunks:
                file.write(chunk)
                digest.update(chunk)
        self.checksums.write(f"{digest.hexdigest()}  {name}\n")
        return digest.hexdigest()


@contextmanager
def new_folder(path: Path) -> Iterator[Folder]:
    """Only its owner can read it."""
    try:
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            raise Conflict(f"{path} already exists. Name a new folder, or an empty one.")
        partial = Path(tempfile.mkdtemp(prefix=f"{path.name}.partial-", dir=path.parent))
        try:
            with (partial / "SHA256SUMS").open("w", encoding="utf-8") as checksums:
                yield Folder(partial, checksums)
            partial.replace(path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise Conflict(f"Cannot write {path}: {error.strerror}. Nothing was exported.") from None
