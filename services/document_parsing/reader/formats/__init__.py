"""Decides a file's format from its content and reads it."""

import io
import re
from zipfile import ZipFile

from services.document_parsing.reader.document import MAX_BYTES, Document, OtherFormat, Unreadable
from services.document_parsing.reader.formats.old_word import read_old_word
from services.document_parsing.reader.formats.opendocument import read_opendocument
from services.document_parsing.reader.formats.package import pictures_in
from services.document_parsing.reader.formats.pdf import read_pdf
from services.document_parsing.reader.formats.picture import read_pictures
from services.document_parsing.reader.formats.plain import decode, read_plain
from services.document_parsing.reader.formats.rtf import read_rtf
from services.document_parsing.reader.formats.web import read_web_page
from services.document_parsing.reader.formats.word import is_word, read_word

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0", re.DOTALL)
_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|meta|body|div|style|table|h1|p|section)\b",
    re.IGNORECASE | re.DOTALL,
)
_OTHER_FORMATS = {
    "a HEIC or AVIF picture": rb"....ftyp(?:hei|mif|avif)",
    "an archive": rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf",
    "a program": rb"\x7fELF|MZ.\0",
}
_OTHER_PACKAGES = {
    "xl/workbook.xml": "a spreadsheet",
    "ppt/presentation.xml": "a presentation",
    "Index/Document.iwa": "an Apple Pages document",
}


def read_document(content: bytes, tesseract: str | None) -> Document:
    if len(content) > MAX_BYTES:
        raise Unreadable(f"The file is larger than {MAX_BYTES // 1024**2} MB. Ask for a smaller copy.")
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            raise OtherFormat(kind)
    try:
        document = _read(content, tesseract)
    except (Unreadable, MemoryError):
        raise
    except ChildProcessError as error:
        raise Unreadable("Text recognition failed on this scan. Ask for the original PDF or DOCX.") from error
    except Exception as error:  # Parsers raise nearly anything on damaged input.
        raise Unreadable("The file is damaged or incomplete. Ask for it to be sent again.") from error
    if not document.lines:
        raise Unreadable("The file is empty or holds no visible text. Ask for a copy with the CV as text.")
    return document


def _read(content: bytes, tesseract: str | None) -> Document:
    if content.startswith(b"PK\x03\x04"):
        with ZipFile(io.BytesIO(content)) as archive:
            return _read_package(archive, tesseract)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_old_word(content)
    if _PICTURE.match(content):
        return read_pictures([content], tesseract)
    if re.match(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", content):
        return read_rtf(content)
    if b"%PDF-" in content[:1024]:
        return read_pdf(content, tesseract)
    text = decode(content)
    return read_web_page(text) if _WEB_PAGE.match(text) else read_plain(text)


def _read_package(archive: ZipFile, tesseract: str | None) -> Document:
    names = archive.namelist()
    if is_word(archive):
        document = read_word(archive)
    elif "mimetype" in names and archive.open("mimetype").read(39) == b"application/vnd.oasis.opendocument.text":
        document = read_opendocument(archive)
    else:
        kinds = _OTHER_PACKAGES | {"content.xml": "a spreadsheet, presentation or drawing"}
        raise OtherFormat(next((kinds[name] for name in names if name in kinds), "an archive"))
    # People paste a scan into an empty document.
    if not document.lines and (pictures := pictures_in(archive)):
        return read_pictures(pictures, tesseract)
    return document
