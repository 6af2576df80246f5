"""Takes the CVs out of zips and e-mails. A container that cannot be opened is passed on whole, to be kept."""

import email
import email.policy
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from services.intake.dto import MAX_FILE_BYTES, MAX_FILES, UploadedFile
from services.kernel.errors import TooLarge

MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_NESTING = 3

_LITTER = {"thumbs.db", "desktop.ini", ".ds_store"}
_NOT_CVS = {
    ".zip": "This zip is empty, damaged, password-protected or nested too deeply. Unpack it and upload the CVs.",
    ".eml": "This e-mail has no attachment that could be a CV.",
    **dict.fromkeys(
        (".csv", ".tsv", ".xls", ".xlsx", ".ods"),
        "This is a spreadsheet, and TalentFlow imports only CVs. Add these people one by one or upload their CVs.",
    ),
}
_UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


def unpack(uploads: Iterable[UploadedFile]) -> Iterator[tuple[str, bytes]]:
    """Names and contents, one at a time."""
    unpacker = _Unpacker()
    for upload in uploads:
        yield from unpacker.files_in(upload.filename, upload.content)


class _Unpacker:
    """The limits hold for a request as a whole."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def files_in(self, filename: str, content: bytes, depth: int = 0) -> Iterator[tuple[str, bytes]]:
        name = clean_name(filename)
        is_whole = depth >= MAX_NESTING or (depth > 0 and len(content) > MAX_FILE_BYTES)
        opener = None if is_whole else {".zip": _zipped, ".eml": _attached}.get(_suffix(name))
        found_any = False
        try:
            for inner_name, inner in opener(content) if opener else ():
                found_any = True
                self._count(files=0, size=len(inner))
                yield from self.files_in(inner_name, inner, depth + 1)
        except _UNREADABLE_ZIP:
            found_any = False
        if not found_any:
            self._count(files=1, size=0)
            yield name, content

    def _count(self, files: int, size: int) -> None:
        self._files += files
        self._bytes += size
        if self._files > MAX_FILES or self._bytes > MAX_UNPACKED_BYTES:
            raise TooLarge(f"One upload may unpack to {MAX_FILES:,} files and 1 GB. Split it, and send the parts.")


def why_not_a_cv(filename: str) -> str | None:
    """These would otherwise be read as text, and a name in them taken for an applicant."""
    return _NOT_CVS.get(_suffix(filename))


def is_litter(path: str) -> bool:
    """What operating systems and Word leave in folders."""
    name = clean_name(path).lower()
    return "__MACOSX" in path or name in _LITTER or name.startswith(("._", "~$"))


def clean_name(filename: str) -> str:
    name = "".join(filter(str.isprintable, filename.replace("\\", "/").rpartition("/")[2])).strip()
    return (name if len(name) <= 200 else f"{name[:180]}…{name[-19:]}") or "unnamed"


def _suffix(filename: str) -> str:
    return PurePosixPath(filename).suffix.lower()


def _zipped(content: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.is_dir() or is_litter(member.filename):
                continue
            # Python unpacks the other methods without a bound on memory.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(member) as file:
                yield member.filename, file.read(MAX_FILE_BYTES + 1)


def _attached(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Including those of forwarded mails. Images inside the text are logos and signatures."""
    for part in email.message_from_bytes(content, policy=email.policy.default).walk():
        filename, payload = part.get_filename(), part.get_payload(decode=True)
        is_decoration = part.get_content_maintype() == "image" and not part.is_attachment()
        if filename and isinstance(payload, bytes) and not is_decoration:
            yield filename, payload
