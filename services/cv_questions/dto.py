from typing import Annotated, Literal

from pydantic import Field

from services.candidate.dto import ShowCandidate, Span
from services.kernel.dto import CandidateName, Line, Result, Untrusted

Finding = Literal["stated", "denied", "nearest", "silent"]


class AskAboutCv(ShowCandidate):
    question: Line
    """Such as "does she know Kafka?" or "how long was he at Acme?"."""


class Quote(Result):
    text: Annotated[str, Untrusted()]
    span: Span
    """Where it is in the text of the CV."""
    job: Annotated[str | None, Untrusted()] = None
    """The job that it is written under."""


class Reading(Result):
    finding: Finding
    """With `nearest`, the quotes are on the subject but may not settle it. `silent` does not mean no."""
    answer: Annotated[str, Untrusted()]
    quotes: list[Quote] = []


class AnsweredQuestion(AskAboutCv):
    reading: Reading = Field(exclude=True)


class CvAnswer(Reading):
    candidate: CandidateName
    question: str


SILENT = Reading(finding="silent", answer="The CV does not say.")
