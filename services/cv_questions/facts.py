"""Questions that the dated jobs, the education, the languages or the address answer."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from services.candidate.dto import Education, EducationLevel, Employment, Span, month_number, months_worked
from services.cv_questions.cv import Cv, described
from services.cv_questions.dto import SILENT, Reading
from services.cv_questions.question import Question

HOW_LONG = r"how long|how much experience|years?|yrs?|months?|since when|tenure"
OF_TIME = rf"{HOW_LONG}|long|total|overall|altogether|professional|career|time|spen[dt]|stay(?:ed)?|least|\d+\+?"

_GAP_MONTHS = 4
_LATEST = r"current(?:ly)?|now|present(?:ly)?|moment|latest|last|recent(?:ly)?|today|days"
_OF_JOBS = rf"{OF_TIME}|{_LATEST}|employ\w+|compan(?:y|ies)|firms?|jobs?|roles?|positions?|titles?|history|past|places?"
_OF_DATES = r"start(?:ed)?|join(?:ed)?|leave|left|dates?|still|right"
_OF_ONE_JOB = r"(?<!good )at(?! least| all)|for(?! how| \d| long)|join\w*|leave|left|employ\w+|as|(?:been|s?he) an?"
_STUDY = r"degrees?|stud(?:y|ied)|universit\w+|uni|college|educat\w+|graduate[ds]?|qualifications?|major(?:ed)?|school"
_LEVELS = {
    EducationLevel.DOCTORATE: r"ph\.?d|doctorate|doctoral",
    EducationLevel.MASTER: r"master'?s|masters|msc|postgrad\w*",
    EducationLevel.BACHELOR: r"bachelor'?s?|bsc|undergrad\w*",
}
_OF_STUDY = "|".join(
    [_STUDY, *_LEVELS.values(), r"master|go|went|attend(?:ed)?|highest|level|subject|get|finish\w*|year"]
)
_SPEAKING = r"speaks?|spoken|fluent|fluency|languages?|bilingual|multilingual"
_PEOPLE = (
    r"(?:people|persons?|staff|employees|reports|teams?|crews?|engineers|developers|analysts|designers|scientists"
    r"|nurses|associates|technicians|assistants|managers|accountants|operatives|agents|reps|workers|interns|FTEs?)"
)
_MANAGED_PEOPLE = re.compile(
    r"\b(?:led|lead(?:s|ing)?|manag(?:ed|es?|ing)|supervis(?:ed|es?|ing)|headed|direct(?:ed|ing)|overs(?:aw|ee(?:s|ing)?))"
    rf"(?:(?: (?!(?:for|with|to|by|in|on|across|between|from)\b)[\w+-]+,?){{0,4}} {_PEOPLE}| \d+ \w+(?:ers|ors|ists))\b"
    r"|\b(?:ran|run|built|grew) (?:an? |the )?(?:[\w-]+ ){0,2}team\b|\bdirect reports\b|\b(?:line|people)[ -]manag",
    re.I,
)


def from_facts(question: Question, cv: Cv, *, names_a_skill: bool) -> Reading | None:
    """A skill's name means an employer or a title only if the question says so: "did she work at Salesforce?"."""
    rules: Sequence[Callable[[Question, Cv], Reading | None]]
    rules = (_gaps, _education, _languages, _location, _managing, _career)
    if not names_a_skill or question.has(_OF_ONE_JOB):
        rules = (*rules, _one_job)
    return next(filter(None, (rule(question, cv) for rule in rules)), None)


def length(months: int) -> str:
    parts = zip(divmod(months, 12), ("year", "month"), strict=True)
    return " ".join(f"{number} {unit}{'s' * (number > 1)}" for number, unit in parts if number) or "under a month"


def _gaps(question: Question, cv: Cv) -> Reading | None:
    if not question.has(
        r"gaps?(?! analys| year)|(?:career|employment) breaks?|time (?:off|out)|unemployed|out of work"
    ):
        return None
    jobs, gaps, beside = sorted(cv.dated_jobs, key=lambda job: job.start or date.min), [], []
    if not jobs:
        return SILENT
    latest = jobs[0]
    for job in (*jobs[1:], None):
        until = job.start if job and job.start else cv.present
        if latest.end and (months := month_number(until) - month_number(latest.end) - 1) >= _GAP_MONTHS:
            gaps.append(f"{length(months)} between {latest.end:%b %Y} and {f'{until:%b %Y}' if job else 'the CV'}")
            beside += [latest, job] if job else [latest]
        if job and (job.end or date.max) > (latest.end or date.max):
            latest = job
    found = f"leave {', and '.join(gaps)}" if gaps else f"leave no gap of {_GAP_MONTHS} months or more"
    caveat = " Some jobs have no dates." * (len(jobs) < len(cv.profile.employment))
    return cv.reading("stated", f"The dated jobs {found}.{caveat}", _headings(cv, beside or jobs))


def _education(question: Question, cv: Cv) -> Reading | None:
    level = next((level for level, words in _LEVELS.items() if question.has(words)), None)
    if not (level or question.has(_STUDY)) or question.has(r"work\w* (?:at|in|for)"):
        return None
    wanted = cv.stems_in(" ".join(question.beyond(_OF_STUDY)))
    entries = [
        entry
        for entry in cv.profile.education
        if entry.span and wanted <= cv.stems_in(cv.at(entry.span)) and level in (None, entry.level)
    ]
    spans = (span for entry in entries for span in cv.heading_of(entry.span, entry.degree, entry.school))
    return cv.reading("stated", f"The CV lists {'; '.join(map(_studied, entries))}.", spans)


def _studied(entry: Education) -> str:
    year = entry.end_year or (entry.start_year and f"from {entry.start_year}, not finished")
    return ", ".join(str(part) for part in (entry.degree, entry.school, year) if part)


def _languages(question: Question, cv: Cv) -> Reading | None:
    spoken = cv.profile.languages
    is_open = question.has(_SPEAKING) and not question.beyond(rf"{_SPEAKING}|foreign")
    named = [each for each in spoken if is_open or question.has(re.escape(each.name))]
    if question.beyond("|".join([_SPEAKING, "foreign|well|level", *(re.escape(each.name) for each in named)])):
        return None
    listed = ", ".join(each.name + (f" ({each.level})" if each.level else "") for each in named)
    return cv.reading("stated", f"The CV lists {listed}.", (cv.around(each.span) for each in named if each.span))


def _location(question: Question, cv: Cv) -> Reading | None:
    is_about_a_place = question.has(r"based|liv(?:e|es|ing)(?= in|\W*$| now)|located|location|(?:which|what) city")
    place = cv.profile.location
    others = question.beyond(rf"based|liv\w+|locat\w+|city|{_LATEST}")
    if not is_about_a_place or not place or (others and not question.has(r"(?:based|liv\w+|located) (?:in|near)")):
        return None
    start = cv.text.find(place)
    spans = [(start, start + len(place))] if start >= 0 else []
    return cv.reading("stated", f"The CV gives {place} as their location.", spans)


def _managing(question: Question, cv: Cv) -> Reading | None:
    """The commonest question of all, and one that CVs answer in other words: "led six engineers"."""
    verbs = r"manag\w+|le[ad]+|leading|leader\w*|supervis\w+|r[ua]n|reports|big(?:gest)?|large(?:st)?|size"
    others = r"people|teams?|staff|anyone|anybody|others|direct|line|engineers"
    if not question.has(verbs) or question.beyond(f"{verbs}|{others}"):
        return None
    spans = (cv.around(found.span()) for found in _MANAGED_PEOPLE.finditer(cv.text))
    return cv.reading("nearest", "The CV says this about leading people.", spans) or SILENT


def _career(question: Question, cv: Cv) -> Reading | None:
    is_about_jobs = question.has(rf"{HOW_LONG}|where|who|employ\w+|compan(?:y|ies)|jobs?|roles?|titles?|history")
    jobs = cv.dated_jobs
    if not is_about_jobs or not jobs or question.beyond(f"{_OF_JOBS}|{_OF_DATES}"):
        return None
    if question.has(_LATEST) or question.has(r"(?:where|who) does"):
        return _about_jobs(cv, [job for job in jobs if not job.end] or jobs[:1])
    if question.has(HOW_LONG):
        total = f"The dated jobs add up to {length(months_worked(jobs, cv.present))}, counting overlaps once."
        return cv.reading("stated", total, _headings(cv, jobs))
    return _about_jobs(cv, jobs)


def _one_job(question: Question, cv: Cv) -> Reading | None:
    """Such as "when did he leave Acme?" or "how long was she a team lead?"."""
    wanted = cv.stems_in(" ".join(question.beyond(f"{_OF_JOBS}|{_OF_DATES}")))
    by_title = question.has(rf"{HOW_LONG}|when|as|been an?")
    jobs = [
        job
        for job in cv.profile.employment
        if wanted and (wanted <= cv.stems_in(job.employer) or (by_title and wanted <= cv.stems_in(job.title)))
    ]
    if question.has(r"what did|what does") and len(jobs) == 1 and (entry := jobs[0].span):
        inside = (span for span in cv.passages if entry[0] <= span[0] < entry[1])
        return cv.reading("stated", f"The CV lists {described(jobs[0])}.", inside)
    return _about_jobs(cv, jobs)


def _about_jobs(cv: Cv, jobs: Sequence[Employment]) -> Reading | None:
    lengths = (f" ({length(months_worked([job], cv.present))})" if job.start else "" for job in jobs)
    listed = "; ".join(described(job) + time for job, time in zip(jobs, lengths, strict=True))
    return cv.reading("stated", f"The CV lists {listed}.", _headings(cv, jobs))


def _headings(cv: Cv, jobs: Sequence[Employment]) -> Iterator[Span]:
    for job in jobs:
        yield from cv.heading_of(job.span, job.title, job.employer, str(job.start.year) if job.start else None)
