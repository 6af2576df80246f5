"""The job that a subject line names, by its code or its title."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

_CODE = re.compile(r"\bjob[-‐-―_ #:]{0,3}(\d{4,9})\b", re.IGNORECASE)
_RANKS = {"senior", "junior", "lead", "principal", "staff", "chief", "assistant", "deputy", "trainee", "associate"}
_SHORT = {"sr": "senior", "snr": "senior", "jr": "junior"}

UNCLEAR = "The subject names a job, but not one that I can be sure of. Say which job it is for."


class Vacancy(NamedTuple):
    pk: int
    code: str
    title: str
    location: str | None
    is_closed: bool


class NamedJob(NamedTuple):
    job_id: int | None = None
    is_unclear: bool = False


def job_named(subjects: Sequence[str], jobs: Sequence[Vacancy]) -> NamedJob:
    """A forwarder's subject comes first, and wins over that of the mail inside."""
    named = [_named_in(subject, jobs) for subject in subjects]
    return next((each for each in named if each.job_id), NamedJob(is_unclear=any(each.is_unclear for each in named)))


def _named_in(subject: str, jobs: Sequence[Vacancy]) -> NamedJob:
    numbers = set(_CODE.findall(subject))
    by_code = [job for job in jobs if job.code.removeprefix("JOB-") in numbers]
    if by_code or re.search(r"\bJOB-\d+", subject, re.IGNORECASE):
        return NamedJob(by_code[0].pk) if len(by_code) == 1 else NamedJob(is_unclear=True)
    words = _spaced(subject)
    found = [job for job in jobs if not job.is_closed and _spaced(job.title).strip() and _spaced(job.title) in words]
    titles = {_spaced(job.title) for job in found}
    longest = [job for job in found if not any(_is_part(_spaced(job.title), title) for title in titles)]
    if len(longest) > 1 and len({_spaced(job.title) for job in longest}) == 1:
        longest = [job for job in longest if job.location and _spaced(job.location.partition(",")[0]) in words]
    if len(longest) == 1 and not _RANKS.intersection(words.partition(_spaced(longest[0].title))[0].split()[-1:]):
        return NamedJob(longest[0].pk)
    return NamedJob(is_unclear=bool(found))


def _is_part(title: str, other: str) -> bool:
    return title != other and title in other


def _spaced(text: str) -> str:
    """Whole words can then be found as substrings."""
    return f" {' '.join(_SHORT.get(word, word) for word in re.findall(r'[a-z0-9+#]+', anyascii(text).lower()))} "
