import re

from services.candidate.dto import Education, EducationLevel
from services.config.dto import alternatives
from services.scoring.scorer.blinding import BlindCv
from services.scoring.scorer.judgement import FULL, MISSING, Judgement, words

_LEVELS = list(EducationLevel)
_BARE_DEGREE = re.compile(r"\S+(?: degree| of (?:science|arts))?(?: \(?hons\)?)?", re.I)
_SUBJECT_OF = {
    "mba": "business administration", "bba": "business administration", "bsn": "nursing", "msn": "nursing",
    "llb": "law", "llm": "law", "laws": "law", "beng": "engineering", "meng": "engineering", "cs": "computer science",
    "maths": "mathematics", "math": "mathematics", "accountancy": "accounting",
}  # fmt: skip


def judge_education(term: str, cv: BlindCv) -> Judgement:
    level, _, subjects = term.partition(" in ")
    enough = _LEVELS[_LEVELS.index(EducationLevel(level)) :]
    entries = (entry for entry in cv.education if entry.level in enough)
    entry = next((entry for entry in entries if not subjects or _is_in(subjects, entry, cv)), None)
    return Judgement("met", FULL, cv.line_naming(entry.degree, entry.span)) if entry else MISSING


def _is_in(subjects: str, entry: Education, cv: BlindCv) -> bool:
    """The subject stands on the degree's line, or on the next if the degree names none. The school's name is not it."""
    assert entry.span
    start = cv.line_naming(entry.degree, entry.span)[0]
    line, _, below = cv.text[start : entry.span[1]].replace(entry.school or "\0", " ").partition("\n")
    if _BARE_DEGREE.fullmatch(entry.degree or ""):
        line += " " + below.strip().partition("\n")[0]
    studied = _subject_words(line)
    return any(_subject_words(subject) <= studied for subject in alternatives(subjects))


def _subject_words(text: str) -> set[str]:
    return {part for word in words(text.replace(".", "")) for part in _SUBJECT_OF.get(word, word).split()} - {"and"}
