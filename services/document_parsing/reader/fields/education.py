"""Schools and degrees."""

from collections.abc import Callable, Iterator

from services.candidate.dto import Education, EducationLevel
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.fields.entries import split_entries
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.rows import Phrase, Row, plain_words, read_rows
from services.document_parsing.reader.fields.sections import Section


def read_education(sections: list[Section], findings: Findings) -> list[Education]:
    studies = [entry for section in sections if section.kind == "education" for entry in _education(section)]
    for index, study in enumerate(studies):
        if study.school:
            confidence = 0.95 if lexicon.SCHOOLS.occur_in(study.school) else 0.7
            findings.keep("school", Claim(study.school, confidence, study.span), index)
        if study.degree:
            findings.keep("degree", Claim(study.degree, 0.9, study.span), index)
    return studies


def _education(section: Section) -> Iterator[Education]:
    rows = read_rows(section.lines)
    anchors: list[Callable[[Row], bool]] = [lambda row: bool(row.period), _naming(_is_school)]
    if not any(is_anchor(row) for is_anchor in anchors for row in rows):
        anchors = [_naming(_is_degree)]
    entries = split_entries(rows, max(anchors, key=lambda is_anchor: sum(map(is_anchor, rows))))
    school_styles = {phrase.style for entry in entries for phrase in entry.phrases if _is_school(phrase)}
    for entry in entries:
        school = next(filter(_is_school, entry.phrases), None)
        degree = next((phrase for phrase in entry.phrases if phrase is not school and _is_degree(phrase)), None)
        # A school with no telling word stands beside a degree, or is set in bold like the other schools.
        names = (
            phrase
            for phrase in filter(_may_be_school, entry.phrases)
            if (abs(phrase.row - degree.row) < 3 if degree else phrase.style.bold and phrase.style in school_styles)
        )
        school = school or min(names, key=lambda phrase: lexicon.SUBJECTS.end(phrase.text), default=None)
        if school or degree:
            period = entry.period
            yield Education(
                school=school.text if school else None,
                degree=degree.text if degree else None,
                level=level_of(degree.text) if degree else None,
                start_year=period.start.year if period and period.is_range else None,
                end_year=period.end.year if period and period.end else None,
                span=entry.span,
            )


def _naming(kind: Callable[[Phrase], bool]) -> Callable[[Row], bool]:
    return lambda row: not row.is_detail and any(map(kind, row.phrases))


def _is_school(phrase: Phrase) -> bool:
    """Short names such as MIT count only in capitals, since "mit" is a German word."""
    long_or_capital = " ".join(word for word in phrase.text.split() if len(word) > 3 or word.isupper())
    return lexicon.SCHOOLS.occur_in(long_or_capital) and not lexicon.DEGREES.end(phrase.text)


def _is_degree(phrase: Phrase) -> bool:
    return lexicon.DEGREES.occur_in(phrase.text)


def _may_be_school(phrase: Phrase) -> bool:
    is_aside = plain_words(phrase.text) > 0 or phrase.after == "(" or any(map(str.isdigit, phrase.text))
    return not (is_aside or _is_degree(phrase) or lexicon.SUBJECTS.make_up(phrase.text))


def level_of(degree: str) -> EducationLevel | None:
    return next((EducationLevel(level) for level, terms in lexicon.LEVELS.items() if terms.occur_in(degree)), None)
