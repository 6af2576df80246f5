"""Jobs: which phrase of each entry is the title, and which the employer."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import pairwise, zip_longest

from services.candidate.dto import Employment
from services.config.dto import bundled_vocabulary
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.document import Style
from services.document_parsing.reader.fields.entries import Entry, split_entries
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.places import is_place
from services.document_parsing.reader.fields.rows import Phrase, Row, plain_words, read_rows
from services.document_parsing.reader.fields.sections import Section

_Slot = tuple[int, Style]
"""A phrase's position in its entry, and its type."""

_TITLE_IN_EMPLOYER = re.compile(r"(.+) (?:en|with|for) ([A-Z].+)")
_SELF_EMPLOYED = re.compile(r"freelanc|self.employed|independent|freiberuf|selbstst|indépendant|autónom", re.I)


def read_employment(sections: list[Section], findings: Findings) -> list[Employment]:
    jobs = _all_jobs(sections)
    for index, job in enumerate(jobs):
        if job.title:
            findings.keep(
                "title", Claim(job.title, 0.95 if lexicon.TITLES.occur_in(job.title) else 0.7, job.span), index
            )
        if job.employer:
            findings.keep("employer", Claim(job.employer, 0.9 if job.title else 0.7, job.span), index)
    return jobs


def _all_jobs(sections: list[Section]) -> list[Employment]:
    if headed := [section for section in sections if section.kind == "employment"]:
        return [job for section in headed for job in _jobs(section)]
    # Under no heading that says so, only what is plainly a job counts as one.
    others = (section for section in sections if section.kind not in ("education", "aside", "references"))
    jobs = (job for section in others for job in _jobs(section))
    return [job for job in jobs if job.start != job.end and job.employer and lexicon.TITLES.occur_in(job.title or "")]


def _jobs(section: Section) -> Iterator[Employment]:
    rows = read_rows(section.lines)
    is_dated = any(row.period for row in rows)
    entries = split_entries(rows, lambda row: bool(row.period) if is_dated else _names_a_title(row))
    usual = _usual_title_slot(entries)
    group, shared = None, None
    for entry, below in zip_longest(entries, entries[1:]):
        if below and _heads_roles(entry, below):
            group, shared = entry, entry.phrases[0]
            continue
        title, employer = _roles(entry.phrases, usual)
        if group and _lies_within(entry, group):
            employer = shared
        elif employer:
            group, shared = None, employer if title and employer.row < title.row else None
        elif title and not _SELF_EMPLOYED.search(title.text):
            employer = shared
        if (title or employer) and (entry.period or (title and _is_title(title))):
            yield _job(entry, title, employer)


def _heads_roles(entry: Entry, below: Entry) -> bool:
    """An employer with the dates of the whole stay, above the roles held there."""
    is_bare = bool(entry.phrases) and not any(row.is_detail or _names_a_title(row) for row in entry.rows)
    return is_bare and _lies_within(below, entry) and any(map(_is_title, below.phrases[:1]))


def _lies_within(entry: Entry, group: Entry) -> bool:
    inner, outer = entry.period, group.period
    if not inner or not outer:
        return False
    return outer.start <= inner.start and (inner.end or date.max) <= (outer.end or date.max)


def _names_a_title(row: Row) -> bool:
    return not row.is_detail and any(map(_is_title, row.phrases))


def _usual_title_slot(entries: list[Entry]) -> _Slot | None:
    """Where this CV puts the titles that are plainly titles."""
    slots = Counter(
        (index, phrase.style)
        for entry in entries
        for index, phrase in enumerate(entry.phrases[:3])
        if _is_title(phrase)
    )
    return max(slots, key=slots.__getitem__, default=None)


def _roles(phrases: list[Phrase], usual: _Slot | None) -> tuple[Phrase | None, Phrase | None]:
    """The title and the employer."""
    as_title = {
        phrase: _title_evidence(phrase) + 1.2 * ((index, phrase.style) == usual) - 0.4 * index
        for index, phrase in enumerate(phrases)
    }
    title = _best(as_title, above=0 if len(phrases) == 1 else -0.7)
    others = [phrase for phrase in phrases if phrase is not title]
    as_employer = {phrase: _employer_evidence(phrase, title) - 0.5 * index for index, phrase in enumerate(others)}
    return title, _best(as_employer, above=-2)


def _best(scores: dict[Phrase, float], above: float) -> Phrase | None:
    return max((phrase for phrase in scores if scores[phrase] > above), key=scores.__getitem__, default=None)


def _is_title(phrase: Phrase) -> bool:
    return _title_evidence(phrase) > 1


def _title_evidence(phrase: Phrase) -> float:
    text = phrase.text
    is_title = lexicon.TITLES.occur_in(text)
    return (
        2 * is_title
        + 0.5 * (lexicon.TITLES.end(text) or lexicon.RANKS.occur_in(text))
        + 0.5 * (not is_title and lexicon.SUBJECTS.make_up(text))
        - 2 * (lexicon.ORGANISATIONS.end(text) or phrase.after == "at")
        - 0.5 * phrase.before_region
    )


def _employer_evidence(phrase: Phrase, title: Phrase | None) -> float:
    text = phrase.text
    is_organisation = lexicon.ORGANISATIONS.occur_in(text)
    is_next_to_title = title is not None and abs(phrase.row - title.row) == 1
    is_emphasised = phrase.after == "" and (phrase.style.bold or phrase.style.italic)
    return (
        3 * (phrase.after == "at")
        + 1.2 * is_organisation
        + 0.7 * (is_next_to_title and is_emphasised)
        - 1.5 * (phrase.before_region and not is_organisation and phrase.after != "")
        - 0.7 * (phrase.before_region or phrase.after in ("(", "\t"))
        - 1.5 * lexicon.SUBJECTS.make_up(text)
        - 1.5 * lexicon.TITLES.end(text)
        - 2.5 * (plain_words(text) > 1 and not is_organisation)
        - 2.5 * (len(bundled_vocabulary().skills_in(text)) > 1)
    )


def _job(entry: Entry, title: Phrase | None, employer: Phrase | None) -> Employment:
    job = Employment(title=title and title.text, employer=employer and employer.text, span=entry.span)
    if entry.period:
        job.start, job.end = entry.period.start, entry.period.end
    for phrase, following in pairwise(entry.phrases):
        is_department = following.after == "," and lexicon.SUBJECTS.end(following.text)
        if phrase is title and following is not employer and is_department:
            job.title = f"{phrase.text}, {following.text}"
    both = None if employer else _TITLE_IN_EMPLOYER.fullmatch(job.title or "")
    if both and not lexicon.SUBJECTS.make_up(both[2]) and not is_place(both[2]):
        job.title, job.employer = both.groups()
    return job
