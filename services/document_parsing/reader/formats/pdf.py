"""PDF: visible text from each page, put into reading order. Pages that are pictures of text are recognised."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from anyascii import anyascii

from services.document_parsing.reader.document import (
    HIDDEN_TEXT,
    ILLEGIBLE,
    MAX_PAGES,
    MAX_SCANNED_PAGES,
    RECOGNISED,
    Document,
    NeedsOcr,
    Unreadable,
    check_length,
)
from services.document_parsing.reader.formats.glyphs import read_fragments
from services.document_parsing.reader.formats.layout import Fragment, Page, reading_order
from services.document_parsing.reader.formats.ocr import PAGE_PIXELS, recognise
from services.document_parsing.reader.formats.plumbing import regrouped, with_table_rows
from services.document_parsing.reader.formats.shapes import cell_walls, shapes_on, with_bullets
from services.document_parsing.reader.lexicon import heading_kind

_SCANNED = "The PDF is a scan or a picture, with no text to read. Ask for the original PDF or DOCX."
_PARTLY_SCANNED = "Some pages of the PDF are pictures, and were not read. Look at the file itself."
_GARBLED = "The PDF may look right, but the text inside it is garbled. Ask for a DOCX or a newly exported PDF."
_STAMP_CHARACTERS = 120
"""A scanning app may write this much on a page."""
_OUTLINE_SEGMENTS = 1000


class _Sheet(NamedTuple):
    page: Page
    """Its visible text."""
    characters: int
    is_picture: bool
    hides_text: bool
    layer: list[Fragment]
    """What the scanner recognised, and laid invisibly over or under its picture."""
    links: list[str]


def read_pdf(content: bytes, tesseract: str | None) -> Document:
    with closing(_open(content)) as pdf:
        sheets = list(_sheets(pdf, content))
        document = _document(sheets, [sheet.page for sheet in sheets])
        if HIDDEN_TEXT not in document.issues and _is_garbled(document, sum(sheet.characters for sheet in sheets)):
            if tesseract is None:
                raise NeedsOcr(_GARBLED)
            sheets = [sheet._replace(page=sheet.page._replace(fragments=[]), is_picture=True) for sheet in sheets]
        if not any(sheet.is_picture for sheet in sheets):
            return document
        return _recognised(pdf, sheets, tesseract) if tesseract else _unrecognised(sheets)


def _sheets(pdf: pdfium.PdfDocument, content: bytes) -> Iterator[_Sheet]:
    characters = 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            check_length(characters)
            walls = cell_walls(shapes := shapes_on(page))
            fragments = read_fragments(page, text, walls)
            shown, hidden = [f for f in fragments if not f.hidden], [f for f in fragments if f.hidden]
            is_picture = _length(shown) < _STAMP_CHARACTERS and _is_picture(page, has_text=bool(shown))
            # pdfplumber would bring hidden letters back.
            shown = with_bullets(shown if hidden else regrouped(shown, content, number), shapes)
            yield _Sheet(
                Page(with_table_rows(shown, content, number) if walls and shown else shown, *page.get_size()),
                characters=0 if is_picture else text.count_chars(),
                is_picture=is_picture,
                hides_text=not is_picture and _length(hidden) > 2,
                layer=[fragment for fragment in hidden if fragment.unpainted] if is_picture else [],
                links=list(_link_targets(pdf, page)),
            )


def _is_picture(page: pdfium.PdfPage, *, has_text: bool) -> bool:
    """Design programs may also turn every letter into a drawing."""
    objects = list(page.get_objects())
    pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not has_text:
        outlines = sum(raw.FPDFPath_CountSegments(each) for each in objects if each.type == raw.FPDF_PAGEOBJ_PATH)
        return bool(pictures) or outlines > _OUTLINE_SEGMENTS
    bounds = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > 0.4 * page.get_width() * page.get_height())


def _recognised(pdf: pdfium.PdfDocument, sheets: list[_Sheet], tesseract: str) -> Document:
    """A scanner's own layer is passed over, because nothing ties it to what the page shows."""
    pictures = [number for number, sheet in enumerate(sheets) if sheet.is_picture]
    pages, is_recognised = [sheet.page for sheet in sheets], False
    for number in pictures[:MAX_SCANNED_PAGES]:
        with closing(pdf[number]) as page:
            picture = page.render(PAGE_PIXELS / max(page.get_size()), grayscale=True).to_pil()
        found = recognise(picture, tesseract)
        # A page that is only decorated with a picture keeps its exact text.
        if _length(found.fragments) > 1.2 * _length(pages[number].fragments):
            pages[number], is_recognised = found, True
    document = _document(sheets, pages, is_recognised=is_recognised)
    if not document.lines:
        raise Unreadable(ILLEGIBLE)
    document.issues += [_PARTLY_SCANNED] * (len(pictures) > MAX_SCANNED_PAGES)
    return document


def _unrecognised(sheets: list[_Sheet]) -> Document:
    """The best that can be had without Tesseract."""
    pages = [sheet.page._replace(fragments=sheet.page.fragments + sheet.layer) for sheet in sheets]
    if all(sheet.is_picture and not sheet.layer for sheet in sheets if sheet.is_picture or sheet.page.fragments):
        raise NeedsOcr(_SCANNED)
    document = _document(sheets, pages, is_recognised=any(sheet.layer for sheet in sheets))
    document.issues += [_PARTLY_SCANNED] * any(sheet.is_picture and not sheet.layer for sheet in sheets)
    return replace(document, needs_ocr=True)


def _document(sheets: list[_Sheet], pages: list[Page], *, is_recognised: bool = False) -> Document:
    issues = [RECOGNISED] * is_recognised + [HIDDEN_TEXT] * any(sheet.hides_text for sheet in sheets)
    links = [link for sheet in sheets for link in sheet.links]
    return Document(reading_order(pages), links, issues, is_recognised=is_recognised)


def _length(fragments: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in fragments)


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
