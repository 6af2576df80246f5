"""DOCX: paragraphs, tables, text boxes, headers and footers, read straight from the XML."""

import io
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from services.document_parsing.reader.document import (
    HIDDEN_TEXT,
    MAX_UNPACKED_BYTES,
    MIN_VISIBLE_POINTS,
    Document,
    Line,
    OtherFormat,
    Run,
    Style,
    Unreadable,
    tidy,
)
from services.document_parsing.reader.lexicon import heading_kind

Properties = dict[str, str]

_PART = re.compile(r"word/(?:_rels/)?(document|header|footer|styles)\d*\.xml(\.rels)?")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " • "}
_NEVER_SHOWN = ("{*}Fallback", "{*}del", "{*}moveFrom", "{*}rPrChange", "{*}pPrChange")
_OFF = ("0", "false", "off")
_NEARLY_WHITE = re.compile(r"(?:f[0-9a-f]){3}", re.IGNORECASE)


def read_word(content: bytes) -> Document:
    parts = _unpack(content)
    reader = _Reader(parts)
    headers, body, footers = (
        [line for root in parts.get(kind, []) for line in reader.lines(root)]
        for kind in ("header", "document", "footer")
    )
    headers, footers = (list({line.text: line for line in lines}.values()) for lines in (headers, footers))
    for line in (*body[:1], *footers[:1]):
        line.opens_column = True
    targets = [link.get("Target", "") for root in parts.get("rels", []) for link in root if link.get("TargetMode")]
    for field in parts["document"][0].iter("{*}instrText"):
        targets += re.findall(r'HYPERLINK "([^"]+)"', field.text or "")
    return Document(headers + body + footers, targets, [HIDDEN_TEXT] if reader.hid_text else [])


def _unpack(content: bytes) -> dict[str, list[Element]]:
    """Pictures are never unpacked, and no part is read past the size that it declares."""
    with ZipFile(io.BytesIO(content)) as archive:
        wanted = [(entry, part) for entry in archive.infolist() if (part := _PART.fullmatch(entry.filename))]
        if not any(part[1] == "document" and not part[2] for _, part in wanted):
            kinds = {"xl/workbook.xml": "a spreadsheet", "ppt/presentation.xml": "a presentation"}
            raise OtherFormat(next((kinds[name] for name in archive.namelist() if name in kinds), "an archive"))
        if sum(entry.file_size for entry, _ in wanted) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 1024**2
            raise Unreadable(f"The document's text unpacks to more than {limit} MB. Ask for a PDF of it.")
        parts: dict[str, list[Element]] = {}
        for entry, part in wanted:
            with archive.open(entry) as stream:
                root = etree.fromstring(stream.read(entry.file_size), etree.XMLParser(resolve_entities=False))
            etree.strip_elements(root, *_NEVER_SHOWN)
            parts.setdefault("rels" if part[2] else part[1], []).append(root)
    return parts


class _Reader:
    def __init__(self, parts: dict[str, list[Element]]) -> None:
        self.hid_text = False
        self._after_blank = False
        self._styles: dict[str, Properties] = {}
        self._defaults: Properties = {}
        for root in parts.get("styles", []):
            self._defaults = _properties(root.find(".//{*}rPrDefault"))
            for style in root.iterfind("{*}style"):
                self._styles[_attribute(style, "styleId")] = _values(style) | _properties(style)
                if _attribute(style, "default") and _attribute(style, "type") == "paragraph":
                    self._defaults |= _properties(style)
        # What lies behind white text cannot be known once shapes float on the page.
        pages = (root for kind in ("document", "header") for root in parts.get(kind, []))
        self._has_backdrop = any(
            next(root.iter("{*}anchor", "{*}pict", "{*}background"), None) is not None for root in pages
        )

    def lines(self, container: Element) -> Iterator[Line]:
        for block in _nearest(container, "p", "tbl"):
            yield from self._paragraph(block) if _name(block) == "p" else self._table(block)

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        own = _values(paragraph.find("{*}pPr"))
        inherited = self._defaults | self._resolve(own.get("pStyle"))
        rows: list[list[Run]] = [[]]
        for run in _nearest(paragraph, "r"):
            properties = _properties(run)
            properties = inherited | self._resolve(properties.get("rStyle")) | properties
            text = "".join(
                (part.text or "") if _name(part) == "t" else _CHARACTERS.get(_name(part), "") for part in run
            )
            style = _style(properties)
            if text.strip() and self._is_hidden(run, properties, style):
                self.hid_text = True
                continue
            first, *others = text.split("\n")
            rows[-1].append(Run(first, style))
            rows += [[Run(other, style)] for other in others]
        for runs in map(tidy, rows):
            if runs:
                yield Line(runs, listed="numPr" in own or "numPr" in inherited, spaced=self._after_blank)
            self._after_blank = not runs
        for box in _nearest(paragraph, "txbxContent"):
            yield from self.lines(box)

    def _table(self, table: Element) -> Iterator[Line]:
        rows = [[list(self.lines(cell)) for cell in _nearest(row, "tc")] for row in _nearest(table, "tr")]
        columns = [list(chain(*cells)) for cells in zip_longest(*rows, fillvalue=[])]
        if sum(any(heading_kind(line.text) for line in column) for column in columns) > 1:
            for column in filter(None, columns[1:]):
                column[0].opens_column = True
            yield from chain(*columns)
            return
        for cells in rows:
            lines = list(chain(*cells))
            if lines and all(len(cell) < 2 for cell in cells):
                yield Line(tidy([run for line in lines for run in (Run("\t"), *line.runs)]))
            else:
                yield from lines

    def _resolve(self, style_id: str | None, depth: int = 0) -> Properties:
        style = self._styles.get(style_id or "")
        return self._resolve(style.get("basedOn"), depth + 1) | style if style and depth < 10 else {}

    def _is_hidden(self, run: Element, properties: Properties, style: Style) -> bool:
        if _is_on(properties, "vanish") or style.size < MIN_VISIBLE_POINTS:
            return True
        if not _NEARLY_WHITE.fullmatch(style.colour) or self._has_backdrop or "highlight" in properties:
            return False
        surroundings = [_values(around.find(f"{{*}}{_name(around)}Pr")) for around in run.iterancestors()]
        fills = (around.get("shd", "auto") for around in (properties, *surroundings))
        return all(fill in ("auto", "") or _NEARLY_WHITE.fullmatch(fill) for fill in fills) and not any(
            "tblStylePr" in self._resolve(around.get("tblStyle")) for around in surroundings
        )


def _nearest(element: Element, *names: str) -> Iterator[Element]:
    """Descendants with these names, through wrappers such as links and content controls."""
    for child in element.iterchildren("{*}*"):
        if _name(child) in names:
            yield child
        else:
            yield from _nearest(child, *names)


def _style(properties: Properties) -> Style:
    half_points = properties.get("sz", "")
    size = int(half_points) / 2 if half_points.isdecimal() else Style().size
    return Style(size, _is_on(properties, "b"), _is_on(properties, "i"), properties.get("color", ""))


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in _OFF


def _properties(element: Element | None) -> Properties:
    return {} if element is None else _values(element.find("{*}pPr")) | _values(element.find("{*}rPr"))


def _values(element: Element | None) -> Properties:
    children = () if element is None else element.iterchildren("{*}*")
    return {_name(child): _attribute(child, "fill" if _name(child) == "shd" else "val") for child in children}


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.removesuffix(_name(element)) + name, "")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
