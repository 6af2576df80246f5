"""Education as a requirement's term: a level, perhaps with subjects, as in "bachelor in law or economics"."""

import re

from services.config.dto import alternatives

_LEVELS = {
    "secondary": r"secondary(?= school| education|$| in )(?: school| education)?|high school(?: diploma)?|ged",
    "diploma": r"(?<!school )diploma|associate['’]?s? degree",
    "bachelor": r"bachelor(?:['’]?s)?|bsc|beng|bsn|llb|b[as](?= in | degree|/m| or m)",
    "master": r"master['’]?s|^master(?=$| in | of | degree)|msc|meng|mba|m[as](?= in | degree)|postgraduate",
    "doctorate": r"ph\.?d|doctora(?:te|l)",
}
_NAMES = {"secondary": "Secondary school", "bachelor": "Bachelor's degree", "master": "Master's degree"}
_DEGREE = re.compile(r"(?<!\d\d.)\bdegree\b(?! of)", re.I)
_QUALIFICATION = re.compile(
    rf"\b(?:{'|'.join(_LEVELS.values())}|degree|university|college|undergraduate|academic|level|hons|honours|2:[12])\b",
    re.I,
)
_ASIDE = re.compile(r"[ -](?:from|with|at|educated|qualified|holder)\b(?:(?! in ).)*", re.I)
_IMPLIED_SUBJECTS = {"mba": "business administration", "bsn": "nursing", "llb": "law"}
_ANY_SUBJECT = re.compile(r"\b(?:related|similar|relevant|equivalent|comparable|any|stem|quantitative)\b", re.I)
_OR_EQUIVALENT = re.compile(
    r",? \(?or (?:an? |the )?equivalent\b(?! (?:field|subject|discipline|area))[\w ]*\)?$", re.I
)
_AROUND_SUBJECT = re.compile(
    r"^(?:\W|\b(?:of (?:science|arts)|in|of|or|an?|higher|above|better)\b)+|(?:\W|\b(?:or|higher|above|better)\b)+$",
    re.I,
)

LEVELS = tuple(_LEVELS)


def read_degree(words: str) -> str | None:
    """Of "bachelor's or master's", the lower. A subject is left out if a "related" one would do: no rule can tell."""
    named = (level for level, names in _LEVELS.items() if re.search(rf"\b(?:{names})\b", words, re.I))
    level = next(named, "bachelor" if _DEGREE.search(words) else None)
    words = _OR_EQUIVALENT.sub("", words)
    if not level or _ANY_SUBJECT.search(words):
        return level
    before, is_in, after = _ASIDE.sub("", words).partition(" in ")
    subject = after if is_in else _QUALIFICATION.sub(" ", before)
    subject = _AROUND_SUBJECT.sub("", " ".join(subject.replace("/", " or ").split()))
    subject = subject or _IMPLIED_SUBJECTS.get(_DEGREE.sub("", words).strip().lower(), "")
    return f"{level} in {' or '.join(alternatives(subject))}" if subject else level


def degree_label(term: str) -> str:
    level, is_in, subject = term.partition(" in ")
    return _NAMES.get(level, level.capitalize()) + is_in + subject
