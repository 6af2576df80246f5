"""What every board's applications have in common. Once it is signed, no untidy detail costs someone their chance."""

import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from sqlalchemy import ColumnElement, DateTime, Select, column, exists, func, select, table
from sqlalchemy.dialects.postgresql import JSONB

from services.boards.dto import Gone, Malformed
from services.candidate.dto import Phone
from services.identity.service import Allowance
from services.intake.dto import Submission
from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller, Context, Runtime
from services.kernel.errors import Invalid
from services.posting.dto import Advert

Body = TypeVar("Body", bound=BaseModel)

_REQUESTS = Allowance("board requests", burst=1000, per_second=5, refusal="Too many requests. Send it again shortly.")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_PHONE: TypeAdapter[str] = TypeAdapter(Phone)
_MOST_ANSWERS = 199
_INTAKE = table(
    "raw_intake", *map(column, ("id", "channel_key", "via", "job_id")), column("received_at", DateTime), schema="app"
).c
_PAYLOAD = table("raw_intake_payload", column("raw_intake_id"), column("payload", JSONB), schema="app").c
_REFERENCE = _PAYLOAD.payload["external_reference"].astext


class Sent(BaseModel):
    """A board may add fields of its own."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


def admit_request(runtime: Runtime, network: str) -> None:
    """Before its body is read. By network, so that a stranger cannot use up a board's turns."""
    _REQUESTS.take_for_visitor(runtime, network)


def as_a_board(runtime: Runtime) -> Caller:
    return Caller(runtime, Actor(ActorKind.INTEGRATION))


def parsed(model: type[Body], body: bytes) -> Body:
    try:
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as errors:
        raise Malformed(_first_fault(errors)) from None


def require_live(advert: Advert) -> None:
    if advert.state != "live":
        raise Gone("That job is no longer taking applications.")


def sent_by(email: str) -> ColumnElement[bool]:
    return func.lower(_PAYLOAD.payload["email"].astext) == email


def known_as(reference: str) -> ColumnElement[bool]:
    return func.text(_REFERENCE) == reference


def has_received(ctx: Context, sent: Submission, alike: ColumnElement[bool], within: timedelta | None = None) -> bool:
    """From the same board, for the same job. A form that someone filled in has no reference, and does not count."""
    earlier: Select[Any] = select(_INTAKE.id).where(
        _INTAKE.id == _PAYLOAD.raw_intake_id,
        _INTAKE.job_id == sent.job_id,
        _INTAKE.channel_key == sent.source,
        _INTAKE.via.is_not_distinct_from(sent.via),
        _REFERENCE.is_not(None),
        alike,
    )
    earlier = earlier.where(_INTAKE.received_at > func.now() - within) if within else earlier
    return bool(ctx.session.scalar(select(exists(earlier))))


def submission_for(
    advert: Advert,
    details: Mapping[str, str | None],
    answers: Iterable[tuple[str, str]],
    **exact: object,
) -> Submission:
    """A phone number that cannot be read is kept among the answers."""
    tidied = {name: _tidy(value, 20_000 if name == "message" else 200) for name, value in details.items()}
    given = [(_tidy(question, 2000), _tidy(value, 20_000)) for question, value in answers][:_MOST_ANSWERS]
    if (phone := tidied.get("phone")) and not _is_phone(phone):
        given.append(("Phone number, as typed", tidied.pop("phone")))
    try:
        return Submission.model_validate(
            {
                **{name: value for name, value in tidied.items() if value},
                "answers": [{"question": question, "value": value} for question, value in given if question and value],
                "job_id": advert.job_id,
                "posting_id": advert.pk,
                **exact,
            }
        )
    except ValidationError as errors:
        raise Invalid("application", _first_fault(errors)) from None


def _tidy(text: str | None, longest: int) -> str:
    return _CONTROL.sub(" ", (text or "")[:longest]).strip()


def _is_phone(text: str) -> bool:
    try:
        return bool(_PHONE.validate_python(text))
    except ValidationError:
        return False


def _first_fault(errors: ValidationError) -> str:
    error = errors.errors()[0]
    problem = "This is not an e-mail address" if error["loc"] == ("email",) else error["msg"]
    return f"{'.'.join(map(str, error['loc'])) or 'The body'}: {problem}."
