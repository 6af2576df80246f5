"""What is drawn on a PDF page, rather than written, and bears on its text: bullets and the walls of table cells."""

import ctypes
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from services.document_parsing.reader.document import Run, tidy
from services.document_parsing.reader.formats.layout import Fragment

_MAX_SHAPES = 3000
"""A page with more is a drawing."""


class Shape(NamedTuple):
    """In points from the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def shapes_on(page: pdfium.PdfPage) -> list[Shape]:
    shapes = []
    x0, _, _, y1 = page.get_bbox()
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(0 if page.get_rotation() else raw.FPDFPage_CountObjects(page)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            shapes.append(Shape(left.value - x0, y1 - top.value, right.value - x0, y1 - bottom.value))
    return shapes if len(shapes) <= _MAX_SHAPES else []


def cell_walls(shapes: list[Shape]) -> list[Shape]:
    """Empty unless the page has a grid: three rules each way, or boxes that stand wall to wall."""
    uprights = [shape for shape in shapes if shape.width < 3 and shape.height > 10]
    levels = {round(shape.top / 5) for shape in shapes if shape.height < 3 and shape.width > 30}
    if len({round(shape.left / 5) for shape in uprights}) > 2 and len(levels) > 2:
        return uprights
    boxes = {shape for shape in shapes if shape.width > 20 and 10 < shape.height < 100}
    walls = [
        second._replace(right=second.left)
        for first, second in pairwise(sorted(boxes, key=lambda box: (round(box.top), box.left)))
        if abs(first.top - second.top) + abs(first.bottom - second.bottom) < 1 and abs(second.left - first.right) < 3
    ]
    return walls if len({round(wall.top) for wall in walls}) > 1 else []


def with_bullets(fragments: list[Fragment], shapes: list[Shape]) -> list[Fragment]:
    """Browsers draw a list's bullets as dots. Several dots in a row are a rating."""
    dots = {shape for shape in shapes if 1.5 < shape.width < 6.5 and abs(shape.width - shape.height) < 0.8}
    result = []
    for fragment in fragments:
        level = [dot for dot in dots if fragment.top < dot.top < dot.bottom < fragment.bottom]
        before = [dot for dot in level if 0 < fragment.left - dot.right < 3 * fragment.size]
        if len(before) == 1 and fragment.left - before[0].right < 1.6 * fragment.size:
            runs = tidy([Run("• ", fragment.runs[0].style), *fragment.runs])
            fragment = replace(fragment, runs=runs, left=before[0].left)
        result.append(fragment)
    return result
