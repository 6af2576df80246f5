"""This process's two sandboxes: a quick one for text, and a slow one with Tesseract.

The parsers are imported late, so that only a process that reads files loads them.
"""

import atexit
import logging
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from db.errors import SetupError
from services.intake.dto import Reading
from services.kernel.settings import Settings

if TYPE_CHECKING:
    from services.document_parsing.sandbox import Sandbox

NO_TESSERACT = (
    "This file is a scan or a picture, and Tesseract, which reads those, could not be installed. "
    "Once an administrator has seen to it (`talentflow doctor` says how), read the file again."
)
_OCR_SECONDS = 240
_INSTALL_AGAIN_SECONDS = 60

_log = logging.getLogger(__name__)
_quick_lock, _slow_lock = threading.Lock(), threading.Lock()
_sandboxes: dict[Path | None, "Sandbox"] = {}
_failed_at: dict[Path, float] = {}


def read_safely(settings: Settings, content: bytes) -> Reading:
    reading = read_quickly(content)
    return read_with_ocr(settings, content) if reading.needs_ocr else reading


def read_quickly(content: bytes) -> Reading:
    from services.document_parsing.sandbox import Sandbox

    with _quick_lock:
        sandbox = _sandboxes.get(None) or _keep(None, Sandbox())
    return sandbox.read(content)


def read_with_ocr(settings: Settings, content: bytes) -> Reading:
    """If Tesseract is missing or gives out, what text the file has is read. One that has none fails with the reason."""
    from services.document_parsing.sandbox import CRASHED, TOO_SLOW

    sandbox = _with_tesseract(settings.cache)
    recognised = sandbox.read(content) if sandbox else Reading(failure=NO_TESSERACT)
    if recognised.failure not in (NO_TESSERACT, TOO_SLOW, CRASHED):
        return recognised
    reading = read_quickly(content)
    return recognised if reading.failure and reading.needs_ocr else reading


def read_own_text(text: str) -> Reading:
    """For text that TalentFlow wrote itself, which needs no sandbox."""
    from services.document_parsing.reader import read_cv

    return read_cv(text.encode())


def diagnose(settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """A guard that the system does not offer is stated, but is no fault."""
    from services.document_parsing.confinement import Guard, code_paths
    from services.document_parsing.sandbox import Sandbox
    from services.document_parsing.tesseract import find_tesseract

    try:
        with Sandbox() as sandbox:
            held = sandbox.guards()
    except ChildProcessError as error:
        yield "CV sandbox", False, str(error)
    else:
        if any(settings.home.resolve().is_relative_to(path.resolve()) for path in code_paths()):
            held = [guard for guard in held if guard is not Guard.FILES]
        missing = ", ".join(guard for guard in Guard if guard not in held)
        yield "CV sandbox", True, ", ".join(["a time limit", *held]) + (missing and f". Not in force here: {missing}")
    found = find_tesseract(settings.cache)
    advice = "is installed from conda-forge when the first scan arrives; offline, install it with eng, deu, fra and spa"
    yield "Scans", True, f"read by {found.program}" if found else f"Tesseract {advice}"


def _with_tesseract(cache: Path) -> "Sandbox | None":
    """A failed installation is not tried again for each of a hundred waiting scans."""
    from services.document_parsing.sandbox import Sandbox
    from services.document_parsing.tesseract import provide_tesseract

    with _slow_lock:
        may_try = cache not in _failed_at or time.monotonic() - _failed_at[cache] > _INSTALL_AGAIN_SECONDS
        if cache not in _sandboxes and may_try:
            try:
                _keep(cache, Sandbox(seconds=_OCR_SECONDS, tesseract=provide_tesseract(cache)))
            except SetupError as error:
                _log.warning("%s", error)
                _failed_at[cache] = time.monotonic()
        return _sandboxes.get(cache)


def _keep(key: Path | None, sandbox: "Sandbox") -> "Sandbox":
    atexit.register(sandbox.close)
    return _sandboxes.setdefault(key, sandbox)
