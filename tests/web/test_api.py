import base64
import json
import re
from contextlib import asynccontextmanager

import pytest
from fastapi import APIRouter
from hypothesis import given
from hypothesis import strategies as st
from psycopg.conninfo import conninfo_to_dict
from starlette.exceptions import HTTPException

from api.bodies import parse_object
from api.guard import MAX_BODY_BYTES
from db.engine import connect_as_owner
from intents.registry import INTENTS
from intents.reply import Reply
from intents.wording import lead
from services.identity.dto import CredentialKind
from services.intake.dto import MAX_UPLOAD_BYTES
from tests.company import cv_text
from tests.web.site import Scripted, Site

REJECT_TOM = {"candidate": "CAN-5002", "reason": "Too little PostgreSQL"}


def problem_in(response, status):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert response.json()["status"] == status
    return response.json()


def events_in(response):
    return [(name, json.loads(data)) for name, data in re.findall(r"event: (\w+)\ndata: (.*)\n", response.text)]


def test_openapi_types_every_intent(site):
    document = site.client().get("/api/v1/openapi.json").json()
    schemas = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(document))) <= schemas.keys()
    for name, intent in INTENTS.items():
        operation = document["paths"][f"/api/v1/{name}"]["post"]
        takes = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        gives = operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        assert schemas[takes]["properties"].keys() == intent.input_model.model_fields.keys()
        assert intent.command.result_model.__name__ in schemas[gives]["properties"]["data"]["anyOf"][0]["$ref"]


def test_an_intent_answers_with_its_result_and_an_empty_body_is_no_arguments(site):
    maya = site.api("maya")
    reply = maya.post("/api/v1/score.explain", json={"candidate": "CAN-5001"}).json()
    assert reply["outcome"] == "answered"
    assert 0 < reply["data"]["score"] <= 100
    assert maya.post("/api/v1/job.list").json()["data"]["total"] == 6


def test_permission_comes_before_validation_and_a_refusal_carries_its_reply(site):
    refused = problem_in(site.api("ana").post("/api/v1/application.reject", content="{nonsense"), 403)
    assert (refused["outcome"], refused["text"]) == ("refused", refused["detail"])
    asked = problem_in(site.api("maya").post("/api/v1/candidate.show"), 422)
    assert (asked["outcome"], asked["blocks"][1]["type"]) == ("needs_input", "form")


def test_a_preview_is_settled_once_and_only_by_its_person(site, company):
    maya = site.api("maya")
    path = (
        "/api/v1/confirmations/" + maya.post("/api/v1/application.reject", json=REJECT_TOM).json()["confirmation"]["id"]
    )
    problem_in(maya.get(f"{path}/confirm"), 405)
    problem_in(site.api("jonas").post(f"{path}/confirm"), 404)
    problem_in(site.api("maya", CredentialKind.AGENT).post(f"{path}/confirm"), 403)
    problem_in(maya.post("/api/v1/confirmations/%20/confirm"), 404)
    assert company.standing("CAN-5002") == "Screening"
    assert maya.post(f"{path}/confirm").json()["outcome"] == "done"
    problem_in(maya.post(f"{path}/cancel"), 409)
    assert company.standing("CAN-5002") == "rejected"


def test_only_an_api_token_opens_the_api(site):
    others = [
        site.api("maya", kind) for kind in (CredentialKind.SESSION, CredentialKind.SIGN_IN, CredentialKind.WIDGET)
    ]
    for client in (site.client(), site.client(authorization="Bearer wrong"), *others):
        for path in ("job.list", "chat"):
            response = client.post(f"/api/v1/{path}", content="{nonsense")
            problem_in(response, 401)
            assert response.headers["www-authenticate"] == "Bearer"


def test_files_come_as_multipart_or_base64(site):
    maya, files = site.api("maya"), [("files", ("Zoë.txt", cv_text().encode()))]
    assert "'jb'" in problem_in(maya.post("/api/v1/intake.upload", data={"jb": "JOB-1001"}, files=files), 422)["detail"]
    problem_in(maya.post("/api/v1/job.list", files=files), 415)
    [first] = maya.post("/api/v1/intake.upload", data={"job": "JOB-1001"}, files=files).json()["data"]["arrivals"]
    encoded = [{"filename": "again.txt", "content": base64.b64encode(cv_text().encode()).decode()}]
    [again] = maya.post("/api/v1/intake.upload", json={"job": "JOB-1001", "files": encoded}).json()["data"]["arrivals"]
    assert (first["filename"], first["is_repeat"], again["is_repeat"]) == ("Zoë.txt", False, True)


def test_bad_requests_are_problems_that_name_the_cause(site):
    maya = site.api("maya")
    bodies = {
        b"{": "not valid JSON",
        b"[]": "must be an object",
        b'{"text": "\xff"}': "not valid JSON",
        b'{"text": "\\ud800"}': "not valid JSON",
        b'{"text": NaN}': "not valid JSON",
        b'{"text": "a\\u0000"}': "NUL",
        b'{"a": ' + b"[" * 40 + b"]" * 40 + b"}": "nested",
        b"[" * 100_000: "recursion limit",
    }
    for body, cause in bodies.items():
        for path in ("chat", "candidate.note"):
            assert cause in problem_in(maya.post(f"/api/v1/{path}", content=body), 400)["detail"]
    assert "conversation" in problem_in(maya.post("/api/v1/chat", json={"conversation": "x"}), 422)["detail"]
    problem_in(maya.post("/api/v1/chat", content="x", headers={"content-type": "multipart/form-data"}), 400)
    problem_in(maya.post("/api/v1/job.abolish"), 404)
    assert maya.get("/api/v1/job.list").headers["allow"] == "POST"


@given(st.binary(max_size=40) | st.text('{}[]":,\\u0d8 1e9', max_size=40))
def test_any_body_is_an_object_or_a_bad_request(body):
    try:
        outcome = type(parse_object(body))
    except HTTPException as error:
        outcome = error.status_code
    assert outcome in (dict, 400)


def test_big_bodies_are_refused_unread(site):
    maya, stranger, big = site.api("maya"), site.client(), b" " * (MAX_BODY_BYTES + 1)

    def never_read():
        pytest.fail("The body was read.")
        yield b""

    def claiming(client, path, size):
        return client.post(f"/api/v1/{path}", content=never_read(), headers={"content-length": str(size)})

    problem_in(claiming(stranger, "job.list", len(big)), 413)
    problem_in(claiming(stranger, "intake.upload", len(big)), 401)
    problem_in(claiming(site.api("ana"), "intake.upload", len(big)), 403)
    problem_in(claiming(maya, "intake.upload", MAX_UPLOAD_BYTES + 1), 413)
    problem_in(maya.post("/api/v1/job.list", content=iter([big])), 413)
    problem_in(maya.post("/api/v1/chat", content=b'{"a": [' + b"0," * MAX_BODY_BYTES + b"0]}"), 413)
    assert maya.post("/api/v1/intake.upload", files={"files": ("big.txt", big)}).status_code == 200


def test_a_burst_is_limited(new_company):
    with new_company(rate_burst=2, rate_per_second=0.1) as company:
        maya = Site(company).api("maya")
        *allowed, refused = [maya.post("/api/v1/help.show") for _ in range(3)]
    assert [response.status_code for response in allowed] == [200, 200]
    problem_in(refused, 429)
    assert refused.headers["retry-after"] == "10"


def test_chat_answers_200_to_a_refusal(site):
    action = {"label": "Reject", "intent": "application.reject", "arguments": REJECT_TOM}
    response = site.api("ana").post("/api/v1/chat", json={"action": action})
    assert (response.status_code, response.json()["outcome"]) == (200, "refused")
    assert response.json()["conversation"]


def test_chat_streams_words_then_blocks_then_the_reply(company):
    maya = Site(company, assistant=Scripted(lambda: Reply(outcome="answered", blocks=[lead("One two")]))).api("maya")
    events = events_in(maya.post("/api/v1/chat", json={"text": "hi"}, headers={"accept": "text/event-stream"}))
    assert [(name, data["text"]) for name, data in events] == [
        ("text", "One\n"),
        ("text", "two"),
        ("block", "One two"),
        ("reply", "One two"),
    ]


def test_a_crash_gives_no_details(company):
    maya = Site(company, assistant=Scripted(lambda: {}["a secret"])).api("maya")
    plain = maya.post("/api/v1/chat", json={"text": "hi"})
    streamed = maya.post("/api/v1/chat", json={"text": "hi"}, headers={"accept": "text/event-stream"})
    assert events_in(streamed)[-1] == ("error", problem_in(plain, 500))
    assert "secret" not in plain.text


def test_without_its_database_it_is_unavailable(site, company, server):
    maya, name = site.api("maya"), conninfo_to_dict(company.url)["dbname"]
    assert maya.get("/readyz").status_code == 200
    with connect_as_owner(server) as owner:
        owner.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    company.runtime.engine.dispose()
    problem_in(maya.get("/readyz"), 503)
    problem_in(maya.post("/api/v1/job.list"), 503)


def test_a_channel_keeps_its_lifespan(company):
    steps = []

    @asynccontextmanager
    async def lifespan(app):
        steps.append("started")
        yield
        steps.append("stopped")

    with Site(company, channels=[APIRouter(lifespan=lifespan)]).client():
        assert steps == ["started"]
    assert steps == ["started", "stopped"]
