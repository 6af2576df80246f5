"""The words by which headings, titles, schools and places are known. They are listed in lexicon.toml."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from anyascii import anyascii

from services.candidate.dto import Level
from services.config.dto import LANGUAGE_NAMES

_DATA = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
_SPOKEN = tomllib.loads(files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """In lower-case ASCII, with no full stops: "Ph.D., Zürich" is phd, zurich."""
    letters = re.sub(r"[^\w.]+", " ", re.sub(r"(?<=\w{4})\.", " ", text)).replace(".", "")
    return tuple(re.findall(r"[a-z0-9]+", anyascii(letters).lower()))


class Terms:
    """Words, phrases written with_underscores, and *endings of compound words."""

    def __init__(self, listed: str) -> None:
        terms = listed.split()
        self._phrases = {words(term.replace("_", " ")) for term in terms}
        self._endings = tuple(words(term)[0] for term in terms if term.startswith("*"))

    def __contains__(self, text: str) -> bool:
        """The text is one term and nothing more."""
        return words(text) in self._phrases

    def occur_in(self, text: str) -> bool:
        found = words(text)
        return any(word.endswith(self._endings) for word in found) or any(
            found[start : start + length] in self._phrases for start in range(len(found)) for length in (1, 2, 3)
        )

    def end(self, text: str) -> bool:
        return any(self.occur_in(word) for word in words(text)[-1:])

    def make_up(self, text: str) -> bool:
        return text in self or all(self.occur_in(word) for word in words(text))


HEADINGS = {kind: Terms(listed) for kind, listed in _DATA["headings"].items()}
LEVELS = {level: Terms(listed) for level, listed in _DATA["levels"].items()}
CONNECTIVES = Terms(_DATA["connectives"])
DOCUMENT_NAMES = Terms(_DATA["document_names"])
TITLES = Terms(_DATA["titles"] + _DATA["titles_and_surnames"])
SURNAMES = Terms(_DATA["titles_and_surnames"])
RANKS = Terms(_DATA["ranks"])
SUBJECTS = Terms(_DATA["subjects"] + _DATA["connectives"])
LEGAL_FORMS = Terms(_DATA["legal_forms"])
ORGANISATIONS = Terms(_DATA["organisations"] + _DATA["legal_forms"] + _DATA["schools"])
SCHOOLS = Terms(_DATA["schools"])
DEGREES = Terms(" ".join(_DATA["levels"].values()) + _DATA["other_degrees"])
TERMS_OF_WORK = Terms(_DATA["terms_of_work"])
DETAIL_LABELS = Terms(_DATA["detail_labels"])
EMPLOYER_LABELS = Terms(_DATA["employer_labels"])
TITLE_LABELS = Terms(_DATA["title_labels"])
FIELD_LABELS = Terms(_DATA["field_labels"] + _DATA["employer_labels"] + _DATA["title_labels"])
WORKPLACES = Terms(_DATA["workplaces"])
TRADE_ENDINGS = Terms(_DATA["trade_endings"])
BREAKS = Terms(_DATA["breaks"])
GRADES = Terms(_DATA["grades"])
STUDY_NOTES = Terms(_DATA["study_notes"])
REGIONS = Terms(_DATA["regions"])
CITIES = Terms(_DATA["cities"])
LANGUAGES = {words(other): name for other, name in LANGUAGE_NAMES.items()}
FLUENCY: dict[tuple[str, ...], Level] = {
    words(term.replace("_", " ")): level
    for level, terms in _SPOKEN["levels"].items()
    for term in (level, *terms.split())
}
_COURSES = Terms(_DATA["courses"])
_IN_HEADINGS = Terms(" ".join([*_DATA["headings"].values(), _DATA["heading_qualifiers"], _DATA["connectives"]]))


@lru_cache(maxsize=4096)
def heading_kind(text: str) -> str | None:
    """The kind of section that these words would head, when they can be nothing but a heading."""
    if len(text) > 60 or text.endswith((".", ",")) or "@" in text:
        return None
    text = re.sub(r"^\W*\d\d?[.)]? ", "", text)
    if text in _COURSES:
        return "other"
    return mentioned_heading(text) if _IN_HEADINGS.make_up(text) else None


def mentioned_heading(text: str) -> str | None:
    """Of "Experience and projects", the first part decides."""
    parts = re.split(r"[&/,]|\b(?:and|und|et|y)\b", text, flags=re.IGNORECASE)
    return next((kind for part in parts for kind, terms in HEADINGS.items() if terms.occur_in(part)), None)
