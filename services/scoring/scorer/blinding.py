"""All that the scorer may see of a CV."""

from datetime import date

from services.candidate.dto import Employment, Profile, Span, month_number
from services.config.dto import fold, tokens_in

_LONGEST_QUOTE = 220


class BlindCv:
    """Who the person is, how to reach them and how old they are is blanked out. Every character keeps its index."""

    def __init__(self, text: str, profile: Profile, present: date) -> None:
        at = text.find(profile.location) if profile.location else -1
        self.place = (at, at + len(profile.location or "")) if at >= 0 else None
        self.place_name = profile.location if self.place else None
        for start, end in profile.personal_spans:
            text = text[:start] + " " * (end - start) + text[end:]
        self.text, self.folded, self.present = text, fold(text), present
        self.tokens = tokens_in(self.folded) | {b""}
        self.jobs = [job for job in profile.employment if job.span]
        self.languages = [language for language in profile.languages if language.span]
        undated = {"start_year": None, "end_year": None}
        self.education = [entry.model_copy(update=undated) for entry in profile.education if entry.span and entry.level]

    def last_month(self, job: Employment) -> int:
        return month_number(job.end or self.present) if job.start else 0

    def is_employer(self, start: int, end: int) -> bool:
        """Keeping the books at Salesforce is not using Salesforce."""
        for job in self.jobs:
            if job.employer and job.span and job.span[0] <= start < job.span[1]:
                at = self.text.find(job.employer, *job.span)
                return 0 <= at <= start and end <= at + len(job.employer)
        return False

    def line_at(self, start: int, end: int) -> Span:
        first, last = self.text.rfind("\n", 0, start) + 1, self.text.find("\n", end)
        first = max(first, start - _LONGEST_QUOTE // 2)
        return first, min(last if last >= 0 else len(self.text), max(end, first + _LONGEST_QUOTE))

    def line_naming(self, words: str | None, entry: Span | None) -> Span:
        assert entry
        start = max(self.text.find(words or "", *entry), entry[0])
        return self.line_at(start, start + 1)
