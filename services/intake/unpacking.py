"""Takes the CVs out of zips and e-mails. A container that cannot be opened is passed on whole, to be kept."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from services.intake.dto import MAX_FILE_BYTES, MAX_FILES, Enclosure, Envelope, UploadedFile
from services.intake.mails.bodies import numbers_in, pasted_cv, without_links
from services.intake.mails.mime import Mail, UnreadableMail, read_mail
from services.kernel.errors import TooLarge

MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_NESTING = 3
MAX_MAILED_FILES = 200
MAX_MAILED_BYTES = 200 * 2**20
PASTED_CV = "Text of the e-mail.txt"

NOTHING_USABLE = "This e-mail has no CV, attached or in its text. Read it, then resolve or discard it."

_LITTER = {"thumbs.db", "desktop.ini", ".ds_store"}
_NOT_CVS = {
    ".zip": "This zip is empty, damaged, password-protected or nested too deeply. Unpack it and upload the CVs.",
    ".eml": NOTHING_USABLE,
    **dict.fromkeys(
        (".csv", ".tsv", ".xls", ".xlsx", ".ods"),
        "This is a spreadsheet. An HR administrator can import the people in it.",
    ),
}
_UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


class Unpacked(NamedTuple):
    filename: str
    content: bytes
    mail: Enclosure | None = None
    original: bytes = b""
    """The whole mail that it came in."""


class _Route(NamedTuple):
    """The mails that a file is inside, from the outermost."""

    original: bytes
    filename: str
    mails: list[Mail]

    def through(self, mail: Mail) -> "_Route":
        return self._replace(mails=[*self.mails, mail])

    def carrying(self, filename: str, content: bytes) -> Unpacked:
        return Unpacked(filename, content, self._enclosure(content, is_document=True), self.original)

    def by_itself(self, problem: str | None = None) -> Unpacked:
        if self.mails and (report := self.mails[0].envelope).is_report:
            return Unpacked("Delivery report.txt", report.text.encode(), self._enclosure(b"", False), self.original)
        words = " ".join(self.mails[-1].body.split()).encode() if self.mails else self.original
        return Unpacked(self.filename, self.original, self._enclosure(words, False, problem), self.original)

    def _enclosure(self, content: bytes, is_document: bool, problem: str | None = None) -> Enclosure:
        envelopes = [mail.envelope for mail in self.mails]
        return Enclosure(
            envelope=envelopes[0] if envelopes else Envelope(),
            senders=[sender for each in envelopes for sender in (each.sender, *each.earlier_senders) if sender],
            subjects=[each.subject for each in envelopes],
            numbers=[number for mail in self.mails for number in numbers_in(mail.envelope.text)],
            digest=hashlib.sha256(content).hexdigest(),
            is_document=is_document,
            problem=problem,
        )


def unpack(uploads: Iterable[UploadedFile]) -> Iterator[Unpacked]:
    """One at a time."""
    unpacker = _Unpacker(MAX_FILES, MAX_UNPACKED_BYTES)
    for upload in uploads:
        yield from unpacker.files_in(upload.filename, upload.content)


def unpack_mail(content: bytes) -> list[Unpacked]:
    """For a mail that nobody uploaded. There is nobody to refuse, so one that passes a limit is kept whole."""
    try:
        return list(_Unpacker(MAX_MAILED_FILES, MAX_MAILED_BYTES).files_in_mail(None, content, depth=0))
    except TooLarge:
        problem = f"This e-mail unpacks to over {MAX_MAILED_FILES} files or 200 MB. Upload the CVs in it yourself."
        mail = read_mail(content)
        return [_Route(content, _name_of(mail), [mail]).by_itself(problem)]


class _Unpacker:
    """The limits hold for a request as a whole."""

    def __init__(self, files: int, size: int) -> None:
        self._files_left, self._bytes_left = files, size

    def files_in(
        self, filename: str, content: bytes, depth: int = 0, route: _Route | None = None
    ) -> Iterator[Unpacked]:
        name = clean_name(filename)
        is_whole = depth >= MAX_NESTING or (depth > 0 and len(content) > MAX_FILE_BYTES)
        if not is_whole and _suffix(name) == ".eml":
            yield from self.files_in_mail(name, content, depth, route)
            return
        found_any = False
        try:
            for inner_name, inner in _zipped(content) if not is_whole and _suffix(name) == ".zip" else ():
                found_any = True
                self._count(files=0, size=len(inner))
                yield from self.files_in(inner_name, inner, depth + 1, route)
        except _UNREADABLE_ZIP:
            found_any = False
        if not found_any:
            self._count(files=1, size=0)
            yield route.carrying(name, content) if route else Unpacked(name, content)

    def files_in_mail(
        self, name: str | None, content: bytes, depth: int, route: _Route | None = None
    ) -> Iterator[Unpacked]:
        try:
            mail = read_mail(content)
        except UnreadableMail as unreadable:
            self._count(files=1, size=0)
            yield (route or _Route(content, name or "E-mail.eml", [])).by_itself(str(unreadable))
        else:
            route = route or _Route(content, name or _name_of(mail), [])
            yield from self._files_of(mail, depth, route.through(mail))

    def _files_of(self, mail: Mail, depth: int, route: _Route) -> Iterator[Unpacked]:
        pasted = pasted_cv(mail.body) if mail.envelope.kind == "reply" else None
        for name, content in [*mail.files, *([(PASTED_CV, pasted.encode())] if pasted else [])]:
            self._count(files=0, size=len(content))
            yield from self.files_in(name, content, depth + 1, route)
        for inner in mail.attached:
            yield from self._files_of(inner, depth, route.through(inner))
        if not (mail.files or pasted or mail.attached):
            self._count(files=1, size=0)
            yield route.by_itself()

    def _count(self, files: int, size: int) -> None:
        self._files_left -= files
        self._bytes_left -= size
        if self._files_left < 0 or self._bytes_left < 0:
            raise TooLarge(f"One upload may unpack to {MAX_FILES:,} files and 1 GB. Split it, and send the parts.")


def without_original(file: Unpacked, clean: Callable[[str], str] = without_links) -> Unpacked:
    """Of the mail around a file, only its text is left, and that without its links."""
    assert file.mail
    envelope = file.mail.envelope.model_copy(update={"text": clean(file.mail.envelope.text)})
    text = f"Message-ID: {envelope.message_id}\nSubject: {envelope.subject}\n\n{envelope.text}".encode()
    mail = file.mail.model_copy(update={"envelope": envelope})
    return Unpacked(file.filename, file.content if mail.is_document else text, mail, text)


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


def _name_of(mail: Mail) -> str:
    return clean_name(f"{mail.envelope.subject[:80].replace('/', ' ') or 'E-mail'}.eml")
