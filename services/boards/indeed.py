"""Indeed Apply. Indeed acts on the status of the answer, so each refusal has the one that it documents."""

import base64
import hmac
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from pydantic import AliasChoices, AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from services.boards.dto import Malformed
from services.boards.receiving import Sent, as_a_board, has_received, parsed, require_live, sent_by, submission_for
from services.boards.settings import board_settings
from services.intake.dto import Submission
from services.intake.service import receive_submission
from services.kernel.context import Runtime
from services.kernel.errors import Conflict, NotFound, Unauthenticated
from services.posting.dto import Advert
from services.posting.service import advert_at

_DUPLICATE_WITHIN = timedelta(days=120)
_DUPLICATE = "This person has already applied to this job through Indeed."


class _FromIndeed(Sent):
    model_config = ConfigDict(alias_generator=to_camel)


class _File(_FromIndeed):
    file_name: str | None = None
    data: str | None = None


class _Resume(_FromIndeed):
    file: _File | None = None
    text: str | None = None


class _Applicant(_FromIndeed):
    email: str
    full_name: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    phone_number: str | None = None
    coverletter: str | None = None
    resume: _Resume | None = None
    verified: bool | None = None
    """Whether Indeed has seen that the address is theirs."""


class _Answered(_FromIndeed):
    wording: str = Field("", validation_alias=AliasPath("question", "question"))
    answer: Any = None


class _Application(_FromIndeed):
    """Demographic answers and Indeed's analytics are not read, so they are not kept."""

    id: str | None = None
    advert: str = Field(validation_alias=AliasPath("job", "jobId"))
    applicant: _Applicant
    answers: list[_Answered] | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("screenerQuestionsAndAnswers", "questionsAndAnswers"),
            AliasPath("questionsAndAnswers", "questionsAndAnswers"),
        ),
    )


def indeed_secret(signature: str) -> str:
    """Refuses what can be refused before the body is read."""
    if not (secret := board_settings().indeed_secret):
        raise Unauthenticated("Indeed Apply is not set up here.")
    if not signature:
        raise Unauthenticated("The header X-Indeed-Signature is missing.")
    return secret.get_secret_value()


def receive_from_indeed(runtime: Runtime, signature: str, secret: str, body: bytes) -> None:
    expected = base64.b64encode(hmac.digest(secret.encode(), body, "sha1"))
    if not hmac.compare_digest(expected, signature.encode()):
        raise Unauthenticated("X-Indeed-Signature does not match the body.")
    sent = parsed(_Application, body)
    with as_a_board(runtime).transaction("board.receive") as ctx:
        advert = advert_at(ctx, sent.advert)
        if not advert or advert.destination != "indeed":
            raise NotFound("job.jobId names no advert on Indeed.")
        submission = _submission(advert, sent, signature)
        email = sent.applicant.email.lower()
        ctx.serialise(f"indeed {advert.job_id} {email}")
        if has_received(ctx, submission, sent_by(email), _DUPLICATE_WITHIN):
            raise Conflict(_DUPLICATE)
        require_live(advert)
        if receive_submission(ctx, submission).is_repeat:
            raise Conflict(_DUPLICATE)


def _submission(advert: Advert, sent: _Application, signature: str) -> Submission:
    person = sent.applicant
    if not (name := person.full_name or f"{person.first_name or ''} {person.last_name or ''}".strip()):
        raise Malformed("applicant.fullName: Field required.")
    return submission_for(
        advert,
        {"name": name, "phone": person.phone_number, "message": person.coverletter},
        ((each.wording, ", ".join(_said(each.answer))) for each in sent.answers or ()),
        email=person.email,
        source="indeed",
        external_reference=sent.id or signature,
        cv=_cv(person.resume or _Resume()),
        is_verified=bool(person.verified),
    )


def _cv(resume: _Resume) -> dict[str, object] | None:
    if resume.file and resume.file.data:
        return {"filename": resume.file.file_name or "resume", "content": resume.file.data}
    return {"filename": "resume.txt", "content": resume.text.encode()} if resume.text else None


def _said(answer: Any) -> Iterator[str]:
    """An answer is text, a chosen option or a list of them."""
    if isinstance(answer, list):
        for each in answer:
            yield from _said(each)
    elif isinstance(answer, dict):
        yield from _said(answer.get("label") or answer.get("value"))
    elif answer is not None:
        yield str(answer)
