"""Nothing here checks a permission: a file is reached only through the command that shows the record owning it."""

import hashlib
import os
import tempfile
from pathlib import Path

from sqlalchemy import select, text

from services.files.models import StoredFile
from services.kernel.context import Context
from services.kernel.settings import Settings

_ADD = text("""
    INSERT INTO app.stored_file (sha256, byte_size, media_type) VALUES (:sha256, :size, :media_type)
    ON CONFLICT DO NOTHING RETURNING id
""")


def store(ctx: Context, content: bytes) -> int:
    """The bytes are on disk before the row that refers to them can commit."""
    digest = hashlib.sha256(content).hexdigest()
    _write(path_of(ctx.caller.runtime.settings, digest), content)
    # Only a PDF is ever shown in the browser, and only if its content says that it is one.
    media_type = "application/pdf" if content.startswith(b"%PDF-") else "application/octet-stream"
    added = ctx.session.scalar(_ADD, {"sha256": digest, "size": len(content), "media_type": media_type})
    return int(added or ctx.session.scalars(select(StoredFile.id).where(StoredFile.sha256 == digest)).one())


def path_of(settings: Settings, sha256: str) -> Path:
    return settings.home / "files" / sha256[:2] / sha256


def missing_files(ctx: Context) -> list[str]:
    digests = ctx.session.scalars(select(StoredFile.sha256).execution_options(yield_per=5000))
    return [digest for digest in digests if not path_of(ctx.caller.runtime.settings, digest).exists()]


def _write(path: Path, content: bytes) -> None:
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as partial:
        partial.write(content)
        partial.flush()
        os.fsync(partial.fileno())
    Path(partial.name).replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
