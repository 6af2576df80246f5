"""PDF: visible text from each page, put into reading order."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from anyascii import anyascii

from services.document_parsing.reader.document import (
    HIDDEN_TEXT,
    MAX_PAGES,
    Document,
    Unreadable,
    check_length,
)
from services.document_parsing.reader.formats.glyphs import read_fragments
from services.document_parsing.reader.formats.layout import Page, reading_order
from services.document_parsing.reader.formats.tables import with_table_cells
from services.document_parsing.reader.lexicon import heading_kind

_SCANNED = "The PDF is a scan or a picture, with no text to read. Ask for the original PDF or DOCX."
_PARTLY_SCANNED = "Some pages of the PDF are pictures, and were not read. Look at the file itself."
_RECOGNISED = "The text was recognised from a scan and may differ from the page. Check it against the file."
_GARBLED = "The PDF may look right, but the text inside it is garbled. Ask for a DOCX or a newly exported PDF."


def read_pdf(content: bytes) -> Document:
    pages, issues, characters = [], [], 0
    targets: list[str] = []
    with closing(_open(content)) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                check_length(characters)
                fragments = read_fragments(page, text)
                shown = [fragment for fragment in fragments if not fragment.hidden]
                if not shown and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    shown = [fragment for fragment in fragments if fragment.unpainted]
                    issues.append(_RECOGNISED if shown else _PARTLY_SCANNED)
                if sum(len(f.text) for f in fragments) - sum(len(f.text) for f in shown) > 2:
                    issues.append(HIDDEN_TEXT)
                pages.append(Page(with_table_cells(shown, page, content, number), *page.get_size()))
                targets += _link_targets(pdf, page)
    document = Document(reading_order(pages), targets, list(dict.fromkeys(issues)))
    if _PARTLY_SCANNED in issues and len(document.text) < 50:
        raise Unreadable(_SCANNED)
    if HIDDEN_TEXT not in issues and _is_garbled(document, characters):
        raise Unreadable(_GARBLED)
    return document


def _open(content: bytes) -> pdfium.PdfDocument:
    if b"endobj" in content.rpartition(b"%%EOF")[2]:  # PDFium would read what is left as if it were the whole.
        raise EOFError
    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is protected by a password. Ask for a copy without one.") from error
        raise
    if len(pdf) > MAX_PAGES:
        pdf.close()
        raise Unreadable(f"The PDF has more than {MAX_PAGES} pages. Ask for the CV alone.")
    return pdf


def _link_targets(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, position, link):
        target = ctypes.create_string_buffer(2048)
        raw.FPDFAction_GetURIPath(pdf, raw.FPDFLink_GetAction(link), target, len(target))
        yield target.value.decode(errors="ignore")


def _is_garbled(document: Document, characters: int) -> bool:
    """A wrong character map gives symbols in place of letters, or letters that spell no language."""
    if characters < 80 or any(heading_kind(line.text) for line in document.lines):
        return False
    letters = "".join(filter(str.isalpha, document.text))
    latin = "".join(re.findall("[A-Za-z\xc0-\u024f]", letters))
    vowels = len(re.findall("[aeiouy]", anyascii(latin).lower()))
    is_unspeakable = vowels < 0.27 * len(latin) or sum(map(str.isascii, latin)) < 0.5 * len(latin)
    return len(letters) < 0.25 * characters or (len(latin) > 0.8 * len(letters) and is_unspeakable)
