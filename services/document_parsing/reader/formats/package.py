"""The zip that a DOCX or an ODT file is."""

import re
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from services.document_parsing.reader.document import MAX_BYTES, MAX_UNPACKED_BYTES, Unreadable

_PICTURE = re.compile(r"(?:word/media|Pictures)/.+\.(?:png|jpe?g|tiff?)", re.IGNORECASE)


def xml_parts(archive: ZipFile, names: list[str]) -> list[Element]:
    parts = _unpack(archive, names, MAX_UNPACKED_BYTES)
    return [etree.fromstring(part, etree.XMLParser(resolve_entities=False)) for part in parts]


def pictures_in(archive: ZipFile) -> list[bytes]:
    return _unpack(archive, list(filter(_PICTURE.fullmatch, archive.namelist())), 2 * MAX_BYTES)


def _unpack(archive: ZipFile, names: list[str], limit: int) -> list[bytes]:
    """No part is read past the size that it declares."""
    entries = [archive.getinfo(name) for name in names]
    if sum(entry.file_size for entry in entries) > limit:
        raise Unreadable(f"The document unpacks to more than {limit // 1024**2} MB. Ask for a PDF of it.")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise BadZipFile  # Python unpacks the other methods without a bound on memory.
    return [archive.open(entry).read(entry.file_size) for entry in entries]
