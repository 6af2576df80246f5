"""Scans and photographs."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice

from PIL import Image, ImageOps, ImageSequence

from services.document_parsing.reader.document import (
    ILLEGIBLE,
    MAX_PIXELS,
    MAX_SCANNED_PAGES,
    RECOGNISED,
    Document,
    NeedsOcr,
    Unreadable,
)
from services.document_parsing.reader.formats.layout import reading_order
from services.document_parsing.reader.formats.ocr import PAGE_PIXELS, recognise

_TOO_LARGE = f"The picture has more than {MAX_PIXELS // 10**6} million pixels. Ask for a smaller copy."


def read_pictures(files: Iterable[bytes], tesseract: str | None) -> Document:
    if tesseract is None:
        raise NeedsOcr("The file is a scan or a picture, with no text to read. Ask for the original PDF or DOCX.")
    pictures = list(islice((page for file in files for page in _pages(file)), MAX_SCANNED_PAGES + 1))
    if len(pictures) > MAX_SCANNED_PAGES:
        raise Unreadable(f"The scan has more than {MAX_SCANNED_PAGES} pages. Ask for the CV alone.")
    lines = reading_order([recognise(picture, tesseract) for picture in pictures])
    if not lines:
        raise Unreadable(ILLEGIBLE)
    return Document(lines, issues=[RECOGNISED], is_recognised=True)


def _pages(content: bytes) -> Iterator[Image.Image]:
    """Further frames are pages only in a TIFF; elsewhere they are animation or a camera's previews."""
    Image.MAX_IMAGE_PIXELS = None  # Checked below, once a JPEG has been told to unpack at a smaller scale.
    with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP"]) as file:
        file.draft("L", (PAGE_PIXELS, PAGE_PIXELS))
        for frame in ImageSequence.Iterator(file) if file.format == "TIFF" else [file]:
            if frame.width * frame.height > MAX_PIXELS:
                raise Unreadable(_TOO_LARGE)
            yield _on_paper(ImageOps.exif_transpose(frame))


def _on_paper(picture: Image.Image) -> Image.Image:
    """In grey, with square pixels, which a fax does not have."""
    across, down = picture.info.get("dpi") or (1, 1)
    height = picture.height * (float(across / down) if across and down and 0.4 < across / down < 2.5 else 1)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value * (1 / 256))
    if picture.has_transparency_data:
        ink, opacity = picture.convert("RGBA").convert("LA").split()
        picture = Image.composite(ink, Image.new("L", picture.size, 255), opacity)
    scale = PAGE_PIXELS / max(picture.width, height)
    return picture.convert("L").resize((max(round(picture.width * scale), 1), max(round(height * scale), 1)))
