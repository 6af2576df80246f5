"""DOCX: paragraphs, tables, text boxes, headers and footers, read straight from the XML."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from services.document_parsing.reader.document import Document, Line, Run, Style, tidy
from services.document_parsing.reader.formats.flow import (
    WHITE,
    Look,
    assemble,
    blend,
    is_colour,
    local_name,
    points,
    table_lines,
)
from services.document_parsing.reader.formats.package import xml_parts

Properties = dict[str, str]

_PART = re.compile(r"word/(?:_rels/)?(document|header|footer|styles)\d*\.xml(\.rels)?")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " • "}
_NEVER_SHOWN = ("{*}Fallback", "{*}del", "{*}moveFrom", "{*}rPrChange", "{*}pPrChange")
_OFF = ("0", "false", "off")
_BACKDROP_POINTS = 100
_UNITS_A_POINT = 12_700


def is_word(archive: ZipFile) -> bool:
    return any(re.fullmatch(r"word/document\d*\.xml", name) for name in archive.namelist())


def read_word(archive: ZipFile) -> Document:
    parts = _parts(archive)
    reader = _Reader(parts)
    headers, body, footers = (
        [line for root in parts.get(kind, []) for line in reader.lines(root)]
        for kind in ("header", "document", "footer")
    )
    links = [link.get("Target", "") for root in parts.get("rels", []) for link in root if link.get("TargetMode")]
    for root in (root for roots in parts.values() for root in roots):
        for field in root.iter("{*}instrText", "{*}fldSimple"):
            links += re.findall(r'HYPERLINK +"([^"]+)"', field.text or _attribute(field, "instr"))
    return assemble(headers, body, footers, links, hid_text=reader.hid_text)


def _parts(archive: ZipFile) -> dict[str, list[Element]]:
    wanted = list(filter(None, map(_PART.fullmatch, archive.namelist())))
    parts: dict[str, list[Element]] = {}
    for part, root in zip(wanted, xml_parts(archive, [part[0] for part in wanted]), strict=True):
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
        pages = [root for kind in ("document", "header", "footer") for root in parts.get(kind, [])]
        self._page = None if any(map(_has_backdrop, pages)) else WHITE

    def lines(self, container: Element) -> Iterator[Line]:
        for block in _nearest(container, "p", "tbl"):
            yield from self._paragraph(block) if local_name(block) == "p" else self._table(block)

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        own = _values(paragraph.find("{*}pPr"))
        inherited = self._defaults | self._resolve(own.get("pStyle"))
        rows: list[list[Run]] = [[]]
        for run in _nearest(paragraph, "r"):
            properties = _properties(run)
            properties = inherited | self._resolve(properties.get("rStyle")) | properties
            text = "".join(
                (part.text or "") if local_name(part) == "t" else _CHARACTERS.get(local_name(part), "") for part in run
            )
            style = _style(properties)
            if text.strip() and self._look(run, properties, style).is_unseen:
                self.hid_text |= any(map(str.isalnum, text))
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
        rows = _nearest(table, "tr")
        return table_lines([list(self.lines(cell)) for cell in _nearest(row, "tc")] for row in rows)

    def _resolve(self, style_id: str | None, depth: int = 0) -> Properties:
        style = self._styles.get(style_id or "")
        return self._resolve(style.get("basedOn"), depth + 1) | style if style and depth < 10 else {}

    def _look(self, run: Element, properties: Properties, style: Style) -> Look:
        background = self._background(run, properties) if is_colour(style.colour) else None
        return Look(style, background, _is_on(properties, "vanish"))

    def _background(self, run: Element, properties: Properties) -> str | None:
        if (highlight := properties.get("highlight", "none")) != "none":
            return {"white": WHITE, "black": "000000"}.get(highlight)
        if is_colour(properties.get("shd")):
            return properties["shd"]
        for around in run.iterancestors():
            own = _values(around.find(f"{{*}}{local_name(around)}Pr"))
            if is_colour(own.get("shd")):
                return own["shd"]
            if local_name(around) == "txbxContent" or {"tblStylePr", "tcPr"} & set(self._resolve(own.get("tblStyle"))):
                return None
        return self._page


def _has_backdrop(part: Element) -> bool:
    """A coloured page, or a shape or picture behind the text that is wide enough to write on."""
    if any(not blend(_attribute(page, "color"), WHITE) for page in part.iterfind("{*}background")):
        return True
    in_margin = local_name(part) != "document"
    widths = [
        int(extent.get("cx", 0)) / _UNITS_A_POINT
        for anchor in part.iter("{*}anchor")
        for extent in anchor.iterfind("{*}extent")
        if in_margin or anchor.get("behindDoc", "0") not in _OFF
    ]
    for style in (shape.get("style", "") for shape in part.iterfind(".//{*}pict/*")):
        if (in_margin or "z-index:-" in style) and (width := re.search(r"(?<!-)width:([^;]+)", style)):
            widths.append(points(width[1]) or 0)
    return any(width > _BACKDROP_POINTS for width in widths)


def _nearest(element: Element, *names: str) -> Iterator[Element]:
    """Descendants with these names, through wrappers such as links and content controls."""
    for child in element.iterchildren("{*}*"):
        if local_name(child) in names:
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
    return {local_name(child): _attribute(child, "fill" if local_name(child) == "shd" else "val") for child in children}


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.removesuffix(local_name(element)) + name, "")
