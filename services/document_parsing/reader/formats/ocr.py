"""Recognises the text in a picture of a page with Tesseract, and places it as a PDF's text is placed."""

import io
import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element
from PIL import Image, ImageChops, ImageFilter, ImageOps

from services.document_parsing.reader.document import Run, Style, tidy
from services.document_parsing.reader.formats.layout import Fragment, Page

LANGUAGES = ("fra", "deu", "spa", "eng")
"""Tesseract favours the first. French knows the most accents, where English would drop them."""
PAGE_PIXELS = 2800
"""Along the longer side, which for A4 is 240 to the inch."""

_PAGE_POINTS = 842
_SURE = 75
_LEGIBLE = 50
_SURE_OF_ADDRESS = 60
"""A misread e-mail address would reach a stranger, so a doubtful one is left out."""
_BOLD_STROKE = 1.25
_MAX_SKEW_DEGREES = 10
_BROKEN_ADDRESS = re.compile(r"(@[\w-]+\.) ([a-z]{2,3}\b)")
_SPANISH = re.compile(r"^(?:y|el|los|las|del|con|para)$|ñ|ci[oó]n$|encia$")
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
    size: float
    is_upright: bool


def recognise(picture: Image.Image, tesseract: str) -> Page:
    """The page comes upright and straight, at the size of A4. If it is illegible it has no text."""
    ink, rows = _upright(_ink(picture), tesseract)
    words = [word.text.lower() for row in rows for word in row.words]
    if sum(bool(_SPANISH.search(word)) for word in words) > max(0.03 * len(words), 2):
        rows = _rows(ink, tesseract, first="spa")
    scale = _PAGE_POINTS / PAGE_PIXELS
    rows = [row for row in rows if not _is_noise(row)] if _confidence(rows) > _LEGIBLE else []
    usual = median([row.size for row in rows for _ in row.words] or [0])
    found = [(fragment, _stroke(ink, fragment, scale)) for row in rows for fragment in _fragments(row, usual, scale)]
    usual_stroke = median([stroke for fragment, stroke in found for _ in fragment.text] or [0])
    fragments = [_in_bold(fragment) if stroke > _BOLD_STROKE * usual_stroke else fragment for fragment, stroke in found]
    return Page(fragments, ink.width * scale, ink.height * scale)


def _ink(picture: Image.Image) -> Image.Image:
    """What differs from its surroundings, dark on white: this evens out shadows, and turns a dark sidebar light."""
    grey = ImageOps.contain(picture.convert("L"), (PAGE_PIXELS, PAGE_PIXELS), Image.Resampling.BICUBIC)
    small = grey.resize((max(grey.width // 8, 1), max(grey.height // 8, 1)), Image.Resampling.NEAREST)
    paper = small.filter(ImageFilter.MedianFilter(15)).resize(grey.size, Image.Resampling.BILINEAR)
    return ImageOps.invert(ImageOps.autocontrast(ImageChops.difference(grey, paper), cutoff=(0, 0.2)))


def _upright(ink: Image.Image, tesseract: str) -> tuple[Image.Image, list[_Row]]:
    """The page is turned until it reads well."""
    attempts = []
    for degrees in (0, 270, 180, 90):
        turned = _straightened(ink.rotate(degrees, expand=True))
        attempts.append((turned, rows := _rows(turned, tesseract)))
        if not rows or _confidence(rows) >= _SURE:
            break
    return max(attempts, key=lambda attempt: _confidence(attempt[1]))


def _straightened(ink: Image.Image) -> Image.Image:
    """Lines are level where the page's rows alternate most sharply between ink and paper."""
    small = ink.reduce(4)

    def sharpness(degrees: float) -> int:
        turned = small.rotate(degrees, Image.Resampling.BILINEAR, fillcolor=255)
        rows = turned.resize((1, small.height), Image.Resampling.BOX).tobytes()
        return sum((one - other) ** 2 for one, other in pairwise(rows))

    rough = max(sorted(range(-_MAX_SKEW_DEGREES, _MAX_SKEW_DEGREES + 1), key=abs), key=sharpness)
    degrees = max((rough + tenths / 10 for tenths in sorted(range(-6, 7), key=abs)), key=sharpness)
    return ink.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255) if abs(degrees) > 0.1 else ink


def _rows(ink: Image.Image, tesseract: str, first: str = LANGUAGES[0]) -> list[_Row]:
    file = io.BytesIO()
    ink.save(file, "PPM")
    options = ["-l", "+".join(dict.fromkeys([first, *LANGUAGES])), "--dpi", "240", "-c", "tessedit_create_hocr=1"]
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
        text = "".join(map(str, word.itertext())).strip()
        if text and ("@" not in text or confidence > _SURE_OF_ADDRESS):
            words.append(_Word(text, left, right, confidence))
    left, _, right, bottom = facts["bbox"]
    return _Row(words, bottom + offset + slope * (right - left) / 2, facts["x_size"][0], "textangle" not in facts)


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


def _fragments(row: _Row, usual: float, scale: float) -> Iterator[Fragment]:
    """Sizes are only estimates, so those near the usual one are taken to be it."""
    size = usual if 0.75 < row.size / usual < 1.25 else row.size
    stretches: list[list[_Word]] = []
    for word in row.words:
        if not stretches or word.left - stretches[-1][-1].right > 1.2 * size:
            stretches.append([])
        stretches[-1].append(word)
    for words in stretches:
        first, *others = words
        if others and _BULLET.fullmatch(first.text):
            words[0] = first._replace(text="•")
        elif others and len(first.text) == 1 and first.confidence < _SURE:  # An icon.
            words = others
        text = _BROKEN_ADDRESS.sub(r"\1\2", " ".join(word.text for word in words)).strip("| ")
        box = words[0].left, row.baseline - 0.8 * size, words[-1].right, row.baseline + 0.2 * size
        is_mark = len(text) == 1 and size != usual
        if not is_mark and (runs := tidy([Run(text, Style(max(round(size * scale), 1)))])):
            yield Fragment(runs, box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale)


def _stroke(ink: Image.Image, fragment: Fragment, scale: float) -> float:
    """How thick its letters are for their size. The thinner half counts, as a line may only begin in bold."""
    thicknesses = []
    for left, right in pairwise((fragment.left, (fragment.left + fragment.right) / 2, fragment.right)):
        half = ink.crop((left / scale, fragment.top / scale, right / scale + 1, fragment.bottom / scale + 1))
        letters = ImageOps.autocontrast(half).point(lambda grey: grey < 128).tobytes()
        thicknesses.append(letters.count(1) / (letters.count(b"\0\1") or 1))
    return min(thicknesses) / fragment.size


def _in_bold(fragment: Fragment) -> Fragment:
    return replace(fragment, runs=[Run(text, style._replace(bold=True)) for text, style in fragment.runs])
