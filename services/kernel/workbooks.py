"""Tables for people to open in a spreadsheet program, in which no cell can become a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

MEDIA_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "csv": "text/csv"}

# Excel in much of Europe splits at semicolons and so ignores our quotes: a cell may start after one, or after a tab.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]{0,64}[=+\-@＝＋－＠]|[\s"]{65})""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST, _MEASURED_ROWS = 70, 200


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


def write_csv(sheets: Iterable[Sheet]) -> bytes:
    """One under the other, with an empty row between. The mark at the start tells Excel that it is UTF-8."""
    writer = csv.writer(text := io.StringIO())
    for number, sheet in enumerate(sheets):
        writer.writerows([[]] * bool(number))
        writer.writerows(map(_inert, row) for row in (sheet.columns, *sheet.rows))
    return codecs.BOM_UTF8 + text.getvalue().encode()


def write_xlsx(sheets: Iterable[Sheet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: object, *, is_heading: bool = False) -> object:
        if isinstance(value, str):
            value = _NOT_XML.sub("", value)
        if not (isinstance(value, str) and (is_heading or value.startswith("#") or _FORMULA.match(value))):
            return value
        # The prefix keeps it text even after someone has edited the cell.
        text = WriteOnlyCell(page, value)
        text.data_type, text.quotePrefix, text.font = "s", True, Font(bold=is_heading)
        return text

    book = Workbook(write_only=True)
    for sheet in sheets:
        page = book.create_sheet(sheet.title)
        page.freeze_panes = "A2"
        for number, column in enumerate(zip(sheet.columns, *islice(sheet.rows, _MEASURED_ROWS), strict=True), 1):
            page.column_dimensions[get_column_letter(number)].width = min(_WIDEST, 3 + max(len(str(v)) for v in column))
        page.append([cell(name, is_heading=True) for name in sheet.columns])
        for row in sheet.rows:
            page.append(list(map(cell, row)))
    book.save(content := io.BytesIO())
    return content.getvalue()


def _inert(value: object) -> object:
    return _FORMULA.sub(r"\1'", _NOT_XML.sub("", value)) if isinstance(value, str) else value
