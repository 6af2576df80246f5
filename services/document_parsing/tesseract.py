"""Finds Tesseract on this machine, or installs it."""

import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from db.errors import SetupError
from db.programs import installed, is_installed
from services.document_parsing.reader.formats.ocr import LANGUAGES

_FOLDER = "tesseract-5"
_OTHERWISE = "install Tesseract with English, German, French and Spanish"


class Tesseract(NamedTuple):
    program: Path
    language_folder: Path

    @property
    def files(self) -> list[Path]:
        """All that it needs to read."""
        return [self.program, self.program.parents[1] / "lib", self.language_folder]


def find_tesseract(cache: Path) -> Tesseract | None:
    """One on the PATH serves if it knows every language."""
    own = str(cache / _FOLDER / "bin" / "tesseract") if is_installed(cache / _FOLDER) else None
    return _working(own) or _working(shutil.which("tesseract"))


def provide_tesseract(cache: Path) -> Tesseract:
    if found := find_tesseract(cache):
        return found
    installed(cache / _FOLDER, ["tesseract 5.*"], title="Tesseract", otherwise=_OTHERWISE)
    if found := find_tesseract(cache):
        return found
    raise SetupError(f"The Tesseract in {cache / _FOLDER} does not run. Delete that folder, or {_OTHERWISE}.")


def _working(program: str | None) -> Tesseract | None:
    if program is None:
        return None
    with suppress(OSError, subprocess.SubprocessError):
        listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True, timeout=30).stdout
        if (folder := re.search('"(.+)"', listing)) and set(LANGUAGES) <= set(listing.split()):
            return Tesseract(Path(program).resolve(), Path(folder[1]))
    return None
