"""Reading the skills in ESCO's and O*NET's downloads."""

import re
import unicodedata
from typing import NamedTuple

from services.config.protected import protected_trait_in
from services.kernel.errors import Invalid, TooLarge
from services.kernel.spreadsheets import read_table

MAX_FILE_BYTES = 50 * 2**20
MAX_ROWS = 100_000
_LONGEST_NAME = 200
_COLUMNS = {
    "label": ("preferredLabel", "Example", "Workplace Example", "T2 Example"),
    "others": ("altLabels",),
    "uri": ("conceptUri",),
    "type": ("conceptType",),
    "reuse": ("reuseLevel",),
    "schemes": ("inScheme",),
    "status": ("status",),
    "occupation": ("O*NET-SOC Code",),
}
_BETWEEN_NAMES = re.compile(r"[\r\n|]+")
_RELIGION = re.compile(r"(?:chr|cr)ist(?:ian|ent)\w+|islam(?:ismo?)?|jud(?:a[ií]|aï|ent)\w+|(?:bo?udd?h?|hindo?u)is\w+")


class Entry(NamedTuple):
    concept: str
    """The same for one skill in every language: ESCO's URI, or else the label."""
    label: str
    other_names: tuple[str, ...]


class Taxonomy(NamedTuple):
    filename: str
    entries: list[Entry]
    left_out: int
    """Rows that are spoken languages, general qualities, protected traits or obsolete."""


def read_taxonomy(filename: str, content: bytes) -> Taxonomy:
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(f"{filename} is over {MAX_FILE_BYTES // 2**20} MB.")
    entries: dict[Entry, bool] = {}
    for number, row in read_table(filename, content, _COLUMNS, ["label"], MAX_ROWS):
        if (kind := row.get("type")) and kind.casefold() != "knowledgeskillcompetence":
            raise Invalid("files", f"Row {number} of {filename} is “{kind[:40]}”, not a skill. Use ESCO's skills file.")
        label = _tidy(row["label"])
        if not label or len(label) > _LONGEST_NAME:
            problem = f"a name over {_LONGEST_NAME} characters. Is a quote missing?" if label else "no skill's name."
            raise Invalid("files", f"Row {number} of {filename} has {problem}")
        others = _onet_forms(label) if "occupation" in row else _BETWEEN_NAMES.split(row.get("others", ""))
        names = sorted({name for name in map(_tidy, others) if 0 < len(name) <= _LONGEST_NAME} - {label})
        if (entry := Entry(row.get("uri") or label.casefold(), label, tuple(names))) not in entries:
            entries[entry] = _is_wanted(label, row)
    if not entries:
        raise Invalid("files", f"{filename} has a header but no skills.")
    wanted = sorted(entry for entry, is_wanted in entries.items() if is_wanted)
    return Taxonomy(filename, wanted, len(entries) - len(wanted))


def _is_wanted(label: str, row: dict[str, str]) -> bool:
    """ESCO calls spoken languages and qualities such as showing initiative transversal."""
    return not (
        row.get("reuse", "").casefold() == "transversal"
        or "skill-language-groups" in row.get("schemes", "")
        or row.get("status", "").casefold() == "obsolete"
        or _RELIGION.fullmatch(label.casefold())
        or protected_trait_in(label)
    )


def _onet_forms(label: str) -> list[str]:
    """O*NET adds "software" to a product's name, and puts an abbreviation after its long form."""
    bare = label.removesuffix(" software")
    *words, last = bare.split()
    if last.isupper() and last == "".join(part[0] for word in words for part in word.split("-") if part).upper():
        return [" ".join(words)]
    return [bare] if bare[1:] != bare[1:].lower() else []


def _tidy(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", name).split()))).strip()
