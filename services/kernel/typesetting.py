"""PDF/A through Typst, which refuses a character that no font has, so that none is ever drawn as an empty box."""

import json
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from db.errors import SetupError
from db.programs import installed
from services.kernel.errors import Conflict

if TYPE_CHECKING:
    import typst

_OWN_FONT = "Libertinus Serif"
"""It comes with Typst, and covers Latin, Greek, Cyrillic and Hebrew."""
_NOTO, _NOTO_CJK = "font-ttf-noto", "font-ttf-noto-cjk"
_CJK = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U000323af]")
# The same character is drawn differently in each of these countries.
_CJK_FORMS = {"JP": "[\u3040-\u30ff]", "KR": "[\uac00-\ud7af]", "SC": ""}
_MISSING = re.compile(r'the text `"(.*)"` (?:could not be displayed|contains)', re.S)


class Undrawable(Conflict):
    def __init__(self, what: str, characters: str) -> None:
        super().__init__(f"No font has “{characters}”, so the {what} cannot be made. Write it another way.")
        self.characters = characters


def set_in_type(layout: Path, what: str, data: dict[str, Any], cache_folder: Path) -> bytes:
    """The layout finds the data, with `fonts` and `falls_back`, as the input called `what`.

    Fonts for other scripts are installed when they are first needed.
    """
    import typst

    words = json.dumps(data, ensure_ascii=False)
    form = next(form for form, script in _CJK_FORMS.items() if re.search(script, words))
    families = [_OWN_FONT, "Noto Naskh Arabic", "Noto Serif", f"Noto Sans CJK {form}"]
    cjk = (_NOTO_CJK,) if _CJK.search(words) else ()
    for packages in (cjk, (*cjk, _NOTO)):
        fonts = _fonts(tuple(_provide(cache_folder, package, what) for package in packages))
        # Without Noto, the only fallback would be Typst's typewriter font.
        given = json.dumps(data | {"fonts": families, "falls_back": _NOTO in packages})
        try:
            return typst.compile(
                layout.read_bytes(), font_paths=fonts, sys_inputs={what: given}, pdf_standards=["a-2u"]
            )
        except typst.TypstError as error:
            if "PDF string is longer" in error.message:
                raise Conflict(f"The {what} has a word of thousands of characters, which no PDF can hold.") from error
            if not (missing := _MISSING.search(error.message)):
                raise
    raise Undrawable(what, missing[1] if missing else "")


def _provide(cache_folder: Path, package: str, what: str) -> Path:
    try:
        installed(cache_folder / package, [package], title="the Noto fonts", otherwise="try again later")
    except SetupError as error:
        raise Conflict(f"The {what} needs fonts that are not here yet. {error}") from error
    return cache_folder / package / "fonts"


@cache
def _fonts(folders: tuple[Path, ...]) -> "typst.Fonts":
    """Never the machine's own, so that a document is the same wherever it is made."""
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=list(folders))
