"""The scorer: a pure function of a CV, a job's requirements, a configuration and a vocabulary.

Its version is a hash of its source, so any edit here makes earlier scores checkable by arithmetic only.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from services.candidate.dto import Education, EducationLevel, Employment, Profile, Span, month_number, months_worked
from services.config.dto import Vocabulary, alternatives, fold, mentions
from services.requisition.dto import RequirementKind, WeightedRequirement

Finding = Literal["met", "stale", "listed", "short", "missing"]
Band = Literal["strong", "partial", "weak"]

_LONGEST_QUOTE = 220
_LEVELS = list(EducationLevel)
_DENIAL = re.compile(
    r"\b(?:no|without|little|lack of|never|not|not yet)\s+(?:\w+\s+)?"
    r"(?:experience|knowledge|exposure|familiar|used|worked)\b(?:(?!\bbut\b)[^.;\n]){0,50}$"
)
_PEOPLE = r"(?:engineers|developers|programmers|specialists|scientists|analysts|designers|candidates|talent|roles)\b"
_IN_A_LIST = rf"(?:(?!\b(?:{_PEOPLE}|(?:as|by|to|for|in|on|with|using|from)\b))(?:[^.;\n]|\.\w))"
_HIRING = re.compile(
    r"(?<![\w-])(?:hir(?:ed|ing)|recruit(?:ed|ing)|(?<!event )sourc(?:ed|ing)|placed|headhunt(?:ed|ing))"
    rf" (?!and |& )(?:for )?{_IN_A_LIST}*\Z",
    re.I,
)
_THOSE_HIRED = re.compile(rf"{_IN_A_LIST}{{0,60}}\b{_PEOPLE}", re.I)
_BARE_DEGREE = re.compile(r"\S+(?: degree| of (?:science|arts))?(?: \(?hons\)?)?", re.I)
_SUBJECT_OF = {
    "mba": "business administration", "bba": "business administration", "bsn": "nursing", "msn": "nursing",
    "llb": "law", "llm": "law", "laws": "law", "beng": "engineering", "meng": "engineering", "cs": "computer science",
    "maths": "mathematics", "math": "mathematics", "accountancy": "accounting",
}  # fmt: skip


@dataclass(frozen=True)
class Config:
    strong_from: Decimal
    partial_from: Decimal
    listed_credit: Decimal
    recent_years: int
    stale_credit: Decimal


class Criterion(NamedTuple):
    job_requirement_id: int
    finding: Finding
    months: int | None
    normalised_score: Decimal
    weight_applied: Decimal
    contribution: Decimal
    evidence_start: int | None
    evidence_end: int | None


class Score(NamedTuple):
    total: Decimal
    band: Band
    criteria: list[Criterion]


class _Judgement(NamedTuple):
    finding: Finding
    credit: Decimal = Decimal(0)
    evidence: Span | None = None
    months: int | None = None


_MISSING = _Judgement("missing")


class _Cv:
    """All that the scorer may see. Who the person is, and how to reach them, is blanked out."""

    def __init__(self, text: str, profile: Profile, present: date) -> None:
        for detail in (*profile.emails, *profile.links, profile.name):
            if detail:
                text = text.replace(detail, " " * len(detail))
        self.text, self.folded, self.present = text, fold(text), present
        self.jobs = [job for job in profile.employment if job.span]
        self.education = [entry for entry in profile.education if entry.span and entry.level]

    def last_month(self, job: Employment) -> int:
        return month_number(job.end or self.present) if job.start else 0

    def is_claimed(self, start: int, end: int) -> bool:
        """Not so in "no experience with Kafka" or "hired Kafka engineers"."""
        before = max(0, start - 80)
        if _DENIAL.search(self.folded[before:start]):
            return False
        may_hire = any(stem in self.folded[before:start] for stem in ("hir", "recruit", "sourc", "placed", "headhunt"))
        return not (may_hire and _HIRING.search(self.text, before, start) and _THOSE_HIRED.match(self.text, end))

    def line_at(self, start: int, end: int) -> Span:
        first, last = self.text.rfind("\n", 0, start) + 1, self.text.find("\n", end)
        first = max(first, start - _LONGEST_QUOTE // 2)
        return first, min(last if last >= 0 else len(self.text), max(end, first + _LONGEST_QUOTE))

    def line_naming(self, words: str | None, entry: Span | None) -> Span:
        assert entry
        start = max(self.text.find(words or "", *entry), entry[0])
        return self.line_at(start, start + 1)


@dataclass(frozen=True)
class Scorer:
    requirements: Sequence[WeightedRequirement]
    config: Config
    vocabulary: Vocabulary

    def score(self, text: str, profile: Profile, present: date) -> Score:
        cv = _Cv(text, profile, present)
        criteria = [_criterion(requirement, self._judge(requirement, cv)) for requirement in self.requirements]
        total = sum((criterion.contribution for criterion in criteria), Decimal(0))
        shown = total + Decimal("0.5")  # bands follow the whole number that people see
        band: Band = (
            "strong" if shown >= self.config.strong_from else "partial" if shown >= self.config.partial_from else "weak"
        )
        return Score(total, band, criteria)

    def _judge(self, requirement: WeightedRequirement, cv: _Cv) -> _Judgement:
        term = requirement.term or ""
        match requirement.kind:
            case RequirementKind.SKILL:
                judgements = (self._skill(name, requirement, cv) for name in alternatives(term))
                return max(judgements, key=lambda judgement: judgement.credit)
            case RequirementKind.EXPERIENCE:
                return _time_in([job for job in cv.jobs if job.start], requirement, cv)
            case RequirementKind.TITLE:
                titles = alternatives(term)
                jobs = [job for job in cv.jobs if any(self._is_title(title, job.title or "") for title in titles)]
                return _time_in(jobs, requirement, cv)
            case RequirementKind.EDUCATION:
                return _education(term, cv)

    def _is_title(self, wanted: str, held: str) -> bool:
        """The vocabulary knows that an RN is a Registered Nurse."""
        if set(_words(wanted)) <= set(_words(held)):
            return True
        known = self.vocabulary.get(wanted)
        return known is not None and any(mentions(known, held, fold(held), self.vocabulary))

    def _skill(self, name: str, requirement: WeightedRequirement, cv: _Cv) -> _Judgement:
        """A skill used in a recent, dated job earns more than one that is only listed."""
        found = mentions(self.vocabulary.resolve(name), cv.text, cv.folded, self.vocabulary)
        places = sorted(span for span in found if cv.is_claimed(*span))
        if not places:
            return _MISSING
        # A list says nothing about how long, so it meets only half of a requirement that asks for years.
        listed = self.config.listed_credit / (2 if requirement.years else 1)
        uses = [
            (job, place) for job in cv.jobs if job.start and job.span and (place := _first_within(job.span, places))
        ]
        if not uses:
            return _Judgement("listed", listed, cv.line_at(*places[0]))
        latest, place = max(uses, key=lambda use: cv.last_month(use[0]))
        months = months_worked((job for job, _ in uses), cv.present)
        share = _share(months, requirement.years)
        is_stale = month_number(cv.present) - cv.last_month(latest) > 12 * self.config.recent_years
        credit = max(share * (self.config.stale_credit if is_stale else 1), listed)
        return _Judgement("short" if share < 1 else "stale" if is_stale else "met", credit, cv.line_at(*place), months)


def _time_in(jobs: list[Employment], requirement: WeightedRequirement, cv: _Cv) -> _Judgement:
    months = months_worked(jobs, cv.present)
    if not jobs or not (share := _share(months, requirement.years)):
        return _MISSING
    latest = max(jobs, key=cv.last_month)
    evidence = cv.line_naming(latest.title or latest.employer, latest.span)
    return _Judgement("met" if share == 1 else "short", share, evidence, months or None)


def _education(term: str, cv: _Cv) -> _Judgement:
    level, _, subjects = term.partition(" in ")
    enough = _LEVELS[_LEVELS.index(EducationLevel(level)) :]
    entries = (entry for entry in cv.education if entry.level in enough)
    entry = next((entry for entry in entries if not subjects or _is_in(subjects, entry, cv)), None)
    return _Judgement("met", Decimal(1), cv.line_naming(entry.degree, entry.span)) if entry else _MISSING


def _is_in(subjects: str, entry: Education, cv: _Cv) -> bool:
    """The subject stands on the degree's line, or on the next if the degree names none. The school's name is not it."""
    assert entry.span
    start = cv.line_naming(entry.degree, entry.span)[0]
    line, _, below = cv.text[start : entry.span[1]].replace(entry.school or "\0", " ").partition("\n")
    if _BARE_DEGREE.fullmatch(entry.degree or ""):
        line += " " + below.strip().partition("\n")[0]
    studied = _subject_words(line)
    return any(_subject_words(subject) <= studied for subject in alternatives(subjects))


def _subject_words(text: str) -> set[str]:
    return {part for word in _words(text.replace(".", "")) for part in _SUBJECT_OF.get(word, word).split()} - {"and"}


def _criterion(requirement: WeightedRequirement, judgement: _Judgement) -> Criterion:
    credit = round(judgement.credit, 4)
    # Weights have four places, so full credit is exact and a total cannot pass 100.
    points = round(credit * requirement.weight * 100, 3)
    start, end = judgement.evidence or (None, None)
    return Criterion(
        requirement.pk, judgement.finding, judgement.months, credit, requirement.weight, points, start, end
    )


def _first_within(entry: Span, places: list[Span]) -> Span | None:
    return next((place for place in places if entry[0] <= place[0] < entry[1]), None)


def _share(months: int, years: Decimal | None) -> Decimal:
    return min(Decimal(1), months / (years * 12)) if years else Decimal(1)


def _words(title: str | None) -> list[str]:
    return re.findall(r"\w+", (title or "").casefold())
