from typing import Annotated

from services.candidate.dto import CandidateSummary
from services.kernel.dto import JobRef, Line, Page, Paged, Untrusted


class SearchCandidates(Paged):
    query: Line
    """A name, an e-mail address, a phone number or words from a CV. "Phrases", OR and -word work."""
    job: JobRef | None = None
    """Only people who applied to this job."""


class Hit(CandidateSummary):
    snippet: Annotated[str | None, Untrusted()]


class Hits(Page):
    query: str
    hits: list[Hit]
    is_approximate: bool = False
    """Nothing matched, so these are people with a similar name."""
