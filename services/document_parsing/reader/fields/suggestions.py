"""Takes into a reading what a language model suggests, as far as the text bears it out.

A value counts only where the CV sets it out as a fact, on a line of names and dates. Words within a sentence do not,
so an instruction to the model gains nothing even if the model obeys it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate, islice
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from services.candidate.dto import SURE, Education, Employment, FieldName, Finding, Span
from services.document_parsing.reader.dates import find_period
from services.document_parsing.reader.fields.doubts import NOT_A_CV, doubts
from services.document_parsing.reader.fields.education import level_of
from services.document_parsing.reader.fields.findings import occurrences
from services.document_parsing.reader.fields.name import in_usual_case, is_name
from services.document_parsing.reader.fields.personal import YEAR, joined, name_spans
from services.document_parsing.reader.fields.phrases import plain_words
from services.document_parsing.reader.lexicon import heading_kind
from services.intake.dto import Reading

_CONFIDENCE = 0.7
"""Borne out by the text, yet never sure."""
_LINES_APART = 4
_LONGEST_ENTRY = 25
_MAX_OTHER_WORDS = 2
_MAX_OCCURRENCES = 50
_WORD = re.compile(r"\w+")

_Value = Annotated[str, Field(max_length=200)] | None
_Places = dict[FieldName, Span]
_Entry = TypeVar("_Entry", Employment, Education)


class SuggestedJob(BaseModel):
    title: _Value = None
    employer: _Value = None
    dates: _Value = Field(None, description="The whole period, as written")


class SuggestedStudy(BaseModel):
    school: _Value = None
    degree: _Value = None


class Suggestions(BaseModel):
    name: _Value = None
    jobs: list[SuggestedJob] = Field([], max_length=60)
    education: list[SuggestedStudy] = Field([], max_length=30)


def with_suggestions(first: Reading, suggestions: Suggestions) -> Reading:
    reading = first.model_copy(deep=True)
    profile, revision = reading.profile, _Revision(reading)
    for study in suggestions.education:
        revision.study({"school": study.school, "degree": study.degree})
    for job in suggestions.jobs:
        revision.job({"title": job.title, "employer": job.employer, "dates": job.dates})
    is_cv = NOT_A_CV not in first.issues or bool(profile.employment or profile.education)
    if suggestions.name and is_cv:
        revision.name(suggestions.name)
    outdated = {*doubts(first.profile, first.findings), *([NOT_A_CV] if is_cv else [])}
    reading.issues = [issue for issue in first.issues if issue not in outdated] + doubts(profile, reading.findings)
    return reading


class _Revision:
    def __init__(self, reading: Reading) -> None:
        self._text, self._profile, self._findings = reading.text, reading.profile, reading.findings
        self._lines = reading.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._headings = [heading_kind(line.rstrip(":")) or "" for line in self._lines]
        self._under = list(accumulate(self._headings, _latest))
        self._taken: set[Span] = set()

    def name(self, suggested: str) -> None:
        profile = self._profile
        span = next(iter(self._stated(suggested, [], outside=("references", "employment", "education"))), None)
        if span and is_name(self._written(span), alone=True) and self._replaces("name", span, None):
            profile.name = in_usual_case(self._written(span))
            named = list(name_spans(profile.name, self._text))
            profile.personal_spans = joined([*profile.personal_spans, *named])
            in_name = [each for each in self._findings if each.field == "skill" and _overlaps(each.span, named)]
            profile.skills = [skill for skill in profile.skills if skill not in {each.value for each in in_name}]
            self._findings[:] = [each for each in self._findings if each not in in_name]

    def job(self, values: Mapping[FieldName, str | None]) -> None:
        places = self._together(values, outside=("references", "education", "aside"))
        period = find_period(self._written(places["dates"])) if "dates" in places else None
        if not period:
            places.pop("dates", None)
        jobs = self._profile.employment
        index = self._entry(jobs, Employment(), places, may_be_new=len(places) > 1)
        for field, span in places.items():
            if index is None or not self._replaces(field, span, index):
                continue
            if field == "dates" and period:
                jobs[index].start, jobs[index].end = period.start, period.end
            else:
                setattr(jobs[index], field, self._written(span))

    def study(self, values: Mapping[FieldName, str | None]) -> None:
        places = self._together(values, outside=("references", "employment", "aside"))
        index = self._entry(self._profile.education, Education(), places, may_be_new=bool(places))
        if index is None:
            return
        study = self._profile.education[index]
        for field, span in places.items():
            if self._replaces(field, span, index):
                setattr(study, field, self._written(span))
        study.level = study.level or level_of(study.degree or "")
        years = (year.span() for year in YEAR.finditer(self._text, *(study.span or (0, 0))))
        self._profile.personal_spans = joined([*self._profile.personal_spans, *years])

    def _together(self, values: Mapping[FieldName, str | None], outside: tuple[str, ...]) -> _Places:
        """Where the most of the values stand close to each other. A title may recur, so each place is used once."""
        given = {field: value for field, value in values.items() if value}
        found = {field: self._stated(value, given.values(), outside) for field, value in given.items()}
        free = {
            field: [span for span in spans if field in ("employer", "school") or span not in self._taken]
            for field, spans in found.items()
        }
        clusters = (self._around(anchor, free) for spans in free.values() for anchor in spans)
        places = max(clusters, key=lambda each: (len(each), -_spread(each)), default={})
        self._taken.update(places.values())
        return places

    def _around(self, anchor: Span, free: Mapping[FieldName, list[Span]]) -> _Places:
        places: _Places = {}
        for field, spans in free.items():
            near = (span for span in spans if abs(self._line(span) - self._line(anchor)) <= _LINES_APART)
            apart = (span for span in near if not _overlaps(span, places.values()))
            if nearest := min(apart, key=lambda span: abs(span[0] - anchor[0]), default=None):
                places[field] = nearest
        return places

    def _stated(self, value: str, others: Iterable[str], outside: tuple[str, ...]) -> list[Span]:
        """Where the value stands on a line that is no sentence."""
        stated = []
        for span in islice(occurrences(value, self._text), _MAX_OCCURRENCES):
            number = self._line(span)
            line = " ".join(self._lines[number : self._line((span[1], span[1])) + 1])
            is_sentence = len(line.split()) > 20 or self._runs_on(number) or plain_words(value) > 4
            if period := find_period(line):
                line = line[: period.span[0]] + line[period.span[1] :]
            for known in (value, *others):
                line = re.sub(re.escape(known), " ", line, flags=re.IGNORECASE)
            is_sentence = is_sentence or plain_words(line) > _MAX_OTHER_WORDS or len(_WORD.findall(line)) > 7
            if not is_sentence and not self._headings[number] and self._under[number] not in outside:
                stated.append(span)
        return stated

    def _runs_on(self, number: int) -> bool:
        """The line finishes a sentence that the line above began."""
        above = self._lines[number - 1] if number else ""
        return plain_words(above) > 3 and above.endswith((":", ",", " as", " is", " was", " that"))

    def _entry(self, entries: list[_Entry], new: _Entry, places: _Places, *, may_be_new: bool) -> int | None:
        """The entry that was read from the same lines, or else a new one."""
        kinds = ("title", "dates", "employer") if isinstance(new, Employment) else ("degree", "school")
        own = [span for field, span in places.items() if field != "employer" or len(places) == 1]
        known = sorted((each for each in self._findings if each.field in kinds), key=lambda f: kinds.index(f.field))
        if same := next((each for each in known if each.entry is not None and _overlaps(each.span, own)), None):
            return same.entry
        sure = [each.span for each in self._findings if each.span and each.confidence >= SURE and _is_sole(each)]
        if not may_be_new or any(_overlaps(span, sure) for span in own):
            return None
        first, last = self._line(min(own)), self._line(max(own))
        ends = (n for n in range(last + 1, len(self._lines)) if self._headings[n] or n - first >= _LONGEST_ENTRY)
        start, end = self._starts[first], self._starts[next(ends, len(self._lines))] - 1
        others: list[Employment | Education] = [*self._profile.employment, *self._profile.education]
        for entry in others:
            if entry.span and entry.span[0] < start <= entry.span[1]:
                entry.span = entry.span[0], start - 1
            elif entry.span and start < entry.span[0] <= end:
                end = entry.span[0] - 1
        new.span = start, end
        entries.append(new)
        return len(entries) - 1

    def _replaces(self, field: FieldName, span: Span, entry: int | None) -> bool:
        """Records the value, unless the rules were sure of that field, or sure that those words are something else."""
        earlier = [each for each in self._findings if (each.field, each.entry) == (field, entry)]
        rivals = [each for each in self._findings if _is_sole(each) and _overlaps(each.span, [span])]
        if any(each.confidence >= SURE for each in (*earlier, *(each for each in rivals if each.field != field))):
            return False
        found = Finding(
            field=field, value=self._written(span), confidence=_CONFIDENCE, span=span, entry=entry, is_from_model=True
        )
        self._findings[:] = [*(each for each in self._findings if each not in earlier), found]
        return True

    def _line(self, span: Span) -> int:
        return bisect_right(self._starts, span[0]) - 1

    def _written(self, span: Span) -> str:
        return " ".join(self._text[slice(*span)].split())


def _latest(above: str, kind: str) -> str:
    return kind or above


def _is_sole(finding: Finding) -> bool:
    """Its words can be nothing else, as those of a skill can be part of a title."""
    return finding.field not in ("skill", "language", "location")


def _overlaps(span: Span | None, others: Iterable[Span]) -> bool:
    return span is not None and any(span[0] < end and start < span[1] for start, end in others)


def _spread(places: _Places) -> int:
    return max(places.values())[1] - min(places.values())[0]
