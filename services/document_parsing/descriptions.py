"""Suggesting a job's requirements from its description."""

import hashlib
import re
import time
from collections.abc import Iterator
from pathlib import Path

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.config.dto import bundled_vocabulary
from services.kernel.context import Caller
from services.requisition.dto import DraftJob, Requirement, RequirementKind

_MOST = 15
_LONGEST_TERM = 200
_VERSION = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
_OPTIONAL = re.compile(r"nice[- ]to[- ]have|\bbonus\b|a plus|preferred|desirable|ideally|advantage", re.I)
_MANDATORY = re.compile(r"\bmust\b|\brequire|essential|you have|you bring|you['’]ll need|qualifications", re.I)
_PERKS = re.compile(r"benefits|we offer|perks|about (?:us|the company)", re.I)
_YEARS = re.compile(r"\b([1-9]|[1-3]\d)\s?(?:\+|[-–]\s?\d+)?\s?(?:years?|yrs?)\b(?! old| of age| ago)", re.I)
_OR = re.compile(r",? (?:and/)?or (?:in |with )?", re.I)
_DEGREE = re.compile(r"\b(?:bachelor|master['’]s|ph\.?d|degree(?! of))", re.I)


def suggest_requirements(caller: Caller, args: DraftJob) -> DraftJob:
    """Only for a draft that has a description and nothing else to take its requirements from."""
    if not args.description or args.requirements or args.copy_of:
        return args
    started = time.perf_counter()
    suggested = requirements_in(args.description)
    run = AiRun(
        Capability.REQUIREMENT_SUGGESTION,
        model="talentflow-description-reader",
        model_version=_VERSION,
        status="succeeded" if suggested else "unsure",
        summary=f"Requirements suggested: {len(suggested)}",
        seconds=time.perf_counter() - started,
        input={"description": args.description},
        output={"requirements": [requirement.model_dump(mode="json") for requirement in suggested]},
    )
    with caller.transaction("job.draft") as ctx:
        record_run(ctx, run)
    return args.model_copy(update={"requirements": suggested})


def requirements_in(description: str) -> list[Requirement]:
    found: dict[tuple[str, str | None], Requirement] = {}
    for sentence, must_have in _sentences(description):
        for requirement in _named_in(sentence, must_have):
            key = requirement.kind, requirement.term
            if key not in found or (must_have and not found[key].must_have):
                found[key] = requirement
    return sorted(found.values(), key=lambda requirement: not requirement.must_have)[:_MOST]


def _sentences(description: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it, or failing that the heading above it, makes it a must-have."""
    heading = ""
    for line in description.splitlines():
        is_short = 0 < len(line.split()) <= 5 and line.strip()[0].isalpha()
        if is_short and (
            line.rstrip().endswith(":") or any(cue.search(line) for cue in (_OPTIONAL, _MANDATORY, _PERKS))
        ):
            heading = line
        for sentence in () if _PERKS.search(heading) else re.split(r"(?<=[.;!])\s+", line):
            cues = sentence if _OPTIONAL.search(sentence) or _MANDATORY.search(sentence) else heading
            yield sentence, bool(_MANDATORY.search(cues)) and not _OPTIONAL.search(cues)


def _named_in(sentence: str, must_have: bool) -> Iterator[Requirement]:
    years = found[1] if (found := _YEARS.search(sentence)) else None
    if _DEGREE.search(sentence):
        # "Bachelor's or Master's" asks for the lower, and a subject of study is not a skill.
        level = next((name for name in ("bachelor", "master's", "phd") if name in sentence.lower()), "degree")
        yield Requirement(kind=RequirementKind.EDUCATION, term=level, must_have=must_have)
        return
    skills = _skills(sentence)
    for skill in skills:
        yield Requirement.model_validate(
            {"term": skill, "must_have": must_have, "years": years if len(skills) == 1 else None}
        )
    if years and len(skills) != 1 and "experience" in sentence.lower():
        yield Requirement.model_validate({"kind": "experience", "years": years, "must_have": must_have})


def _skills(sentence: str) -> list[str]:
    """Read from the end, where the "or" of "Python, Java or Go" shows that all three are one term."""
    found = bundled_vocabulary().first_mentions(sentence)
    spans = [span for span, _ in found]
    terms: list[str] = []
    following = len(sentence)
    for (start, end), label in reversed(found):
        if any(other != (start, end) and other[0] <= start and end <= other[1] for other in spans):
            continue  # The React of React Native.
        gap, following = sentence[end:following], start
        is_alternative = terms and (_OR.fullmatch(gap) or (gap == ", " and " or " in terms[0]))
        if is_alternative and len(term := f"{label} or {terms[0]}") <= _LONGEST_TERM:
            terms[0] = term
        else:
            terms.insert(0, label)
    return terms
