"""Jobs: their titles, employers and dates."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from services.candidate.dto import Employment
from services.document_parsing.reader import lexicon
from services.document_parsing.reader.dates import Period
from services.document_parsing.reader.fields.education import is_study
from services.document_parsing.reader.fields.entries import Entry, split_entries
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.places import is_place
from services.document_parsing.reader.fields.roles import SELF_EMPLOYED, Choice, Roles, is_title
from services.document_parsing.reader.fields.rows import Row
from services.document_parsing.reader.fields.sections import Section

_TITLE_IN_EMPLOYER = re.compile(r"(.+) (?:en|with|for) ([A-Z].+)")
_UNHEADED = 0.85
"""Scales the confidence in a job that stands under no heading for jobs."""


class _Job(NamedTuple):
    entry: Entry
    title: Claim | None
    employer: Claim | None


def read_employment(sections: list[Section], findings: Findings) -> list[Employment]:
    jobs: list[Employment] = []
    is_headed = any(section.kind == "employment" and section.lines for section in sections)
    for section in sections:
        if section.kind == "employment":
            found, trust = list(_jobs(section)), 1.0
        elif section.kind == "top" or not (is_headed or section.kind in ("education", "aside", "references")):
            found, trust = _plain_jobs(section), _UNHEADED
        else:
            continue
        for job in found:
            jobs += filter(None, [_employment(job, len(jobs), trust, findings)])
    return jobs


def _employment(job: _Job, index: int, trust: float, findings: Findings) -> Employment | None:
    title, employer = (claim and claim._replace(confidence=claim.confidence * trust) for claim in job[1:])
    is_kept = findings.trusts(title) or findings.trusts(employer)
    kept = Employment(
        title=findings.keep("title", title, index if is_kept else None),
        employer=findings.keep("employer", employer, index if is_kept else None),
        span=job.entry.span,
    )
    if not is_kept:
        return None
    row = job.entry.rows[job.entry.anchor]
    if row.period and findings.keep("dates", Claim(row.dates, 0.98 if row.period.is_range else 0.85, row.span), index):
        kept.start, kept.end = row.period.start, row.period.end
    return kept


def _plain_jobs(section: Section) -> list[_Job]:
    """Under no heading that says so, a job needs an employer, a period, and a known title in it or in most others."""
    full = [job for job in _jobs(section) if job.title and job.employer and job.entry.is_lasting]
    titled = [job for job in full if job.title and lexicon.TITLES.occur_in(job.title.value)]
    return full if 2 * len(titled) >= len(full) else titled


def _jobs(section: Section) -> Iterator[_Job]:
    entries = [entry for entry in _entries(section.rows) if not is_study(entry) and not _is_break(entry)]
    is_mostly_titled = 2 * sum(any(map(is_title, entry.phrases)) for entry in entries) >= len(entries)
    groups = {entry for entry, below in pairwise(entries) if _heads_roles(entry, below)}
    roles = Roles([entry for entry in entries if entry not in groups])
    group, shared, role_style = None, None, None
    for entry in entries:
        if entry in groups:
            group, shared = entry, _claim(Choice(entry.phrases[0], 0.95), entry)
            continue
        if group and group.period and entry.period and not _overlaps(entry.period, group.period):
            group, shared = None, None
        is_set_as_role = bool(group) or any(phrase.style == role_style for phrase in entry.phrases[:1])
        title, own = roles.of(entry, has_employer_above=shared is not None and is_set_as_role)
        employer = _claim(own, entry)
        if group and _lies_within(entry, group) and not (own and own.phrase.after == "at"):
            employer = shared
        elif own:
            group, shared = None, employer if title and own.phrase.row < title.phrase.row else None
            role_style = title.phrase.style if title else None
        elif title and shared and not SELF_EMPLOYED.search(title.phrase.text):
            employer = shared._replace(confidence=min(shared.confidence, 0.9))
        is_plain = title is not None and (is_title(title.phrase) or (is_mostly_titled and own is not None))
        if (title or employer) and (entry.is_dated or is_plain):
            yield _job(entry, title, employer)


def _entries(rows: list[Row]) -> list[Entry]:
    """Without dates, an entry opens in the same bold type as the first, or else with a title."""
    if any(row.is_dated for row in rows):
        return split_entries(rows, lambda row: row.is_dated)
    if not rows or not rows[0].style.bold or rows[0].is_detail:
        return split_entries(rows, _names_a_title)
    openings = {id(row) for above, row in pairwise(rows) if row.style == rows[0].style and above.style != row.style}
    return split_entries(rows, lambda row: row is rows[0] or (id(row) in openings and not row.is_detail))


def _is_break(entry: Entry) -> bool:
    phrases = entry.phrases[:2]
    return any(lexicon.BREAKS.occur_in(phrase.text) for phrase in phrases) and not any(map(is_title, phrases))


def _heads_roles(entry: Entry, below: Entry) -> bool:
    """An employer, perhaps with the dates of the whole stay and a line about it, above the roles held there."""
    if not entry.phrases or not below.phrases or any(map(is_title, entry.rows[0].phrases or entry.phrases)):
        return False
    names = [
        phrase
        for phrase in entry.rows[0].phrases
        if not phrase.position or not (phrase.before_region or phrase.after in ("(", ":"))
    ]
    is_alone = len(names) == 1 and len(entry.rows) < 4 and not entry.rows[-1].lines[0].is_bullet
    if not entry.is_dated:
        is_role = is_title(below.phrases[0]) or len(below.phrases) == 1
        return below.is_dated and is_alone and is_role and not any(map(is_title, entry.phrases))
    is_bare = not any(row.is_detail or _names_a_title(row) for row in entry.rows)
    if not entry.period or not below.period or not _lies_within(below, entry):
        return False
    shares_an_end = below.period.start == entry.period.start or below.period.end == entry.period.end
    is_set_alike = entry.slots.get(entry.phrases[0]) == below.slots.get(below.phrases[0])
    is_role = is_title(below.phrases[0]) or (shares_an_end and (len(below.rows[0].phrases) == 1 or not is_set_alike))
    return is_role and (is_bare or (is_alone and shares_an_end and not any(map(_names_a_title, entry.rows[:2]))))


def _lies_within(entry: Entry, group: Entry) -> bool:
    inner, outer = entry.period, group.period
    if not inner or not outer:
        return False
    return outer.start <= inner.start and (inner.end or date.max) <= (outer.end or date.max)


def _overlaps(one: Period, other: Period) -> bool:
    return (one.start < (other.end or date.max) and other.start < (one.end or date.max)) or one.start == other.start


def _names_a_title(row: Row) -> bool:
    return not row.is_detail and any(map(is_title, row.phrases))


def _claim(choice: Choice | None, entry: Entry) -> Claim | None:
    return choice and Claim(choice.phrase.text, choice.confidence, entry.span_of(choice.phrase))


def _job(entry: Entry, chosen: Choice | None, employer: Claim | None) -> _Job:
    title = _claim(chosen, entry)
    if title is None or chosen is None:
        return _Job(entry, None, employer)
    for phrase, following in pairwise(entry.phrases):
        is_department = (
            following.after == "," and lexicon.SUBJECTS.end(following.text) and len(following.text.split()) < 4
        )
        is_second_title = following.after in (",", "/") and following.style == phrase.style and is_title(following)
        is_employer = employer is not None and employer.value == following.text
        if phrase is chosen.phrase and (is_department or is_second_title) and not is_employer:
            title = title._replace(value=phrase.text + (", " if following.after == "," else " / ") + following.text)
    both = None if employer else _TITLE_IN_EMPLOYER.fullmatch(title.value)
    if both and not lexicon.SUBJECTS.make_up(both[2]) and not is_place(both[2]):
        title, employer = (Claim(part, 0.75, title.within) for part in both.groups())
    return _Job(entry, title, employer)
