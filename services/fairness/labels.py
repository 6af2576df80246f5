"""The columns and labels of an evaluation set, as people write them."""

import re
import unicodedata

COLUMNS = {
    "sex": ("sex", "gender", "sex/gender", "sex category", "gender identity"),
    "race": ("race", "race/ethnicity", "race or ethnicity", "race and ethnicity", "EEO-1 race"),
    "ethnicity": ("ethnicity", "ethnic group", "hispanic or latino", "hispanic/latino", "hispanic"),
    "selected": ("selected", "advanced", "moved forward", "shortlisted", "hired", "outcome", "passed"),
    "score": ("score", "ATS score", "match score"),
    "candidate": ("candidate", "candidate code", "reference code", "code"),
    "cv": ("cv", "cv text", "resume", "resume text", "résumé"),
    "count": ("count", "applicants", "people", "number of applicants"),
}
YES = {"yes", "y", "true", "1", "selected", "hired", "advanced", "shortlisted", "passed", "pass"}
NO = {"no", "n", "false", "0", "not selected", "not hired", "rejected", "failed", "fail"}

_UNKNOWN = re.compile(
    r"|u|unk|unknown|n a|na|none|null|nan|missing|blank|un(?:disclosed|specified|declared|answered)"
    r"|no (?:answer|response)"
    r"|not (?:known|stated|specified|given|disclosed|declared|provided|reported|answered|recorded|available)"
    r"|(?:i |i d |i would )?(?:(?:prefers?|rather|choose|chose|did|do) not|d(?:o|id) ?n t|declined?|refused)\b.*"
)
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?|all(?: applicants| groups)?|sum|overall")
_NOT_HISPANIC = re.compile(r"(?:^| )(?:not|non) hispanic(?: or latino)?$")
_HISPANIC = "Hispanic or Latino"
_SEXES = {
    "Male": "m|man|men|males",
    "Female": "f|w|woman|women|females",
    "Non-binary": "nonbinary|nb|x",
}
_RACES = {
    _HISPANIC: "hispanic|latino|latina|latinx|hispanic latino",
    "White": "caucasian",
    "Black or African American": "black|african american|black african american",
    "Native Hawaiian or Pacific Islander": "nhpi|nhopi|pacific islander|native hawaiian(?: or other pacific islander)?",
    "Asian": "asian american",
    "Native American or Alaska Native": "native american|alaska native|aian|american indian(?: or alaskan? native)?",
    "Two or more races": "two or more|2 or more(?: races)?|multiracial",
}


def sex_of(typed: str) -> str | None:
    return _label(typed, _SEXES)


def race_of(race: str, ethnicity: str) -> str | None:
    """US forms ask both, and their EEO-1 category is Hispanic or Latino whatever the race."""
    said = _plain(ethnicity)
    origin = _HISPANIC if said in YES else None if said in NO else _label(ethnicity, _RACES)
    return origin if origin == _HISPANIC else _label(race, _RACES) or origin


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(_plain(cell)))


def _label(typed: str, known: dict[str, str]) -> str | None:
    """A label from outside the EEO-1 categories is a group of its own."""
    plain = _NOT_HISPANIC.sub("", _plain(typed))
    if _UNKNOWN.fullmatch(plain):
        return None
    named = (label for label, others in known.items() if plain == _plain(label) or re.fullmatch(others, plain))
    return next(named, plain.capitalize())


def _plain(label: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", label).casefold()))
