"""The scorer: a pure function of a CV, answers, a job's requirements, a configuration and a vocabulary.

Its version is a hash of its source. After any edit in this folder, scoring waits for `talentflow backfill`, and earlier
scores can be checked by arithmetic only.
"""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from services.candidate.dto import Employment, Profile, Span, month_number, months_worked
from services.config.dto import (
    Skill,
    Vocabulary,
    alternatives,
    fold,
    is_mention,
    languages_meeting,
    mentions,
    spellings,
    telling_tokens,
)
from services.requisition.dto import RequirementKind, WeightedRequirement, shares
from services.scoring.scorer.blinding import BlindCv
from services.scoring.scorer.circumstances import Answer, judge_answer, judge_language, judge_location
from services.scoring.scorer.claims import is_claimed, is_held
from services.scoring.scorer.config import Band, Config
from services.scoring.scorer.education import judge_education
from services.scoring.scorer.judgement import FULL, MISSING, Finding, Judgement, words

Answers = Mapping[str, Answer]
"""By the question's wording, in lower case."""

_SERVES_ANOTHER = re.compile(
    r"\A(.*?\b(?:assistant|secretary|pa|ea|advis[eo]r)) to .*|\A.* (recruiter|sourcer|headhunter)\Z", re.I
)
"""An assistant to the manager is no manager, and an engineering recruiter no engineer."""
_CERTIFICATE_IN = ("certified {}", "{} certified", "{} certificate", "{} certification", "{} licence", "{} license")


class Criterion(NamedTuple):
    job_requirement_id: int
    finding: Finding
    months: int | None
    normalised_score: Decimal
    weight_applied: Decimal
    contribution: Decimal
    evidence_start: int | None
    evidence_end: int | None
    application_answer_id: int | None


class Score(NamedTuple):
    total: Decimal
    band: Band
    criteria: list[Criterion]


@cache
def scorer_version() -> str:
    files = [
        *sorted(Path(__file__).parent.glob("*.py")),
        Path(inspect.getfile(mentions)),
        Path(inspect.getfile(languages_meeting)),
    ]
    sources = [file.read_text(encoding="utf-8") for file in files]
    sources += [inspect.getsource(months_worked), inspect.getsource(shares)]
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:12]


class Scorer:
    def __init__(self, requirements: Sequence[WeightedRequirement], config: Config, vocabulary: Vocabulary) -> None:
        self.requirements, self.config, self.vocabulary = requirements, config, vocabulary
        self._weights = shares([each.weight * config.rules[each.kind].emphasis for each in requirements])
        self._showing = cache(self._skills_that_show)

    def score(self, text: str, profile: Profile, present: date, answers: Answers = MappingProxyType({})) -> Score:
        cv = BlindCv(text, profile, present)
        criteria = [
            _criterion(requirement, weight, self._judge(requirement, cv, answers))
            for requirement, weight in zip(self.requirements, self._weights, strict=True)
        ]
        total = sum((criterion.contribution for criterion in criteria), Decimal(0))
        is_gated = any(
            criterion.finding == "missing" and wanted.must_have and self.config.rules[wanted.kind].is_mandatory_gate
            for wanted, criterion in zip(self.requirements, criteria, strict=True)
        )
        return Score(total, self.config.band(total, is_gated=is_gated), criteria)

    def _judge(self, requirement: WeightedRequirement, cv: BlindCv, answers: Answers) -> Judgement:
        term = requirement.term or ""
        match requirement.kind:
            case RequirementKind.SKILL | RequirementKind.CERTIFICATE:
                judgements = (self._skill(name, requirement, cv) for name in alternatives(term))
                return max(judgements, key=lambda judgement: judgement.credit)
            case RequirementKind.EXPERIENCE:
                return self._time_in([job for job in cv.jobs if job.start], requirement, cv)
            case RequirementKind.TITLE:
                titles = alternatives(term)
                jobs = [job for job in cv.jobs if any(self._is_title(title, job.title or "") for title in titles)]
                return self._time_in(jobs, requirement, cv)
            case RequirementKind.EDUCATION:
                return judge_education(term, cv, self.config.unfinished_credit)
            case RequirementKind.LANGUAGE:
                return judge_language(term, requirement.threshold, cv, self.config.listed_credit)
            case RequirementKind.LOCATION:
                return judge_location(term, cv, self.config.listed_credit)
            case RequirementKind.ANSWER:
                return judge_answer(requirement.threshold or "", answers.get(term.lower()))

    def _is_title(self, wanted: str, held: str) -> bool:
        """The vocabulary knows that an RN is a Registered Nurse."""
        if not {"to", "recruiter", "sourcer", "headhunter"} & set(words(wanted)):
            held = _SERVES_ANOTHER.sub(lambda found: found[1] or found[2], held)
        if set(words(wanted)) <= set(words(held)):
            return True
        known = self.vocabulary.get(wanted)
        return known is not None and any(mentions(known, held, fold(held), self.vocabulary))

    def _skills_that_show(self, name: str, kind: RequirementKind) -> tuple[bool, list[tuple[Skill, set[bytes]]]]:
        """Whether it is a certificate, and what counts as evidence of it: work in PostgreSQL is work in SQL."""
        skill = self.vocabulary.resolve(name)
        is_certificate = skill.is_certificate or kind is RequirementKind.CERTIFICATE
        implying = [each for each in self.vocabulary.implying(skill) if each.is_certificate or not is_certificate]
        if is_certificate and not skill.is_certificate and self.vocabulary.get(name):
            # Working in AWS is no AWS certificate.
            skill = Skill(name, tuple(form.format(name) for form in _CERTIFICATE_IN))
        return is_certificate, [(each, telling_tokens(each)) for each in (skill, *implying)]

    def _skill(self, name: str, requirement: WeightedRequirement, cv: BlindCv) -> Judgement:
        is_certificate, showing = self._showing(name, requirement.kind)
        # The skill's own name comes first, because it makes the clearest quote.
        skills = [skill for skill, tokens in showing if not tokens.isdisjoint(cv.tokens)]
        spelt = [(*found, skill) for skill in skills for found in sorted(spellings(skill, cv.text, cv.folded))]
        if not spelt:
            return MISSING

        def claims(within: Span | None) -> Iterator[Span]:
            """Judged only as they are asked for, because that is the dear part."""
            for span, alias, skill in spelt:
                if (
                    (within is None or within[0] <= span[0] < within[1])
                    and is_mention(alias, skill, span, cv.text, cv.folded, self.vocabulary)
                    and is_claimed(cv.text, *span)
                    and not cv.is_employer(*span)
                ):
                    yield span

        if is_certificate and not requirement.years:
            return self._holding(list(claims(None)), cv)
        return self._use_of(claims, requirement, cv)

    def _holding(self, places: list[Span], cv: BlindCv) -> Judgement:
        if held := next((span for span in places if is_held(cv.text, *span)), None):
            return Judgement("met", FULL, cv.line_at(*held))
        return Judgement("short", self.config.unfinished_credit, cv.line_at(*places[0])) if places else MISSING

    def _use_of(
        self, claims: Callable[[Span | None], Iterator[Span]], requirement: WeightedRequirement, cv: BlindCv
    ) -> Judgement:
        """A skill used in a recent, dated job earns more than one that is only listed."""
        # A list says nothing about how long, so it meets only half of a requirement that asks for years.
        listed = self.config.listed_credit / (2 if requirement.years else 1)
        uses = [(job, place) for job in cv.jobs if job.start and (place := next(claims(job.span), None))]
        if not uses:
            place = next(claims(None), None)
            return Judgement("listed", listed, cv.line_at(*place)) if place else MISSING
        latest, place = max(uses, key=lambda use: cv.last_month(use[0]))
        months = months_worked((job for job, _ in uses), cv.present)
        share = self.config.rules[requirement.kind].credit(months, requirement.years)
        is_stale = month_number(cv.present) - cv.last_month(latest) > 12 * self.config.recent_years
        credit = max(share * (self.config.stale_credit if is_stale else 1), listed)
        return Judgement("short" if share < 1 else "stale" if is_stale else "met", credit, cv.line_at(*place), months)

    def _time_in(self, jobs: list[Employment], requirement: WeightedRequirement, cv: BlindCv) -> Judgement:
        months = months_worked(jobs, cv.present)
        if not jobs or (requirement.years and not months):
            return MISSING
        share, latest = (
            self.config.rules[requirement.kind].credit(months, requirement.years),
            max(jobs, key=cv.last_month),
        )
        evidence = cv.line_naming(latest.title or latest.employer, latest.span)
        return Judgement("met" if share == 1 else "short", share, evidence, months or None)


def _criterion(requirement: WeightedRequirement, weight: Decimal, judgement: Judgement) -> Criterion:
    credit = round(judgement.credit, 4)
    # Weights have four places, so full credit is exact and a total cannot pass 100.
    points = round(credit * weight * 100, 3)
    start, end = judgement.evidence or (None, None)
    return Criterion(
        requirement.pk, judgement.finding, judgement.months, credit, weight, points, start, end, judgement.answer_id
    )
