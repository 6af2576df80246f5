"""What a CV says about a person."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Literal

from services.kernel.dto import Result

Span = tuple[int, int]
"""Start and end of a passage, as indices into a CV's text."""
FieldName = Literal[
    "name", "email", "phone", "link", "location", "title", "employer", "dates", "school", "degree", "skill", "language"
]
Level = Literal["A1", "A2", "B1", "B2", "C1", "C2"]

DOUBTFUL = 0.5
SURE = 0.8


class EducationLevel(StrEnum):
    """From lowest to highest."""

    SECONDARY = "secondary"
    DIPLOMA = "diploma"
    BACHELOR = "bachelor"
    MASTER = "master"
    DOCTORATE = "doctorate"


class Employment(Result):
    employer: str | None = None
    title: str | None = None
    start: date | None = None
    """The first day of the month in which it began."""
    end: date | None = None
    """The first day of its last month. Empty beside a start, it means "Present"."""
    span: Span | None = None
    """The whole entry, from its heading to the end of its description."""


class Education(Result):
    school: str | None = None
    degree: str | None = None
    level: EducationLevel | None = None
    start_year: int | None = None
    end_year: int | None = None
    """Empty beside a start, it is not finished. A year that stands alone is the end."""
    span: Span | None = None


class SpokenLanguage(Result):
    name: str
    """In English, whatever language the CV is in."""
    level: Level | None = None
    """On the European scale. A native speaker is C2, so that the level says nothing about origin."""
    span: Span | None = None


class Profile(Result):
    """What a CV says about a person. A doubtful field is left empty."""

    name: str | None = None
    emails: list[str] = []
    phones: list[str] = []
    links: list[str] = []
    location: str | None = None
    employment: list[Employment] = []
    education: list[Education] = []
    skills: list[str] = []
    languages: list[SpokenLanguage] = []
    has_hidden_text: bool = False
    """The file holds text that a reader cannot see. It was left out."""
    personal_spans: list[Span] = []
    """Passages that must never count for or against the person, such as name, age and origin. Sorted and apart."""


class Finding(Result):
    """One value that was read from a CV. Findings are kept beside the profile, which is loaded far more often."""

    field: FieldName
    value: str
    confidence: float
    """From 0 to 1; docs/cv-reading.md says how often each range is right. Under `DOUBTFUL` it is left out."""
    span: Span | None
    """Empty for the target of a link, which has no place in the text."""
    entry: int | None = None
    """For part of a job or of an education: its index in the profile."""
    is_from_model: bool = False


def months_worked(entries: Iterable[Employment], present: date) -> int:
    """A month in which two jobs overlap counts once, and none counts after the present."""
    now = month_number(present)
    periods = sorted(
        (month_number(entry.start), min(month_number(entry.end or present), now) + 1)
        for entry in entries
        if entry.start
    )
    total = reached = 0
    for start, end in periods:
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def recency(job: Employment) -> date:
    """Greatest for the job that a person is known by."""
    return (job.end or date.max) if job.start else date.min


def month_number(day: date) -> int:
    return day.year * 12 + day.month
