import re
from decimal import Decimal

from services.candidate.dto import Education, EducationLevel
from services.config.dto import alternatives
from services.scoring.scorer.blinding import BlindCv
from services.scoring.scorer.judgement import FULL, MISSING, Judgement, words

_LEVELS = list(EducationLevel)
_BARE_DEGREE = re.compile(r"\S+(?: degree| of (?:science|arts))?(?: \(?hons\)?)?", re.I)
_ABANDONED = re.compile(
    r"\b(?:not (?:completed|finished)|did not (?:complete|finish|graduate)|dropped out|incomplete|unfinished|no degree"
    r"|ohne abschluss|abgebrochen|non obtenu|sin terminar)",
    re.I,
)
_UNDER_WAY = re.compile(r"\b(?:expected|anticipated|in progress|ongoing|voraussichtlich|en cours|en curso)\b", re.I)
_SUBJECT_OF = {
    "mba": "business administration", "bba": "business administration", "bsn": "nursing", "msn": "nursing",
    "llb": "law", "llm": "law", "laws": "law", "beng": "engineering", "meng": "engineering", "cs": "computer science",
    "maths": "mathematics", "math": "mathematics", "accountancy": "accounting", "computing": "computer science",
    "informatik": "computer science", "informatiker": "computer science", "informatique": "computer science",
}  # fmt: skip


def judge_education(term: str, cv: BlindCv, unfinished_credit: Decimal) -> Judgement:
    level, _, subjects = term.partition(" in ")
    enough = _LEVELS[_LEVELS.index(EducationLevel(level)) :]
    fitting = (each for each in cv.education if each.level in enough and (not subjects or _is_in(subjects, each, cv)))
    judgements = (_judge_entry(entry, cv, unfinished_credit) for entry in fitting)
    return max(judgements, key=lambda judgement: judgement.credit, default=MISSING)


def _judge_entry(entry: Education, cv: BlindCv, unfinished_credit: Decimal) -> Judgement:
    """By its words alone, because its years are blanked out."""
    assert entry.span
    heading = "\n".join(cv.text[slice(*entry.span)].splitlines()[:3])
    if _ABANDONED.search(heading):
        return MISSING
    evidence = cv.line_naming(entry.degree, entry.span)
    return (
        Judgement("short", unfinished_credit, evidence)
        if _UNDER_WAY.search(heading)
        else Judgement("met", FULL, evidence)
    )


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
