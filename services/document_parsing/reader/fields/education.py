"""Schools, degrees and their years."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from services.candidate.dto import Education, EducationLevel
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.fields.entries import Entry, Pattern, split_entries
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.phrases import Phrase, plain_words
from services.document_parsing.reader.fields.places import is_region
from services.document_parsing.reader.fields.roles import is_title
from services.document_parsing.reader.fields.rows import Row
from services.document_parsing.reader.fields.sections import Section

_WITH_CAMPUSES = re.compile(r"university of (.+)|(.+) state university|indian institute of .+", re.IGNORECASE)
# Certificates and licences that borrow a degree's word.
_NO_DEGREE = re.compile(
    r"\bcertifi(?:ed|cation)\b.*|\b(?:scrum|web|quarter|dive|toast) ?master"
    r"|\bmaster ?(?:black belt|class|data|trainer|practitioner|certificate|electrician|plumber)"
    r"|\b(?:driving|driver['’]?s|forklift|hgv|pilot['’]?s?|sia|personal) licence"
    r"|\bms (?:office|excel|word|project|sql)",
    re.IGNORECASE,
)
_MAX_ROWS_TO_DEGREE = 4
_ALSO_WORDS = ("mit", "kit", "tu", "th", "nit", "nus", "bits", "hs", "ens", "ies")


class _Study(NamedTuple):
    entry: Entry
    school: Claim | None
    degree: Claim | None


def read_education(sections: list[Section], findings: Findings) -> list[Education]:
    studies: list[Education] = []
    is_headed = any(section.kind == "education" and section.lines for section in sections)
    for section in sections:
        if section.kind == "education" or (not is_headed and _lists_studies(section)):
            entries = _entries(section.rows)
        elif section.kind in ("top", "employment") or (section.kind == "other" and not is_headed):
            entries = list(filter(is_study, split_entries(section.rows, lambda row: row.is_dated)))
        else:
            continue
        for entry, school, degree in _merged(list(_studies(entries))):
            period, index = entry.period, len(studies)
            study = Education(
                school=findings.keep("school", school, index),
                degree=findings.keep("degree", degree, index),
                start_year=period.start.year if period and period.is_range else None,
                end_year=period.end.year if period and period.end else None,
                span=entry.span,
            )
            study.level = level_of(study.degree or "")
            studies.append(study)
    return studies


def is_study(entry: Entry) -> bool:
    """Under another heading, or none, it needs a degree and either a school or a subject."""
    phrases = entry.phrases[:3]
    if any(map(is_title, phrases)) or not entry.period:
        return False
    if any(map(_is_school, entry.phrases[:4])):
        return any(map(_is_degree, phrases))
    return any(level_of(" ".join(each.text.split()[:3])) and re.search(" (?:in|of|en) ", each.text) for each in phrases)


def level_of(degree: str) -> EducationLevel | None:
    degree = re.sub(r"^A\.B\.", "BA", _NO_DEGREE.sub("", degree))
    return next((EducationLevel(level) for level, terms in lexicon.LEVELS.items() if terms.occur_in(degree)), None)


def _lists_studies(section: Section) -> bool:
    """Under a heading such as "Qualifications", it opens with a school or a degree."""
    rows = section.rows[:3] if section.kind == "other" else []
    opening = [phrase for row in rows if not row.is_detail for phrase in row.phrases]
    is_opened_by_school = any(_is_school(phrase) and lexicon.SCHOOLS.end(phrase.text) for phrase in opening[:1])
    return is_opened_by_school or any(level_of(phrase.text) and not is_title(phrase) for phrase in opening)


def _entries(rows: list[Row]) -> list[Entry]:
    if all(row.is_detail for row in rows):  # It is told in sentences.
        return [Entry([replace(row, is_detail=False)]) for row in rows if any(map(_is_school, row.phrases))]
    anchors: list[Callable[[Row], bool]] = [lambda row: row.is_dated, _naming(_is_school)]
    if not any(row.is_dated for row in rows):
        has_schools = any(map(_naming(_is_school), rows))
        anchors.append(_naming(lambda phrase: bool(level_of(phrase.text)) if has_schools else _is_degree(phrase)))
    return split_entries(rows, max(anchors, key=lambda is_anchor: sum(map(is_anchor, rows))))


def _studies(entries: list[Entry]) -> Iterator[_Study]:
    pattern = Pattern(entries)
    above: Claim | None = None
    for entry in entries:
        remarks = {row.phrases[0].row for row in entry.rows if _is_remark(row)}
        phrases = [phrase for phrase in entry.phrases if phrase.row not in remarks]
        schools = sorted(filter(_is_school, phrases), key=_is_faculty)
        degree = next((phrase for phrase in phrases if phrase not in schools[:1] and _is_degree(phrase)), None)
        named = schools[0] if schools else None
        others = [phrase for phrase in phrases if phrase is not degree and (not named or phrase.row < named.row)]
        school = _unnamed_school(others, degree, entry, pattern) if not named or _is_faculty(named) else None
        school = school or (_with_campus(named, entry) if named else None)
        if school is None and degree and above:  # A second degree under one school.
            school = above._replace(confidence=0.7)
        elif school:
            above = school if named and (degree is None or named.row < degree.row) else None
        if school or degree:
            yield _Study(entry, school, _with_subject(degree, entry, school) if degree else _listed_degree(entry))


def _merged(studies: list[_Study]) -> list[_Study]:
    """A school's line and its degree's line may each have a date."""
    merged: list[_Study] = []
    for study in studies:
        last = merged[-1] if merged else None
        if last and last.school and study.school and not last.degree and last.school.within == study.school.within:
            merged[-1] = _Study(Entry(last.entry.rows + study.entry.rows), last.school, study.degree)
        else:
            merged.append(study)
    return merged


def _listed_degree(entry: Entry) -> Claim | None:
    """It opens a bullet or a sentence below the school."""
    for row in entry.rows[:_MAX_ROWS_TO_DEGREE]:
        opening = row.phrases[0].text if row.phrases and not row.phrases[0].position else ""
        if (
            level_of(" ".join(opening.split()[:2]))
            and not lexicon.STUDY_NOTES.occur_in(opening)
            and not _is_school(row.phrases[0])
        ):
            return Claim(opening, 0.85, row.span)
    return None


def _unnamed_school(phrases: list[Phrase], degree: Phrase | None, entry: Entry, pattern: Pattern) -> Claim | None:
    """One with no telling word stands beside a degree or a subject, or where the other entries have their school."""
    beside = degree or next((phrase for phrase in phrases if lexicon.SUBJECTS.end(phrase.text)), None)
    scores = {
        phrase: (beside is not None and beside is not phrase and abs(phrase.row - beside.row) < 3)
        + 2 * pattern.elsewhere(entry, phrase, _is_school)
        + 0.4 * (phrase.style.bold or phrase.before_place or phrase.text.isupper())
        - 2 * pattern.elsewhere(entry, phrase, lambda other: other.is_place or _is_degree(other))
        - pattern.describes(entry, phrase)
        - 0.7 * (lexicon.SUBJECTS.end(phrase.text) or (phrase.before_region and phrase.position > 0))
        - 0.05 * index
        for index, phrase in enumerate(filter(_may_be_school, phrases))
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < 0.25:
        return None
    return Claim(best.text, 0.9 if scores[best] > 0.9 else 0.7 if scores[best] > 0.5 else 0.55, entry.span_of(best))


def _with_campus(school: Phrase, entry: Entry) -> Claim:
    """Berkeley is part of the name in "University of California, Berkeley"."""
    name, system = school.text, _WITH_CAMPUSES.fullmatch(school.text)
    following = _following(school, entry)
    is_system = system is not None and (not system.lastindex or is_region(system[system.lastindex]))
    if is_system and following and following.after == "," and following.style == school.style:
        name += "" if is_region(following.text) or _is_degree(following) else f", {following.text}"
    return Claim(name, 0.97, entry.span_of(school))


def _with_subject(degree: Phrase, entry: Entry, school: Claim | None) -> Claim:
    """As in "BSc, Physics"."""
    name, following = degree.text, _following(degree, entry)
    if following and following.after in (",", " ", ":") and not (school and school.value.startswith(following.text)):
        is_subject = lexicon.SUBJECTS.occur_in(following.text) and not following.is_place
        name += {" ": " ", ",": ", ", ":": ": "}[following.after] + following.text if is_subject else ""
    return Claim(name, 0.95 if level_of(name) else 0.85, entry.span_of(degree))


def _following(phrase: Phrase, entry: Entry) -> Phrase | None:
    return next((each for each in entry.slots if (each.row, each.position) == (phrase.row, phrase.position + 1)), None)


def _naming(kind: Callable[[Phrase], bool]) -> Callable[[Row], bool]:
    return lambda row: not row.is_detail and not _is_remark(row) and any(map(kind, row.phrases))


def _is_remark(row: Row) -> bool:
    opening = " ".join(row.phrases[0].text.split()[:2]) if row.phrases else ""
    return not row.is_dated and lexicon.STUDY_NOTES.occur_in(opening) and not _is_school(row.phrases[0])


def _is_school(phrase: Phrase) -> bool:
    """Short names such as MIT count only in capitals, since "mit" is a German word."""
    telling = " ".join(word for word in phrase.text.split() if word.lower() not in _ALSO_WORDS or word.isupper())
    return lexicon.SCHOOLS.occur_in(telling) and not lexicon.DEGREES.end(phrase.text)


def _is_faculty(phrase: Phrase) -> bool:
    """Such as "College of Engineering", which is part of a school."""
    kind, _, subject = phrase.text.lower().partition(" of ")
    return kind in ("college", "school", "faculty") and bool(subject) and lexicon.SUBJECTS.make_up(subject)


def _is_degree(phrase: Phrase) -> bool:
    return not phrase.is_place and (lexicon.DEGREES.occur_in(phrase.text) or phrase.text.startswith("A.B."))


def _may_be_school(phrase: Phrase) -> bool:
    text = phrase.text
    is_aside = plain_words(text) > 1 or phrase.after == "(" or any(map(str.isdigit, text)) or text[0].islower()
    return not (is_aside or _is_degree(phrase) or lexicon.SUBJECTS.make_up(text) or lexicon.GRADES.occur_in(text))
