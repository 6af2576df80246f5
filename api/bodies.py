"""From a request's body to plain values. What they mean is for the dispatcher to judge."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from api.guard import MAX_BODY_BYTES
from api.problems import first_fault
from assistant.turn import Turn
from intents.registry import Intent
from services.intake.dto import MAX_FILES

MAX_DEPTH = 16
MAX_VALUES = 100_000
_MAX_FIELDS = 400


async def read_body(request: Request) -> dict[str, Any]:
    """JSON whatever the Content-Type says, unless it is multipart, so that a bare `curl -d` works."""
    if is_multipart(request):
        return await read_fields(request)
    body = await request.body()
    return await run_in_threadpool(parse_object, body) if len(body) > MAX_BODY_BYTES else parse_object(body)


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def takes_files(intent: Intent[Any]) -> bool:
    return "files" in intent.input_model.model_fields


async def read_fields(request: Request) -> dict[str, Any]:
    """A form's fields. Its files, whatever their parts are called, become `files`."""
    fields: dict[str, Any] = {}
    files = []
    async with request.form(max_files=MAX_FILES, max_fields=_MAX_FIELDS) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                fields[name] = value
            elif value.filename or value.size:  # A browser sends an empty part when no file was chosen.
                files.append({"filename": value.filename or "", "content": await value.read()})
    if files:
        fields["files"] = files
    _check(fields)
    return fields


def parse_object(text: bytes | str) -> dict[str, Any]:
    body = (text.encode() if isinstance(text, str) else text).removeprefix(b"\xef\xbb\xbf")
    if not body or body.isspace():
        return {}
    # Only a file's content can make a body this big. As many tiny values, it would fill the memory.
    if len(body) > MAX_BODY_BYTES and body.count(b",") > MAX_VALUES:
        raise HTTPException(413, f"The JSON holds more than {MAX_VALUES:,} values.")
    try:
        value = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise HTTPException(400, f"That is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise HTTPException(400, "The JSON must be an object.")
    _check(value)
    return value


def turn_of(values: dict[str, Any]) -> Turn:
    try:
        return Turn.model_validate(values)
    except ValidationError as errors:
        raise HTTPException(422, first_fault(errors)) from None


def _check(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise HTTPException(400, f"The JSON is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, str) and "\0" in value:
        raise HTTPException(400, "Text must not contain a NUL character.")
    if isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(item, depth + 1)
