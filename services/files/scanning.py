"""No file is read or handed out before the virus scanner, where there is one, has passed it."""

import logging
from pathlib import Path

from sqlalchemy import select, update

from services.files import clamd
from services.files.models import StoredFile
from services.files.storage import path_of
from services.kernel.context import Caller
from services.kernel.errors import Conflict
from services.kernel.settings import Settings

AWAITING_SCAN = "The virus scanner is not answering, so this file waits. It is read by itself once the scanner is back."

_log = logging.getLogger(__name__)


def cleared_path(caller: Caller, sha256: str) -> Path:
    """Where the file is, if it may be opened. Call it outside a transaction: it may have to scan the file first."""
    settings, this_file = caller.runtime.settings, StoredFile.sha256 == sha256
    path = path_of(settings, sha256)
    with caller.transaction("file.scan") as ctx:
        status, threat = ctx.session.execute(select(StoredFile.scan_status, StoredFile.threat).where(this_file)).one()
    if status == "unscanned" and settings.clamd:
        threat = _scan(settings.clamd, path)
        with caller.transaction("file.scan") as ctx:
            verdict = update(StoredFile).values(scan_status="infected" if threat else "clean", threat=threat)
            ctx.session.execute(verdict.where(this_file, StoredFile.scan_status != "infected"))
    if threat:
        raise Conflict(
            f"The virus scanner found {threat} in this file, so it is quarantined: it cannot be read or downloaded. "
            "Ask for a clean copy."
        )
    return path


def diagnose_scanner(settings: Settings) -> tuple[bool, str]:
    if not settings.clamd:
        return True, "none; set TALENTFLOW_CLAMD to have ClamAV scan every file"
    try:
        return True, f"{clamd.version(settings.clamd)} at {settings.clamd}"
    except clamd.ScannerDown as error:
        return False, f"{settings.clamd} does not answer ({error}). New files wait until it does"


def _scan(address: str, path: Path) -> str | None:
    try:
        return clamd.threat_in(address, path)
    except clamd.ScannerDown as error:
        _log.warning("The virus scanner does not answer: %s", error)
        raise Conflict(AWAITING_SCAN) from error
    except clamd.ScanFailed as error:
        raise Conflict(
            f"The virus scanner could not check this file ({error}). "
            "Once an administrator has seen to it, read the file again."
        ) from error
