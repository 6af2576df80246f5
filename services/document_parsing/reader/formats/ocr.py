"""Recognises the text in a picture of a page with Tesseract, and places it as a PDF's text is placed."""

import io
import math
import re
import subprocess
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element
from PIL import Image, ImageChops, ImageFilter, ImageOps

from services.document_parsing.reader.document import Run, Style, tidy
from services.document_parsing.reader.formats.layout import Fragment, Page

LANGUAGES = ("spa", "deu", "fra", "eng")
"""Tesseract keeps the first one's reading of a word when it is fairly sure, and English would drop accents."""
PAGE_PIXELS = 2800
"""Along the longer side, which for A4 is 240 to the inch."""

_PAGE_POINTS = 842
_SURE = 75
_LEGIBLE = 50
_MAX_SLOPE = 0.012
_BULLET = re.compile(r"[e¢©°«»*+=■●®]|[oe]{2}")


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float


class _Row(NamedTuple):
    """In pixels."""

    words: list[_Word]
    baseline: float
    slope: float
    size: float
    is_upright: bool


def recognise(picture: Image.Image, tesseract: str) -> Page:
    """The page comes upright and straight, at the size of A4. If it is illegible it has no text."""
    ink = _ink(picture)
    rows = _rows(ink, tesseract)
    if _confidence(rows) < _SURE:
        ink, rows = _turned(ink, rows, tesseract)
    slope = median([row.slope for row in rows if len(row.words) > 3] or [0])
    if abs(slope) > _MAX_SLOPE:
        ink = ink.rotate(math.degrees(math.atan(slope)), Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        rows, slope = _rows(ink, tesseract), 0
    scale = _PAGE_POINTS / PAGE_PIXELS
    rows = [row for row in rows if not _is_noise(row)] if _confidence(rows) > _LEGIBLE else []
    usual = median([row.size for row in rows for _ in row.words] or [0])
    fragments = [fragment for row in rows for fragment in _fragments(row, usual, slope, scale)]
    return Page([fragment for fragment in fragments if fragment.runs], ink.width * scale, ink.height * scale)


def _ink(picture: Image.Image) -> Image.Image:
    """What differs from its surroundings, dark on white: this evens out shadows, and turns a dark sidebar light."""
    grey = ImageOps.contain(picture.convert("L"), (PAGE_PIXELS, PAGE_PIXELS), Image.Resampling.BICUBIC)
    small = grey.resize((max(grey.width // 8, 1), max(grey.height // 8, 1)), Image.Resampling.NEAREST)
    paper = small.filter(ImageFilter.MedianFilter(15)).resize(grey.size, Image.Resampling.BILINEAR)
    return ImageOps.invert(ImageOps.autocontrast(ImageChops.difference(grey, paper), cutoff=(0, 0.2)))


def _turned(ink: Image.Image, rows: list[_Row], tesseract: str) -> tuple[Image.Image, list[_Row]]:
    """Tesseract's own guess at the orientation is often wrong for a sparse page, so each is tried."""
    best = ink, rows
    for degrees in (180, 270, 90) if all(row.is_upright for row in rows) else (270, 90, 180):
        turned = ink.rotate(degrees, expand=True)
        best = max(best, (turned, _rows(turned, tesseract)), key=lambda attempt: _confidence(attempt[1]))
        if _confidence(best[1]) >= _SURE:
            break
    return best


def _rows(ink: Image.Image, tesseract: str) -> list[_Row]:
    file = io.BytesIO()
    ink.save(file, "PPM")
    options = ["-l", "+".join(LANGUAGES), "--dpi", "240", "-c", "tessedit_create_hocr=1"]
    found = subprocess.run([tesseract, "stdin", "stdout", *options], input=file.getvalue(), capture_output=True)
    if found.returncode:
        raise ChildProcessError(f"Tesseract ended with {found.returncode}.")
    root = etree.fromstring(found.stdout, etree.XMLParser(resolve_entities=False, recover=True))
    lines = [span for span in root.iter("{*}span") if "x_size" in span.get("title", "")]
    return [row for row in map(_row, lines) if row.words]


def _row(line: Element) -> _Row:
    facts = _facts(line)
    slope, offset = facts.get("baseline", [0, 0])
    words = []
    for word in line:
        (left, _, right, _), [confidence] = _facts(word)["bbox"], _facts(word)["x_wconf"]
        if text := "".join(map(str, word.itertext())).strip():
            words.append(_Word(text, left, right, confidence))
    left, _, _, bottom = facts["bbox"]
    return _Row(words, bottom + offset - slope * left, slope, facts["x_size"][0], "textangle" not in facts)


def _facts(element: Element) -> dict[str, list[float]]:
    facts = (fact.split() for fact in element.get("title", "").split(";"))
    return {name: [float(number) for number in numbers] for name, *numbers in facts}


def _confidence(rows: list[_Row]) -> float:
    """Out of 100, by letter. Text on its side counts for nothing."""
    words = [(len(word.text), word.confidence * row.is_upright) for row in rows for word in row.words]
    return sum(length * confidence for length, confidence in words) / (sum(length for length, _ in words) or 1)


def _is_noise(row: _Row) -> bool:
    """Icons, photos and the corners of boxes come as a few doubtful letters."""
    letters = sum(char.isalnum() for word in row.words for char in word.text)
    return not letters or _confidence([row]) < (_SURE if letters < 4 else _LEGIBLE / 2)


def _fragments(row: _Row, usual: float, page_slope: float, scale: float) -> Iterator[Fragment]:
    """Sizes are only estimates, so those near the usual one are taken to be it."""
    size = usual if 0.75 < row.size / usual < 1.25 else row.size
    first, *others = row.words
    stretches = [[first._replace(text="•") if others and _BULLET.fullmatch(first.text) else first]]
    for word in others:
        if word.left - stretches[-1][-1].right > 1.2 * size:
            stretches.append([])
        stretches[-1].append(word)
    for words in stretches:
        left, right = words[0].left, words[-1].right
        baseline = row.baseline + (row.slope - page_slope) * left
        shift = page_slope * baseline
        runs = tidy([Run(" ".join(word.text for word in words), Style(round(size * scale)))])
        box = left + shift, baseline - 0.8 * size, right + shift, baseline + 0.2 * size
        yield Fragment(runs, box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale)
