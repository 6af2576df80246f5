"""A CV as passages that can be quoted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice

from services.candidate.dto import Employment, Profile, Span
from services.config.dto import trait_spoken_of
from services.cv_questions.dto import Finding, Quote, Reading

WORD = re.compile(r"[^\W_][\w+#]*")

_MOST_QUOTES = 6
_HEADING_WORDS = 6
# A line that goes on in lower case was only wrapped.
_LINE = re.compile(r"[^\W_](?:[^\n]|(?<![.!?:\n])\n(?=[a-zß-ÿ]+[ ,.]))*")
_SENTENCE = re.compile(r"\S.{0,400}?(?:(?<=[a-z\d)]{3})[.!?](?=\s+[A-Z])|\Z)|\S.{0,399}(?=\s)|\S{1,400}", re.S)


@dataclass(frozen=True)
class Cv:
    text: str
    profile: Profile
    present: date
    stems: dict[str, str]
    """For each word of the CV and the question, in lower case. Words such as "the" have none."""

    @cached_property
    def passages(self) -> list[Span]:
        lines = _LINE.finditer(self.text)
        return [found.span() for line in lines for found in _SENTENCE.finditer(self.text, *line.span())]

    @property
    def dated_jobs(self) -> list[Employment]:
        """Latest first."""
        dated = (job for job in self.profile.employment if job.start)
        return sorted(dated, key=lambda job: (job.end or date.max, job.start), reverse=True)

    def at(self, span: Span) -> str:
        return self.text[slice(*span)]

    def stems_in(self, words: str | None) -> set[str]:
        return {stem for word in WORD.findall((words or "").lower()) if (stem := self.stems.get(word))}

    def around(self, span: Span) -> Span:
        """Whole passages, so that "no experience with" cannot be cut off the front of a quote."""
        touched = [each for each in self.passages if _overlap(each, span)] or [span]
        return touched[0][0], touched[-1][1]

    def heading_of(self, entry: Span | None, *names: str | None) -> Iterator[Span]:
        """The passages of an entry from its start to the last of these names."""
        if entry:
            places = (self.text.find(name, *entry) for name in names if name)
            yield self.around((entry[0], max([entry[0], *places]) + 1))

    def job_at(self, span: Span) -> Employment | None:
        return next((job for job in self.profile.employment if job.span and _overlap(job.span, span)), None)

    def is_employer(self, span: Span) -> bool:
        job = self.job_at(span)
        at = self.text.find(job.employer, *job.span) if job and job.employer and job.span else -1
        return bool(job and 0 <= at <= span[0] and span[1] <= at + len(job.employer or ""))

    def is_personal(self, span: Span) -> bool:
        """In the description of a job, "children" and "disability" are the work."""
        words = self.at(span)
        is_marked = any(_overlap(span, each) for each in self.profile.personal_spans)
        is_work = self.job_at(span) and len(words.split()) > _HEADING_WORDS and not is_marked
        return not is_work and trait_spoken_of(words) is not None

    def reading(self, finding: Finding, answer: str, spans: Iterable[Span]) -> Reading | None:
        """None if there is nothing to quote for it."""
        quotable = (span for span in dict.fromkeys(spans) if not self.is_personal(span))
        quotes = list(map(self._quote, islice(quotable, _MOST_QUOTES)))
        return Reading(finding=finding, answer=answer, quotes=quotes) if quotes else None

    def _quote(self, span: Span) -> Quote:
        job = self.job_at(span)
        is_heading = job and job.span and span[0] <= job.span[0]
        return Quote(text=self.at(span), span=span, job=described(job) if job and not is_heading else None)


def described(job: Employment) -> str:
    role = " at ".join(filter(None, (job.title, job.employer))) or "A job"
    return f"{role}, {job.start:%b %Y} to {f'{job.end:%b %Y}' if job.end else 'present'}" if job.start else role


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
