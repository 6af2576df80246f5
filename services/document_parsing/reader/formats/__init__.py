"""Decides a file's format from its content and reads it."""

import re

from services.document_parsing.reader.document import MAX_BYTES, Document, OtherFormat, Unreadable
from services.document_parsing.reader.formats.pdf import read_pdf
from services.document_parsing.reader.formats.plain import read_plain
from services.document_parsing.reader.formats.word import read_word

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    "an old Word or Office file (DOC, XLS or PPT)": _OFFICE_CONTAINER,
    "an RTF document": rb"\s*\{\\rtf",
    "an OpenDocument file (such as ODT)": rb"PK.{28}mimetypeapplication/vnd\.oasis",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*"
    rb"|RIFF....WEBP|....ftyp(?:hei|mif|avif)|BM....\0\0",
    "an archive": rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf",
    "a program": rb"\x7fELF|MZ.\0",
}


def read_document(content: bytes) -> Document:
    if len(content) > MAX_BYTES:
        raise Unreadable(f"The file is larger than {MAX_BYTES // 1024**2} MB. Ask for a smaller copy.")
    if content.startswith(_OFFICE_CONTAINER) and "EncryptedPackage".encode("utf-16-le") in content:
        raise Unreadable("The Office file is protected by a password. Ask for a copy without one.")
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            raise OtherFormat(kind)
    try:
        document = _read(content)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # Parsers of PDF, ZIP and XML raise nearly anything on damaged input.
        raise Unreadable("The file is damaged or incomplete. Ask for it to be sent again.") from error
    if not document.lines:
        raise Unreadable("The file is empty or holds no visible text. Ask for a copy with the CV as text.")
    return document


def _read(content: bytes) -> Document:
    if content.startswith(b"PK\x03\x04"):
        return read_word(content)
    return read_pdf(content) if b"%PDF-" in content[:1024] else read_plain(content)
