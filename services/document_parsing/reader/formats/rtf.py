"""RTF: paragraphs, tables, text boxes, headers and footers. The libraries for it drop size and colour."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from services.document_parsing.reader.document import Document, Line, Style
from services.document_parsing.reader.formats.flow import WHITE, Cell, Flow, Look, assemble, table_lines

_TOKEN = re.compile(
    r"(?P<bytes>(?:\\'[0-9a-fA-F]{2}|[^\\{}]+)++)|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\?(?P<sign>.)",
    re.DOTALL,
)
_CHARACTERS = {"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "pmartabqr": "\t"}
_CHARACTERS |= {"\\~": " ", "\\_": "-", "\\\\": "\\", "\\{": "{", "\\}": "}"}
_NEVER_SHOWN = re.compile(
    "fonttbl|colortbl|stylesheet|info|pict|objdata|sp|shprslt|nonesttables|listtext|pntext|annotation|xe|tc"
)
_OPTIONAL_BUT_SHOWN = re.compile(r"\\(?:shpinst|do|nesttableprops)\b")
_BACKDROP = re.compile(r"\\shpfblwtxt1|fBehindDocument\}\s*\{\\sv 1|\\\*\\background")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
_CODE_PAGES |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_PLAIN = {"fs": 24, "b": 0, "i": 0, "cf": 0, "v": 0, "deleted": 0, "highlight": 0, "chcbpat": 0, "cb": 0}
_PARAGRAPH = {"intbl": 0, "itap": 0, "cbpat": 0, "ls": 0}
_SETTINGS = {"f": 0, "uc": 1} | _PLAIN | _PARAGRAPH


@dataclass
class _Story:
    """The body, a margin or a text box."""

    page: str | None
    flow: Flow = field(default_factory=Flow)
    cell: Flow = field(default_factory=Flow)
    rows: list[list[Cell]] = field(default_factory=lambda: [[]])
    fills: list[int] = field(default_factory=lambda: [0])
    """The colour of each cell of the row."""
    boxes: list["_Story"] = field(default_factory=list)

    def current(self, in_table: bool) -> Flow:
        if not in_table and any(self.rows):
            self.flow.add(table_lines(self.rows))
            self.rows = [[]]
        return self.cell if in_table else self.flow

    def end_paragraph(self, flow: Flow) -> None:
        flow.end_line()
        flow.add([line for box in self.boxes for line in box.lines()])
        self.boxes = []

    def end_cell(self) -> None:
        self.end_paragraph(self.cell)
        self.rows[-1].append(self.cell.lines)
        self.cell = Flow()

    def lines(self) -> list[Line]:
        self.end_paragraph(self.current(in_table=False))
        return self.flow.lines


@dataclass(frozen=True)
class _Group:
    story: _Story | None
    """None in a group whose text is not shown."""
    settings: dict[str, int]


def read_rtf(content: bytes) -> Document:
    source = content.decode("latin-1")
    reader = _Reader(source)
    reader.read()
    headers, footers = ([line for story in stories for line in story.lines()] for stories in reader.margins.values())
    links = re.findall(r'HYPERLINK\s+"([^"]+)"', source)
    return assemble(headers, reader.body.lines(), footers, links, hid_text=reader.hid_text)


class _Reader:
    def __init__(self, source: str) -> None:
        self.body = _Story(None if _BACKDROP.search(source) else WHITE)
        self.margins: dict[str, list[_Story]] = {"header": [], "footer": []}
        self.hid_text = False
        self._source, self._position, self._to_skip = source, source.index("{"), 0
        self._groups = [_Group(self.body, _SETTINGS)]
        self._colours = _colours(source)
        self._code_page = int(found[1]) if (found := re.search(r"\\ansicpg(\d+)", source)) else 1252
        fonts = re.findall(r"\\f(\d+)[^{};]{0,80}?\\fcharset(\d+)", source)
        self._font_pages = {int(font): _CODE_PAGES.get(int(charset)) for font, charset in fonts}

    def read(self) -> None:
        while token := _TOKEN.match(self._source, self._position):
            self._position = token.end()
            if token[0] == "{":
                self._groups.append(self._groups[-1])
            elif token[0] == "}":
                self._groups.pop()
                self._to_skip = 0
                if len(self._groups) == 1:
                    return
            elif token["word"] == "bin":
                self._position += max(int(token["number"] or 0), 0)
            elif story := self._groups[-1].story:
                if token["bytes"]:
                    self._write(story, self._decode(token["bytes"]))
                else:
                    self._control(story, token["word"] or token[0], int(token["number"] or 1))
        raise EOFError

    def _control(self, story: _Story, word: str, number: int) -> None:
        settings = self._groups[-1].settings
        if word in _SETTINGS or word in ("plain", "pard"):
            change = {"plain": _PLAIN, "pard": _PARAGRAPH}.get(word, {word: number})
            self._groups[-1] = _Group(story, settings | change)
        elif word in _CHARACTERS:
            self._write(story, _CHARACTERS[word])
        elif word == "u":
            self._write(story, chr(number % 0x10000))
            self._to_skip = settings["uc"]
        elif word in ("par", "sect", "page", "nestcell", "\\\n", "\\\r"):
            story.end_paragraph(story.current(bool(settings["intbl"])))
        else:
            self._table(story, word, number)
            self._destination(story, word)

    def _table(self, story: _Story, word: str, number: int) -> None:
        if word == "cell":
            story.end_cell()
        elif word == "row":
            story.rows.append([])
        elif word == "trowd" and self._groups[-1].settings["itap"] < 2:
            story.fills = [0]
        elif word == "clcbpat":
            story.fills[-1] = number
        elif word == "cellx":
            story.fills.append(0)

    def _destination(self, story: _Story, word: str) -> None:
        target: _Story | None
        if re.fullmatch("(?:head|foot)er[lrf]?", word):
            self.margins[word[:6]].append(target := _Story(self.body.page))
        elif word in ("shptxt", "dptxbxtext", "footnote"):
            story.boxes.append(target := _Story(story.page if word == "footnote" else None))
        elif (
            word == "fldinst"
            or _NEVER_SHOWN.fullmatch(word)
            or (word == "\\*" and not _OPTIONAL_BUT_SHOWN.match(self._source, self._position))
        ):
            target = None
        else:
            return
        self._groups[-1] = replace(self._groups[-1], story=target, settings=self._groups[-1].settings | _PARAGRAPH)

    def _decode(self, text: str) -> str:
        """After a Unicode character comes its stand-in for old programs."""
        text = re.sub(r"\\'(..)|[\r\n]", lambda found: chr(int(found[1], 16)) if found[1] else "", text)
        data, self._to_skip = text.encode("latin-1")[self._to_skip :], max(self._to_skip - len(text), 0)
        with suppress(LookupError):
            return data.decode(f"cp{self._font_pages.get(self._groups[-1].settings['f']) or self._code_page}", "ignore")
        return data.decode("cp1252", "ignore")

    def _write(self, story: _Story, text: str) -> None:
        settings = self._groups[-1].settings
        if settings["deleted"] or not text:
            return
        look = self._look(story, settings)
        if look.is_unseen and text.strip():
            self.hid_text |= any(map(str.isalnum, text))
            return
        flow = story.current(bool(settings["intbl"]))
        flow.listed = bool(settings["ls"])
        flow.write(text, look.style)

    def _look(self, story: _Story, settings: dict[str, int]) -> Look:
        column = len(story.rows[-1])
        cell = story.fills[column] if settings["intbl"] and column < len(story.fills) else 0
        fills = (*(settings[name] for name in ("highlight", "chcbpat", "cb", "cbpat")), cell)
        # The colours of a nested table come only after its text.
        behind = None if settings["itap"] > 1 else story.page
        background = next(filter(None, map(self._colours.get, fills)), behind)
        style = Style(
            settings["fs"] / 2, bool(settings["b"]), bool(settings["i"]), self._colours.get(settings["cf"], "")
        )
        return Look(style, background, bool(settings["v"]))


def _colours(source: str) -> dict[int, str]:
    table = found[1] if (found := re.search(r"\\colortbl([^}]*)", source)) else ""
    entries = (re.findall(r"\\(?:red|green|blue)(\d{1,3})", entry) for entry in table.split(";"))
    return {index: "".join(f"{int(part):02x}" for part in parts) for index, parts in enumerate(entries) if index}
