from dataclasses import dataclass
from typing import Annotated, NamedTuple

from services.application.dto import OneApplication
from services.kernel.dto import CandidateName, JobName, Line, Remark, Result, Untrusted


class RecordAnswer(OneApplication):
    question: Line | None = None
    """Its wording, or words that only it has. Needed if the job asks more than one."""
    answer: Remark


class RestoreAnswer(OneApplication):
    question: str
    is_about_pay: bool
    value: str | None
    replacing: int | None = None


class AnswerView(Result):
    question: str
    answer: Annotated[str | None, Untrusted()]
    is_hidden: bool
    """It is about pay, which the reader may not see."""


class Answers(Result):
    job: JobName
    candidate: CandidateName
    answers: list[AnswerView]


class GivenAnswer(NamedTuple):
    pk: int
    application_pk: int
    question: str
    value: str


@dataclass(frozen=True)
class AnswerRecorded:
    job_id: int
    application_id: int
