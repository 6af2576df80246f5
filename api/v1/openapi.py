"""The API's description, derived from the registry. It is built on first request, to keep start-up short."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import create_model
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from api.bodies import takes_files
from api.problems import MEDIA_TYPE, Problem
from assistant.turn import Turn
from intents.registry import INTENTS, Intent
from intents.reply import Reply

PREFIX = "/api/v1"
Schema = dict[str, Any]
Schemas = dict[tuple[Any, JsonSchemaMode], Schema]


@cache
def description() -> str:
    replies = {name: _reply_model(intent) for name, intent in INTENTS.items()}
    inputs = [Turn, *(intent.input_model for intent in INTENTS.values())]
    models: list[tuple[Any, JsonSchemaMode]] = [(model, "validation") for model in inputs]
    models += [(model, "serialization") for model in (Reply, Problem, *replies.values())]
    schemas, definitions = models_json_schema(models, ref_template="#/components/schemas/{model}")
    operations = {
        "chat": _chat(schemas),
        **{name: _intent(schemas, intent, replies[name]) for name, intent in INTENTS.items()},
        **{f"confirmations/{{id}}/{verb}": _settlement(schemas, verb) for verb in ("confirm", "cancel")},
    }
    document = {
        "openapi": "3.1.0",
        "info": {"title": "TalentFlow", "version": version("talentflow")},
        "paths": {f"{PREFIX}/{path}": {"post": operation} for path, operation in operations.items()},
        "security": [{"token": []}],
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
    return json.dumps(document)


def _reply_model(intent: Intent[Any]) -> type[Reply]:
    name = intent.name.title().replace(".", "").replace("_", "")
    data: Any = intent.command.result_model | None
    return create_model(f"{name}Reply", __base__=Reply, data=(data, None))


def _chat(schemas: Schemas) -> Schema:
    responses = _responses(schemas, Reply)
    responses["200"]["content"]["text/event-stream"] = {"schema": {"type": "string"}}
    return {
        "operationId": "chat",
        "tags": ["chat"],
        "summary": "Say something to the assistant",
        "description": "Answers 200 whatever the outcome. A stream has `text` events, `block` events, then `reply`.",
        "requestBody": {"required": True, "content": {"application/json": {"schema": schemas[Turn, "validation"]}}},
        "responses": responses,
    }


def _intent(schemas: Schemas, intent: Intent[Any], reply: type[Reply]) -> Schema:
    model = intent.input_model
    content = {"application/json": {"schema": schemas[model, "validation"]}}
    if takes_files(intent):
        file = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
        parts = {name: {"type": "string"} for name in model.model_fields} | {"files": {"type": "array", "items": file}}
        content["multipart/form-data"] = {"schema": {"type": "object", "properties": parts, "required": ["files"]}}
    return {
        "operationId": intent.name,
        "tags": [intent.name.partition(".")[0]],
        "summary": intent.title,
        "description": intent.description,
        "x-kind": type(intent).__name__.lower(),
        "requestBody": {"required": any(f.is_required() for f in model.model_fields.values()), "content": content},
        "responses": _responses(schemas, reply),
    }


def _settlement(schemas: Schemas, verb: str) -> Schema:
    return {
        "operationId": f"confirmation.{verb}",
        "tags": ["confirmation"],
        "summary": f"{verb.capitalize()} a preview",
        "description": "Only the person whom it was made for can, and only once. An agent token never can.",
        "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string", "format": "uuid"}}],
        "responses": _responses(schemas, Reply),
    }


def _responses(schemas: Schemas, reply: type[Reply]) -> Schema:
    return {
        "200": {
            "description": "The reply.",
            "content": {"application/json": {"schema": schemas[reply, "serialization"]}},
        },
        "default": {"description": "Why not.", "content": {MEDIA_TYPE: {"schema": schemas[Problem, "serialization"]}}},
    }
