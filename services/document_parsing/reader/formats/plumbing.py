"""What pdfplumber reads better than PDFium: ruled tables and scattered letters. It is slow, so it sees little else."""

import io
import logging
from contextlib import suppress

import pdfplumber

from services.document_parsing.reader.document import Run, Style, tidy
from services.document_parsing.reader.formats.layout import Fragment, joined

_MAX_CELL_LINES = 4
_MIN_CRUMBS = 40

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # Its warnings quote the file.


def regrouped(fragments: list[Fragment], content: bytes, number: int) -> list[Fragment]:
    """Letters that were not drawn in the order of reading come as crumbs. pdfplumber joins them by their places."""
    crumbs = sum(len(fragment.text) < 4 and fragment.text.isalpha() for fragment in fragments)
    if crumbs < max(_MIN_CRUMBS, len(fragments) / 2):
        return fragments
    with suppress(Exception), pdfplumber.open(io.BytesIO(content), pages=[number + 1]) as pdf:
        phrases = pdf.pages[0].extract_words(
            keep_blank_chars=True, x_tolerance_ratio=0.15, extra_attrs=["size", "fontname"]
        )
        found = [
            Fragment(
                tidy([Run(phrase["text"], Style(round(phrase["size"], 1), "bold" in phrase["fontname"].lower()))]),
                *(phrase[edge] for edge in ("x0", "top", "x1", "bottom")),
            )
            for phrase in phrases
        ]
        return _with_neighbours([fragment for fragment in found if fragment.runs])
    return fragments


def with_table_rows(fragments: list[Fragment], content: bytes, number: int) -> list[Fragment]:
    """Makes each row of short cells one fragment, so that it is not cut into columns, nor its cells interleaved."""
    rows = []
    # What pdfplumber cannot parse is still read, only without its cells.
    with suppress(Exception), pdfplumber.open(io.BytesIO(content), pages=[number + 1]) as pdf:
        rows = [row for table in pdf.pages[0].find_tables() for row in table.rows]
    for row in rows:
        cells = [[f for f in fragments if f.lies_in(cell)] for cell in row.cells if cell]
        cells = [sorted(cell, key=lambda f: (round(f.top), f.left)) for cell in cells if cell]
        if len(cells) > 1 and max(map(len, cells)) <= _MAX_CELL_LINES:
            taken = {fragment for cell in cells for fragment in cell}
            first = min(taken, key=lambda fragment: fragment.top)
            fragments = [fragment for fragment in fragments if fragment not in taken]
            fragments.append(joined([joined(cell, first) for cell in cells], level_with=first, by="\t"))
    return fragments


def _with_neighbours(words: list[Fragment]) -> list[Fragment]:
    stretches: list[list[Fragment]] = []
    for word in words:
        last = stretches[-1][-1] if stretches else None
        if last and word.is_level_with(last) and -1 < word.left - last.right < word.size:
            stretches[-1].append(word)
        else:
            stretches.append([word])
    return [joined(stretch, level_with=stretch[0]) for stretch in stretches]
