"""A spoken language as a requirement: its English name, and a level on the European scale (CEFR)."""

import re

from services.config.dto import LANGUAGE_NAMES, alternatives

CEFR = ("A1", "A2", "B1", "B2", "C1", "C2")
NOT_NATIVE = "Asking for a native speaker stands in for origin, a protected trait. Ask for level C2, as in “German C2”"

_LEVEL_WORDS = {
    "C1": r"fluen(?:t|tly|cy)|advanced|excellent|proficient|full professional|bilingual",
    "B2": r"upper[- ]intermediate|business|professional|very good|good|strong|working",
    "B1": r"intermediate|conversational",
    "A2": r"basic|elementary|some",
    "A1": r"beginner",
}
_CODE = re.compile(r"\b[ABC][12]\b", re.I)
_NATIVE = re.compile(r"\b(?:(?:near[- ])?native(?:[- ]like)?|mother[- ]tongue|first language)\b", re.I)
_PADDING = re.compile(
    rf"{_CODE.pattern}|{_NATIVE.pattern}|\bor (?:above|higher|better)\b|[()+:/&-]"
    rf"|\b(?:{'|'.join(_LEVEL_WORDS.values())}|speaks?|speaker|speaking|spoken|written|verbal|and|languages?|level|cefr"
    r"|at least|min(?:imum)?|at|to|in|of|an?|the|is|be|have|has|knows?|command|knowledge|proficiency|skills?|either"
    r"|both|communication)\b",
    re.I,
)


def read_language(words: str) -> tuple[str, str | None] | None:
    """The languages and the level, if the words name nothing else."""
    names = [" ".join(name.split()).lower() for name in alternatives(f" {_PADDING.sub(' ', words)} ")]
    names = list(filter(None, names))
    if not names or not all(name in LANGUAGE_NAMES for name in names):
        return None
    return " or ".join(dict.fromkeys(LANGUAGE_NAMES[name] for name in names)), read_level(words)


def read_level(words: str) -> str | None:
    """Of "B2/C1" or "native or fluent", the lower."""
    if codes := _CODE.findall(words):
        return str(min(code.upper() for code in codes))
    level = next((code for code, names in _LEVEL_WORDS.items() if re.search(rf"\b(?:{names})\b", words, re.I)), None)
    if _NATIVE.search(words) and not (level and " or " in words):
        raise ValueError(NOT_NATIVE)
    return level


def is_only_a_level(words: str) -> bool:
    """As after the comma of "German, C1"."""
    is_level = _CODE.search(words) or re.search(r"fluen|native|mother|conversational|basic|level", words, re.I)
    return bool(is_level) and not _PADDING.sub("", words).strip()


def languages_in(sentence: str) -> list[re.Match[str]]:
    return [found for found in re.finditer(r"\b[A-Z][a-z]+\b", sentence) if found[0].lower() in LANGUAGE_NAMES]
