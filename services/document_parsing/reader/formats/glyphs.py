"""Gathers the glyphs of a PDF page into fragments of text, and marks those that nobody can see."""

import ctypes
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median_low
from string import ascii_letters
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from services.document_parsing.reader.document import MIN_VISIBLE_POINTS, Run, Style, tidy
from services.document_parsing.reader.formats.layout import Fragment
from services.document_parsing.reader.formats.shapes import Shape

_BOLD = re.compile(r"bold|black|heavy|demi|medi|cmbx|sfbx", re.IGNORECASE)
_ITALIC = re.compile(r"ital|oblique|-\w*It\b|cmti|sfti", re.IGNORECASE)
_ICON_FONT = re.compile(r"awesome|icon|marvosym|ifsym", re.IGNORECASE)
_BULLET_FONT = re.compile(r"dings|dingbat", re.IGNORECASE)
_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ˘˚", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u030a", strict=True))
# PDFium's hyphen at the end of a line, TeX's ligatures and Adobe's small capitals.
_CODES = {2: "-", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"} | {0xF700 + c: chr(c) for c in range(48, 123)}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\ufb1d-\ufefc]")
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")
_PICTURE_PIXELS = 500
_GREYS = bytes(range(256))
_HEADLINE_POINTS = 14


class _Pen(NamedTuple):
    """How a stretch of text is drawn."""

    style: Style
    grey: int = 0
    unpainted: bool = False
    symbol: str = ""
    """What stands for every glyph of a font of pictures: a bullet, or a gap for an icon."""
    slanted: bool = False


class _Glyph(NamedTuple):
    char: str
    after_space: bool
    pen: _Pen
    left: float
    top: float
    right: float
    bottom: float


def read_fragments(page: pdfium.PdfPage, text: pdfium.PdfTextPage, walls: list[Shape]) -> list[Fragment]:
    stretches: list[list[_Glyph]] = []
    for glyph in _glyphs(page, text):
        if (
            stretches
            and _follows(stretches[-1][-1], glyph)
            and not (walls and _parted(stretches[-1][-1], glyph, walls))
        ):
            stretches[-1].append(glyph)
        else:
            stretches.append([glyph])
    if not stretches:
        return []
    scale = _PICTURE_PIXELS / max(page.get_size())
    picture = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False).to_pil()
    fragments = []
    for stretch in stretches:
        pieces = [list(glyphs) for _, glyphs in groupby(_as_read(stretch), lambda glyph: glyph.pen)]
        for hidden, group in groupby(pieces, lambda piece: _is_hidden(piece, picture, scale)):
            fragments.append(_fragment(list(group), hidden))
    return [fragment for fragment in fragments if fragment.runs]


def _glyphs(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[_Glyph]:
    """In drawing order, placed in points from the top left of the page as it is shown."""
    handle, box, rotation = text.raw, raw.FS_RECTF(), page.get_rotation()
    x0, y0, x1, y1 = page.get_bbox()
    last_drawing, last_font, gap = None, None, ""
    pen = _Pen(Style())
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        char = _CODES.get(code) or chr(min(code, 0x10FFFF))
        if char.isspace():
            gap += char
            continue
        drawing = raw.FPDFText_GetTextObject(handle, index)
        if bytes(drawing) != last_drawing:
            # Some programs draw each glyph apart, and asking for every one's pen is slow.
            font = bytes(raw.FPDFTextObj_GetFont(drawing))
            if gap or font != last_font:
                pen = _pen(handle, index, rotation)
            elif pen.style.size > _HEADLINE_POINTS:  # Only a change of colour may part two names.
                pen = pen._replace(style=pen.style._replace(colour=_pen(handle, index, rotation).style.colour))
            last_drawing, last_font = bytes(drawing), font
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        if rotation == 0:
            place = box.left - x0, y1 - box.top, box.right - x0, y1 - box.bottom
        elif rotation == 90:
            place = box.bottom - y0, box.left - x0, box.top - y0, box.right - x0
        elif rotation == 180:
            place = x1 - box.right, box.bottom - y0, x1 - box.left, box.top - y0
        else:
            place = y1 - box.top, x1 - box.right, y1 - box.bottom, x1 - box.left
        # PDFium takes some sparse pages for vertical writing, and ends a line after each letter.
        yield _Glyph(pen.symbol or char, bool(gap.strip("\r\n")), pen, *place)
        gap = ""


def _pen(text: raw.FPDF_TEXTPAGE, index: int, rotation: int) -> _Pen:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    raw.FPDFText_GetFillColor(text, index, red, green, blue, alpha)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
    bold, italic, symbol = _traits(name.value.decode("latin-1"))
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    colour = f"{red.value:02x}{green.value:02x}{blue.value:02x}"
    return _Pen(
        Style(round(size, 1), bold, italic, colour),
        grey=round(0.3 * red.value + 0.59 * green.value + 0.11 * blue.value),
        unpainted=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or alpha.value < 13,
        symbol=symbol,
        slanted=math.cos(math.atan2(matrix.b, matrix.a) - math.radians(rotation)) < 0.9,
    )


@lru_cache
def _traits(font: str) -> tuple[bool, bool, str]:
    symbol = "\t" if _ICON_FONT.search(font) else "•" if _BULLET_FONT.search(font) else ""
    return bool(_BOLD.search(font)), bool(_ITALIC.search(font)), symbol


def _follows(last: _Glyph, glyph: _Glyph) -> bool:
    size = max(last.pen.style.size, glyph.pen.style.size)
    if glyph.pen.slanted:
        return last.pen == glyph.pen and math.dist((last.left, last.top), (glyph.left, glyph.top)) < 2 * size
    if abs(glyph.top + glyph.bottom - last.top - last.bottom) / 2 > 0.6 * size:
        return False
    if last.left - size / 2 <= glyph.left < last.right + size * (1.2 if last.pen == glyph.pen else 0.8):
        return True
    return _runs_leftwards(last) and _runs_leftwards(glyph)


def _parted(last: _Glyph, glyph: _Glyph, walls: list[Shape]) -> bool:
    middle = (glyph.top + glyph.bottom) / 2
    return glyph.left - last.right > 1 and any(
        last.right - 1 < wall.left < glyph.left and wall.top < middle < wall.bottom for wall in walls
    )


def _runs_leftwards(glyph: _Glyph) -> bool:
    return bool(_RIGHT_TO_LEFT.match(glyph.char))


def _as_read(stretch: list[_Glyph]) -> Iterator[_Glyph]:
    """Arabic and Hebrew are drawn in any order, and read from the right."""
    for leftwards, group in groupby(stretch, _runs_leftwards):
        if leftwards:
            glyphs = sorted(group, key=lambda glyph: -glyph.right)
            yield glyphs[0]._replace(after_space=True)
            for last, glyph in pairwise(glyphs):
                yield glyph._replace(after_space=last.left - glyph.right > 0.2 * glyph.pen.style.size)
        else:
            yield from group


def _is_hidden(glyphs: list[_Glyph], picture: Image.Image, scale: float) -> bool:
    """Tiny, off the page, the colour of its background, or covered up."""
    pen = glyphs[0].pen
    left, top, right, bottom = (edge * scale for edge in _box(glyphs))
    box = max(left, 0), max(top, 0), min(right + 1, picture.width), min(bottom + 1, picture.height)
    if pen.unpainted or pen.style.size < MIN_VISIBLE_POINTS or box[0] >= box[2] or box[1] >= box[3]:
        return True
    greys = picture.resize((12, 6), Image.Resampling.NEAREST, box).tobytes()
    alike = 1 - len(greys.translate(None, _GREYS[max(pen.grey - 15, 0) : pen.grey + 16])) / len(greys)
    # White text may lie across visible text, whose ink is then in the sample too.
    if alike > (0.4 if pen.grey > 240 and pen.style.size < _HEADLINE_POINTS and len(glyphs) > 3 else 0.95):
        return True
    # Other scripts may leave no ink merely because this machine lacks their fonts.
    return len(set(greys)) == 1 and sum(glyph.char in ascii_letters for glyph in glyphs) > 3


def _fragment(pieces: list[list[_Glyph]], hidden: bool) -> Fragment:
    glyphs = [glyph for piece in pieces for glyph in piece]
    spaces = _spaces(glyphs)
    runs = [
        Run(_compose("".join(next(spaces) + glyph.char for glyph in piece)), piece[0].pen.style) for piece in pieces
    ]
    return Fragment(tidy(runs), *_box(glyphs), hidden, glyphs[0].pen.unpainted)


def _spaces(glyphs: list[_Glyph]) -> Iterator[str]:
    """What precedes each glyph. Between letter-spaced glyphs only a gap wider than the rest is a space."""
    gaps = [(glyph.left - last.right) / (glyph.pen.style.size or 1) for last, glyph in pairwise(glyphs)]
    tracking = median_low(gaps) if len(gaps) > 1 else 0
    is_spaced = tracking > 0.06 and sum(glyph.char.isalnum() for glyph in glyphs) > 0.6 * len(glyphs)
    yield ""
    for glyph, gap in zip(glyphs[1:], gaps, strict=True):
        # Some fonts give only the box of the ink, which leaves wider gaps within a word.
        is_tight = glyph.bottom - glyph.top < 0.8 * glyph.pen.style.size
        if is_spaced or (glyph.after_space and _IDEOGRAPH.match(glyph.char)):
            yield " " * (gap > max(tracking, 0) + 0.14)
        else:
            yield " " * (glyph.after_space or gap > (0.25 if is_tight else 0.11))


def _compose(text: str) -> str:
    """Joins the accents that TeX draws before their letters."""
    return re.sub(r"([´`¨ˆ˜¸ˇ˘˚])([aeiouyıcnszrgAEIOUYCNSZ])", lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)


def _box(glyphs: list[_Glyph]) -> tuple[float, float, float, float]:
    *_, lefts, tops, rights, bottoms = zip(*glyphs, strict=True)
    return min(lefts), median_low(tops), max(rights), median_low(bottoms)
