"""Tables as people save them: CSV with any usual separator, or XLSX, with the header wherever it is."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

import chardet

from services.kernel.errors import Invalid, TooLarge

MAX_UNPACKED_BYTES = 200 * 2**20
_HEADER_WITHIN_ROWS = 30
_MAX_COLUMNS = 500
_SEPARATORS = ",;\t|"

Rows = Iterator[tuple[int, Sequence[str]]]
"""Each with the number that a spreadsheet program shows beside it."""


def read_table(
    filename: str,
    content: bytes,
    columns: Mapping[str, Collection[str]],
    required: Sequence[str | tuple[str, ...]],
    max_rows: int,
) -> Iterator[tuple[int, dict[str, str]]]:
    """`columns` gives each key's headings. Of a tuple in `required`, any one will do. Empty rows are skipped."""
    needed = [(each,) if isinstance(each, str) else each for each in required]
    keys = {_plain(heading): key for key, headings in columns.items() for heading in headings}
    try:
        for rows in _sheets(content) if content.startswith(b"PK") else _by_each_separator(filename, content):
            for _, cells in islice(rows, _HEADER_WITHIN_ROWS):
                places = [(keys[name], index) for index, cell in enumerate(cells) if (name := _plain(cell)) in keys]
                if places and all(dict(places).keys() & set(any_of) for any_of in needed):
                    yield from _body(filename, rows, cells, places, max_rows)
                    return
    except (csv.Error, zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise Invalid("files", f"{filename} cannot be read as a table: {error}") from error
    wanted = "; ".join(" or ".join(f"“{next(iter(columns[key]))}”" for key in any_of) for any_of in needed)
    raise Invalid("files", f"{filename} has no header row with these columns: {wanted}.")


def _sheets(content: bytes) -> Iterable[Rows]:
    import openpyxl

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"A workbook may unpack to at most {MAX_UNPACKED_BYTES // 2**20} MB.")
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # Some programs state them wrongly.
        texts = (["" if cell is None else str(cell) for cell in row[:_MAX_COLUMNS]] for row in sheet.values)
        yield enumerate(texts, 1)


def _by_each_separator(filename: str, content: bytes) -> Iterable[Rows]:
    encoding = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Invalid("files", f"{filename} is not a CSV or XLSX file. Save it as one of those.")
    text = content.decode(encoding)
    for separator in _SEPARATORS:
        yield enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator), 1)


def _body(
    filename: str, rows: Rows, header: Sequence[str], places: list[tuple[str, int]], max_rows: int
) -> Iterator[tuple[int, dict[str, str]]]:
    for key, index in places:
        if (other := dict(places)[key]) != index:
            raise Invalid("files", f"{filename} has both “{header[index]}” and “{header[other]}”. Keep one of them.")
    filled = ((number, cells) for number, cells in rows if any(map(str.strip, cells)) and cells != header)
    for count, (number, cells) in enumerate(filled, 1):
        if count > max_rows:
            raise TooLarge(f"{filename} has more than {max_rows:,} rows.")
        if any(map(str.strip, cells[len(header) :])):
            raise Invalid("files", f"Row {number} of {filename} has more cells than the header. Is a quote missing?")
        yield number, {key: cells[index].strip() if index < len(cells) else "" for key, index in places}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
