"""Jobs: which phrase of each entry is the title, and which the employer."""

import re
from collections import Counter
from collections.abc import Iterator

from services.candidate.dto import Employment
from services.config.skills import bundled_vocabulary
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.document import Style
from services.document_parsing.reader.fields.entries import Entry, Phrase, Row, read_rows, split_entries
from services.document_parsing.reader.fields.sections import Section

_SELF_EMPLOYED = re.compile(
    r"freelanc|self.employed|independent|freiberuf|selbstst|indépendant|autónom", re.I
)
_BEFORE_EMPLOYER = ("at", "@", "bei", "chez")


def read_employment(sections: list[Section]) -> list[Employment]:
    jobs = [job for section in sections if section.kind == "employment" for job in _jobs(section)]
    if any(section.kind == "employment" for section in sections):
        return jobs
    unheaded = (
        job
        for section in sections
        if section.kind in ("top", "other", "skills", "contact")
        for job in _jobs(section)
    )
    return [
        job
        for job in unheaded
        if job.start != job.end and job.employer and lexicon.TITLES.occur_in(job.title or "")
    ]


def _jobs(section: Section) -> Iterator[Employment]:
    rows = read_rows(section.lines)
    is_dated = any(row.period for row in rows)
    entries = split_entries(rows, lambda row: bool(row.period) if is_dated else _names_a_title(row))
    habit = _title_habit(entries)
    roles = [_roles(entry.phrases, habit) for entry in entries]
    shared = None
    for index, (entry, (title, employer)) in enumerate(zip(entries, roles, strict=True)):
        if employer:
            shared = employer if not title or employer.row < title.row else None
        elif title and not _SELF_EMPLOYED.search(title.text):
            employer = shared
        heads_roles = not title and any(below and not own for below, own in roles[index + 1 : index + 2])
        if (title or employer) and not heads_roles:
            yield Employment(
                employer=employer.text if employer else None,
                title=_full_title(title, employer, entry.phrases) if title else None,
                start=entry.period.start if entry.period else None,
                end=entry.period.end if entry.period else None,
                span=entry.span,
            )


def _names_a_title(row: Row) -> bool:
    return not row.is_detail and any(_title_evidence(phrase) > 1 for phrase in row.phrases)


def _title_habit(entries: list[Entry]) -> Counter[tuple[int, Style]]:
    """Where, and in what style, this CV puts the titles that are plainly titles."""
    return Counter(
        (index, phrase.style)
        for entry in entries
        for index, phrase in enumerate(entry.phrases[:3])
        if _title_evidence(phrase) > 1
    )


def _roles(phrases: list[Phrase], habit: Counter[tuple[int, Style]]) -> tuple[Phrase | None, Phrase | None]:
    usual = habit.most_common(1)[0][0] if habit else None

    def as_title(phrase: Phrase) -> float:
        index = phrases.index(phrase)
        return _title_evidence(phrase) + 1.2 * ((index, phrase.style) == usual) - 0.4 * index

    title = max(phrases, key=as_title, default=None)
    if title and _title_evidence(title) <= 0 and (len(phrases) == 1 or as_title(title) < -1):
        title = title if usual == (0, title.style) and not _title_evidence(title) else None
    others = [phrase for phrase in phrases if phrase is not title]
    scores = {phrase: _employer_evidence(phrase, title) - 0.5 * index for index, phrase in enumerate(others)}
    employer = max(scores, key=scores.__getitem__, default=None)
    return title, employer if employer and scores[employer] > -2 else None


def _title_evidence(phrase: Phrase) -> float:
    text = phrase.text
    is_title = lexicon.TITLES.occur_in(text)
    return (
        2 * is_title
        + 0.5 * (lexicon.TITLES.end(text) or lexicon.RANKS.occur_in(text))
        + 0.5 * (not is_title and lexicon.SUBJECTS.make_up(text))
        - 2 * (lexicon.ORGANISATIONS.end(text) or phrase.after in _BEFORE_EMPLOYER)
        - 0.5 * phrase.before_region
    )


def _employer_evidence(phrase: Phrase, title: Phrase | None) -> float:
    text = phrase.text
    plain_words = sum(word.islower() and word not in lexicon.CONNECTIVES for word in text.split())
    is_organisation = lexicon.ORGANISATIONS.occur_in(text)
    is_beside_title = title is not None and phrase.row == title.row
    return (
        3 * (phrase.after in _BEFORE_EMPLOYER)
        + 1.2 * is_organisation
        + 0.7
        * (
            phrase.after == ""
            and phrase.row < 2
            and not is_beside_title
            and (phrase.style.bold or phrase.style.italic)
        )
        - 1.5 * (phrase.before_region and not is_organisation and phrase.after != "")
        - 0.7 * (phrase.before_region or phrase.after == "(")
        - 1.5 * lexicon.SUBJECTS.make_up(text)
        - 1.5 * lexicon.TITLES.end(text)
        - 2.5 * (plain_words > 1 and not is_organisation)
        - 2.5 * (len(bundled_vocabulary().skills_in(text)) > 1)
    )


def _full_title(title: Phrase, employer: Phrase | None, phrases: list[Phrase]) -> str:
    """With the department that follows it, as in "Director, Sales"."""
    for phrase in phrases[phrases.index(title) + 1 :][:1]:
        if phrase is not employer and phrase.after == "," and lexicon.SUBJECTS.make_up(phrase.text):
            return f"{title.text}, {phrase.text}"
    return title.text
