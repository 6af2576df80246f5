from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from api.bodies import is_multipart, read_body, takes_files, turn_of
from api.callers import token_caller
from api.problems import problem
from api.streaming import Events, assistant_of, event, stream_turn
from api.v1.openapi import PREFIX, description
from intents import confirmations, dispatcher
from intents.forms import read_form
from intents.registry import INTENTS, Intent
from intents.reply import Reply

UPLOAD_PATHS = {f"{PREFIX}/chat", *(f"{PREFIX}/{name}" for name, intent in INTENTS.items() if takes_files(intent))}

router = APIRouter(prefix=PREFIX)


@router.get("/openapi.json")
def openapi() -> Response:
    return Response(description(), media_type="application/json")


@router.post("/chat")
async def chat(request: Request) -> Response:
    caller = await run_in_threadpool(token_caller, request)
    body = await read_body(request)
    if "text/event-stream" in request.headers.get("accept", ""):
        return stream_turn(request, caller, await run_in_threadpool(turn_of, body), _blocks_then_reply)
    return await run_in_threadpool(lambda: _json(assistant_of(request).respond(caller, turn_of(body))))


@router.post("/confirmations/{id}/confirm")
def confirm(request: Request, id: str) -> Response:
    return _json_or_problem(confirmations.confirm(token_caller(request), id))


@router.post("/confirmations/{id}/cancel")
def cancel(request: Request, id: str) -> Response:
    return _json_or_problem(confirmations.cancel(token_caller(request), id))


def _operation(intent: Intent[Any]) -> Callable[[Request], Awaitable[Response]]:
    async def operation(request: Request) -> Response:
        caller = await run_in_threadpool(token_caller, request)
        # The dispatcher will refuse them whatever they sent, so it is not worth reading.
        arguments = await _arguments(request, intent) if caller.actor.can(intent.permission) else {}
        return await run_in_threadpool(lambda: _json_or_problem(dispatcher.run(caller, intent.name, arguments)))

    return operation


async def _arguments(request: Request, intent: Intent[Any]) -> dict[str, Any]:
    if not is_multipart(request):
        return await read_body(request)
    if not takes_files(intent):
        raise HTTPException(415, f"{intent.name} takes no files. Send its arguments as JSON.")
    fields = await read_body(request)
    # A misspelt field must be refused, not dropped: these CVs would otherwise go to no job.
    unknown = {name: value for name, value in fields.items() if name not in intent.input_model.model_fields}
    return read_form(intent, fields) | unknown


async def _blocks_then_reply(reply: Reply) -> Events:
    for block in reply.blocks:
        yield event("block", block)
    yield event("reply", reply)


def _json_or_problem(reply: Reply) -> Response:
    if reply.status < 400:
        return _json(reply)
    return problem(reply.status, str(reply.blocks[0]), **reply.model_dump(mode="json")).response()


def _json(reply: Reply) -> Response:
    return Response(reply.model_dump_json(), media_type="application/json")


for _name, _intent in INTENTS.items():
    router.add_api_route(f"/{_name}", _operation(_intent), methods=["POST"])
