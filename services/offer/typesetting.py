"""A letter as PDF/A, which refuses a character that no font has, so that none is ever drawn as an empty box."""

import json
import re
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from db.errors import SetupError
from db.programs import installed
from services.kernel.errors import Conflict

if TYPE_CHECKING:
    import typst

_LAYOUT = Path(__file__).with_name("letter.typ")
_OWN_FONT = "Libertinus Serif"
"""It comes with Typst, and covers Latin, Greek, Cyrillic and Hebrew."""
_NOTO, _NOTO_CJK = "font-ttf-noto", "font-ttf-noto-cjk"
_CJK = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U000323af]")
# The same character is drawn differently in each of these countries.
_CJK_FORMS = {"JP": "[\u3040-\u30ff]", "KR": "[\uac00-\ud7af]", "SC": ""}
_MISSING = re.compile(r'the text `"(.*)"` (?:could not be displayed|contains)', re.S)


@dataclass(frozen=True)
class Passage:
    kind: Literal["heading", "paragraph", "terms"]
    text: str
    is_rtl: bool = False
    rows: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Composed:
    title: str
    company: str
    parts: list[Passage]
    is_draft: bool = False

    @property
    def text(self) -> str:
        """Without the marks that keep a name's direction from spilling over."""
        return re.sub("[\u2068\u2069]", "", "\n\n".join(part.text for part in self.parts))


def typeset(letter: Composed, cache_folder: Path) -> bytes:
    """Fonts for other scripts are installed when a letter first needs them."""
    import typst

    words = f"{letter.company} {letter.text}"
    form = next(form for form, script in _CJK_FORMS.items() if re.search(script, words))
    families = [_OWN_FONT, "Noto Naskh Arabic", "Noto Serif", f"Noto Sans CJK {form}"]
    is_rtl = sum(part.is_rtl for part in letter.parts) * 2 > len(letter.parts)
    cjk = (_NOTO_CJK,) if _CJK.search(words) else ()
    for packages in (cjk, (*cjk, _NOTO)):
        fonts = _fonts(tuple(_provide(cache_folder, package) for package in packages))
        # Without Noto, the only fallback would be Typst's typewriter font.
        data = json.dumps(asdict(letter) | {"fonts": families, "is_rtl": is_rtl, "falls_back": _NOTO in packages})
        try:
            return typst.compile(
                _LAYOUT.read_bytes(), font_paths=fonts, sys_inputs={"letter": data}, pdf_standards=["a-2u"]
            )
        except typst.TypstError as error:
            if not (missing := _MISSING.search(error.message)):
                raise
    raise Conflict(
        f"No font has “{missing[1] if missing else ''}”, so the letter cannot be made. Write it another way."
    )


def _provide(cache_folder: Path, package: str) -> Path:
    try:
        installed(cache_folder / package, [package], title="the Noto fonts", otherwise="try again later")
    except SetupError as error:
        raise Conflict(f"The letter needs fonts that are not here yet. {error}") from error
    return cache_folder / package / "fonts"


@cache
def _fonts(folders: tuple[Path, ...]) -> "typst.Fonts":
    """Never the machine's own, so that a letter is the same wherever it is made."""
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=list(folders))
