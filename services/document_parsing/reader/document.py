"""What every format is read into: styled lines in reading order."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

MAX_BYTES = 25 * 1024**2
MAX_PAGES = 50
MAX_SCANNED_PAGES = 15
MAX_PIXELS = 80_000_000
MAX_UNPACKED_BYTES = 20 * 1024**2
MAX_CHARACTERS = 250_000
MIN_VISIBLE_POINTS = 3.0

HIDDEN_TEXT = "The file holds text that a person would not see, such as white or tiny text. It was left out."
RECOGNISED = "The text was recognised from a scan and may differ from the page. Check it against the file."
ILLEGIBLE = "No text could be made out in this scan or picture. Ask for a sharper copy, or the original PDF or DOCX."

_PRESENTATION_FORMS = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff5e]+")
_UNPRINTED = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufe0f\ufeff\ufffd-\uffff\U000e0000-\U000e007f]"
)
_ICON = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_SPACES = re.compile(r"[^\S\t]+")
_LETTER_SPACED = re.compile(r"(?<!\S)[^\W\d](?: {1,3}[^\W\d]){4,}(?!\S)")
_BULLET = re.compile(r"[•·▪▫◦‣⁃∙●○■□◆◇►▸➢➤✓✔❖→»›⊲▹➔★]|[-–—*+o>]\s")


class Unreadable(Exception):
    """Its message names the cause and says what to do."""


class NeedsOcr(Unreadable):
    """Tesseract might read it."""


class OtherFormat(Unreadable):
    def __init__(self, kind: str) -> None:
        super().__init__(f"The file is {kind}, which cannot be read as a CV. Ask for a PDF, DOCX or text file.")


class Style(NamedTuple):
    size: float = 10
    bold: bool = False
    italic: bool = False
    colour: str = ""


class Run(NamedTuple):
    text: str
    style: Style = Style()


@dataclass
class Line:
    """A tab in a run stands for a wide gap, as between table cells."""

    runs: list[Run]
    listed: bool = False
    spaced: bool = False
    """There is more room above it than between the lines of a paragraph."""
    wrapped: bool = False
    """It carries on from the line above, which was full."""
    opens_column: bool = False
    opens_page: bool = False
    start: int = 0

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs).rstrip()

    @cached_property
    def style(self) -> Style:
        return next((run for run in self.runs if any(map(str.isalnum, run.text))), self.runs[0]).style

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_bullet(self) -> bool:
        return self.listed or bool(_BULLET.match(self.text))


@dataclass
class Document:
    lines: list[Line]
    link_targets: list[str] = field(default_factory=list)
    issues: list[str] = field(default_factory=list)
    is_recognised: bool = False
    """Some of its text was recognised from a picture, and may be misread."""
    needs_ocr: bool = False

    def __post_init__(self) -> None:
        offset = 0
        for line in self.lines:
            line.start, offset = offset, offset + len(line.text) + 1
        check_length(offset)
        self.link_targets = [clean(target).strip() for target in self.link_targets]

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(f"The file holds more than {MAX_CHARACTERS:,} characters. Ask for the CV alone.")


def tidy(runs: list[Run]) -> list[Run]:
    """Clean runs, with neighbours of one style joined and single spaces between words."""
    groups: list[tuple[list[str], Style]] = []
    for text, style in runs:
        if groups and (style == groups[-1][1] or text.isspace()):
            groups[-1][0].append(text)
        elif text.strip():
            groups.append(([text], style))
    tidied: list[Run] = []
    for texts, style in groups:
        text = clean("".join(texts))
        if not tidied or tidied[-1].text[-1].isspace():
            text = text.lstrip(" " if tidied else None)
        if text:
            tidied.append(Run(text, style))
    return tidied


def clean(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # PDF and RTF give UTF-16 halves.
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = unicodedata.normalize("NFC", _ICON.sub("•", _UNPRINTED.sub("", text)))
    text = _LETTER_SPACED.sub(lambda letters: re.sub(r" ( *)", r"\1", letters[0]), text.replace("\xa0", " "))
    return re.sub(r" ?\t\s*", "\t", _SPACES.sub(lambda gap: " " if len(gap[0]) < 3 else "\t", text))
