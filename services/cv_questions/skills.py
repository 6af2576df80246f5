"""Questions about skills that the vocabulary knows."""

import re

from services.candidate.dto import Span, months_worked
from services.config.dto import Skill, Vocabulary, fold, mentions
from services.cv_questions.cv import WORD, Cv
from services.cv_questions.dto import Finding, Reading
from services.cv_questions.facts import HOW_LONG, OF_TIME, length
from services.cv_questions.question import Question
from services.scoring.service import is_claimed

_QUOTES_A_SKILL = 3


def skills_asked(question: Question, vocabulary: Vocabulary) -> tuple[list[Skill], list[str]]:
    """The skills that it names, and the other words of its subject."""
    named = [(question.text[slice(*span)], label) for span, label in vocabulary.first_mentions(question.text)]
    # "Go" and "Excel" are skills here even in lower case, if nothing else is asked about.
    rest = _without(question.beyond(OF_TIME), [typed for typed, _ in named])
    if all(map(vocabulary.get, rest)) and not question.has(r"(?:where|when|how) did"):
        named, rest = [*named, *((word, word) for word in rest)], []
    longest = [name for typed, name in named if not any(typed in other != typed for other, _ in named if " " in other)]
    return list(dict.fromkeys(map(vocabulary.resolve, longest))), rest


def from_skills(question: Question, cv: Cv, skills: list[Skill], vocabulary: Vocabulary) -> Reading | None:
    """None if the CV names none of them."""
    folded, sentences, spans = fold(cv.text), [], []
    finding: Finding = "denied"

    def places(skill: Skill, *, claimed: bool) -> list[Span]:
        found = sorted(mentions(skill, cv.text, folded, vocabulary))
        return [span for span in found if is_claimed(cv.text, *span) == claimed and not cv.is_employer(span)]

    for skill in skills:
        direct, denied = places(skill, claimed=True), places(skill, claimed=False)
        implied = {each.label: found for each in vocabulary.implying(skill) if (found := places(each, claimed=True))}
        claims = [*direct, *(span for found in implied.values() for span in found)]
        if direct or (implied and not denied):
            finding = "stated"
            how = skill.label if direct else f"{' and '.join(implied)}, which implies {skill.label}"
            sentences.append(f"The CV names {how}{_use_of(question, cv, skill, claims)}.")
            in_jobs_first = sorted(direct or claims, key=lambda span: cv.job_at(span) is None)
            spans += [*list(dict.fromkeys(map(cv.around, in_jobs_first)))[:_QUOTES_A_SKILL], *map(cv.around, denied)]
        elif denied:
            sentences.append(f"The CV mentions {skill.label}, but not as experience of their own.")
            spans += map(cv.around, denied)
        else:
            sentences.append(f"The CV does not say anything about {skill.label}.")
    return cv.reading(finding, " ".join(sentences), spans)


def is_a_name(skill: Skill) -> bool:
    """Kafka can only be called Kafka, while "stakeholder management" can be put in other words."""
    is_activity = " " in skill.label or re.search(r"(?:ing|ship|ion|ment|ity|ics|sis)$", skill.label)
    return skill.is_ordinary_word or skill.is_certificate or not is_activity or not skill.label[1:].islower()


def _use_of(question: Question, cv: Cv, skill: Skill, claims: list[Span]) -> str:
    jobs = [job for job in cv.dated_jobs if any(cv.job_at(span) is job for span in claims)]
    if skill.is_certificate or not jobs:
        return ", but under no dated job, so it does not say for how long" if question.has(HOW_LONG) else ""
    where = "a job that lasted" if len(jobs) == 1 else f"{len(jobs)} jobs that together lasted"
    last = f"until {jobs[0].end:%b %Y}" if jobs[0].end else "up to the present"
    return f", under {where} {length(months_worked(jobs, cv.present))}, {last}"


def _without(words: list[str], phrases: list[str]) -> list[str]:
    taken = set(WORD.findall(" ".join(phrases).lower()))
    return [word for word in words if word.lower() not in taken]
