"""ODT: paragraphs, tables, text boxes, headers and footers, read straight from the XML."""

from zipfile import ZipFile

from lxml.etree import _Element as Element

from services.document_parsing.reader.document import Document, Style, Unreadable
from services.document_parsing.reader.formats.flow import (
    WHITE,
    Look,
    Role,
    TreeReader,
    assemble,
    blend,
    is_colour,
    local_name,
    points,
)
from services.document_parsing.reader.formats.package import xml_parts

Properties = dict[str, str]

_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "polygon", "path")
_ROLES: dict[Role, tuple[str, ...]] = {
    "block": ("p", "h", "section"),
    "item": ("list-item",),
    "box": _SHAPES,
    "table": ("table",),
    "row": ("table-row",),
    "nothing": ("tracked-changes", "annotation", "title", "desc", "binary-data", "note-citation", "forms"),
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}
_BACKDROP_POINTS = 100


def read_opendocument(archive: ZipFile) -> Document:
    [manifest] = xml_parts(archive, ["META-INF/manifest.xml"])
    if manifest.find(".//{*}encryption-data") is not None:
        raise Unreadable("The document is protected by a password. Ask for a copy without one.")
    content, *styles = xml_parts(archive, sorted({"content.xml", "styles.xml"} & set(archive.namelist())))
    # Each part has automatic styles of its own, under the same names.
    body, margins = _Reader(*styles, content), _Reader(*styles)
    has_backdrop = any(map(body.is_backdrop, content.iter())) or any(
        margins.is_backdrop(element) for root in styles for element in root.iter()
    )
    page = Look(background=None if has_backdrop else WHITE)
    headers, footers = (
        [
            line
            for root in styles
            for part in root.iterfind(".//{*}master-page/*")
            if local_name(part).startswith(kind) and _attributes(part).get("display") != "false"
            for line in margins.lines(part, page)
        ]
        for kind in ("header", "footer")
    )
    lines = [line for text in content.iterfind("{*}body/{*}text") for line in body.lines(text, page)]
    links = [_attributes(link).get("href", "") for root in (content, *styles) for link in root.iter("{*}a")]
    return assemble(headers, lines, footers, links, hid_text=body.hid_text or margins.hid_text)


class _Reader(TreeReader):
    def __init__(self, *parts: Element) -> None:
        self._styles: dict[str, Properties] = {}
        for style in (style for root in parts for style in root.iter("{*}style")):
            own = {name: value for part in style.iterchildren("{*}*") for name, value in _attributes(part).items()}
            self._styles[_attributes(style).get("name", "")] = _attributes(style) | own

    def role(self, element: Element) -> Role:
        return _ROLE_OF.get(local_name(element), "inline")

    def stands_for(self, element: Element) -> str:
        name = local_name(element)
        if name == "s":
            return " " * min(int(_attributes(element).get("c", 1)), 3)
        return {"tab": "\t", "line-break": "\n"}.get(name, "")

    def look(self, element: Element, inherited: Look) -> Look:
        own, was = self._properties(element), inherited.style
        size = points(own.get("font-size", ""), was.size)
        style = Style(
            size=was.size if size is None else size,
            bold=own["font-weight"] in ("bold", "600", "700", "800", "900") if "font-weight" in own else was.bold,
            italic=own["font-style"] != "normal" if "font-style" in own else was.italic,
            colour="" if own.get("use-window-font-color") == "true" else own.get("color", was.colour).lstrip("#"),
        )
        floats = local_name(element) in _SHAPES
        is_concealed = (
            "none" in (own.get("display"), _attributes(element).get("display"))
            or own.get("opacity" if not floats else "") == "0%"
            or local_name(element) == "hidden-text"
        )
        background = _fill(own) or (None if floats else inherited.background)
        return Look(style, background, inherited.concealed or is_concealed)

    def is_backdrop(self, element: Element) -> bool:
        """A coloured page, or a shape or picture behind the text that is wide enough to write on."""
        if local_name(element) == "page-layout-properties":
            fill = _fill(_attributes(element))
            return bool(fill and not blend(fill, WHITE)) or _attributes(element).get("fill") in ("bitmap", "gradient")
        return (
            local_name(element) in _SHAPES
            and self._properties(element).get("run-through") == "background"
            and (points(_attributes(element).get("width", "")) or 0) > _BACKDROP_POINTS
        )

    def _properties(self, element: Element) -> Properties:
        properties: Properties = {}
        name = _attributes(element).get("style-name")
        for _ in range(10):
            style = self._styles.get(name or "", {})
            properties, name = style | properties, style.get("parent-style-name")
            if name is None:
                break
        return properties


def _fill(properties: Properties) -> str | None:
    colour = properties.get("fill-color" if properties.get("fill") == "solid" else "background-color", "").lstrip("#")
    return colour if is_colour(colour) else None


def _attributes(element: Element) -> Properties:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}
