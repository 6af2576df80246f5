"""Ruled tables, whose cells pdfplumber finds. It is slow, so it sees only pages that have a grid."""

import io
from itertools import islice

import pdfplumber
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from services.document_parsing.reader.formats.layout import Fragment, joined

_MAX_CELL_LINES = 4
_MAX_PATHS = 2000


def with_table_cells(
    fragments: list[Fragment], page: pdfium.PdfPage, content: bytes, number: int
) -> list[Fragment]:
    """Makes each short cell one fragment at the top of its row, so that wrapped cells do not interleave."""
    if not fragments or not _has_grid(page):
        return fragments
    with pdfplumber.open(io.BytesIO(content), pages=[number + 1]) as pdf:
        rows = [row for table in pdf.pages[0].find_tables() for row in table.rows]
    for row in rows:
        cells = [[f for f in fragments if f.lies_in(cell)] for cell in row.cells if cell]
        cells = [sorted(cell, key=lambda f: (round(f.top), f.left)) for cell in cells if cell]
        if len(cells) > 1 and max(map(len, cells)) <= _MAX_CELL_LINES:
            taken = {fragment for cell in cells for fragment in cell}
            first = min(taken, key=lambda fragment: fragment.top)
            fragments = [fragment for fragment in fragments if fragment not in taken]
            fragments += [joined(cell, level_with=first) for cell in cells]
    return fragments


def _has_grid(page: pdfium.PdfPage) -> bool:
    """Three upright rules that stand side by side, and three level ones."""
    boxes = [path.get_bounds() for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), _MAX_PATHS)]
    upright = {round(left) for left, bottom, right, top in boxes if right - left < 3 and top - bottom > 10}
    level = {round(top) for left, bottom, right, top in boxes if top - bottom < 3 and right - left > 30}
    return len(upright) > 2 and len(level) > 2
