"""The MCP library's own client, against /mcp over HTTP."""

import asyncio
import socket
import threading

import httpx2
import pytest
import uvicorn
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from api.app import create_app
from assistant.service import Assistant
from channels.mcp.server import mcp_router
from intents import confirmations
from intents.registry import INTENTS
from services.identity.dto import CredentialKind
from services.identity.service import issue_agent_token
from services.kernel.access import ActorKind
from services.kernel.errors import Forbidden

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def url(company):
    app = create_app(company.runtime, Assistant(company.runtime), [mcp_router(company.runtime)], is_demo=False)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()


def session(url, staff, use, mode="auto"):
    async def connect():
        headers = {"Authorization": f"Bearer {issue_agent_token(staff.caller)}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            return await use(client)

    return asyncio.run(connect())


def post(url, token, **headers):
    headers |= {"Accept": "application/json, text/event-stream"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    return httpx2.post(url, json=LIST_TOOLS, headers=headers, timeout=60)


def test_tools_are_the_intents_that_the_person_may_call(url, helen, company):
    tools = {tool.name: tool.annotations for tool in session(url, helen, lambda client: client.list_tools()).tools}
    assert set(tools) == {name.replace(".", "_") for name in INTENTS}
    hints = {name: (hints.read_only_hint, hints.destructive_hint) for name, hints in tools.items()}
    assert hints["candidate_show"] == (True, False)
    assert hints["candidate_note"] == (False, False)
    assert hints["application_reject"] == (False, True)

    few = session(url, company.staff("victor"), lambda client: client.list_tools()).tools
    assert not [tool for tool in few if tool.name.startswith(("candidate", "job", "application"))]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_change_waits_behind_a_link(url, maya, company, mode):
    arguments = {"candidate": "CAN-5002", "stage": "Interview"}
    result = session(url, maya, lambda client: client.call_tool("application_move", arguments), mode)

    confirmation = result.structured_content["confirmation"]
    assert confirmation["url"] == f"{company.runtime.settings.base_url}/confirmations/{confirmation['id']}"
    assert confirmation["url"] in result.content[0].text
    assert company.standing("CAN-5002") == "Screening"
    confirmations.confirm(maya.caller, confirmation["id"])
    assert company.standing("CAN-5002") == "Interview"


def test_reads_are_scoped_and_audited_and_mistakes_are_explained(url, company, helen):
    async def use(client):
        with pytest.raises(MCPError, match="no tool called"):
            await client.call_tool("confirm", {})
        calls = [{"candidate": "CAN-5001"}, {"candidate": "CAN-5002"}, {}]
        return [await client.call_tool("candidate_show", arguments) for arguments in calls]

    seen, hidden, vague = session(url, company.staff("ana"), use)
    assert seen.structured_content["data"]["applications"][0]["score"] is None
    assert "Priya Raman" in seen.content[0].text
    assert (hidden.is_error, hidden.content[0].text) == (True, "I can't find the candidate CAN-5002.")
    assert (vague.is_error, vague.content[0].text) == (True, "Which candidate?")
    [read] = helen.do("audit.search", user="ana@example.com", show="reads").data.events
    assert read.actor_kind == "ai_agent"


def test_only_a_live_agent_token_gets_in(url, maya):
    token = issue_agent_token(maya.caller)
    assert post(url, token).status_code == 200
    assert post(url, token, Origin="https://example.org").status_code == 403
    assert httpx2.get(url, headers={"Authorization": f"Bearer {token}"}).status_code == 405

    personal = maya.token()
    assert maya.do("token.revoke").text.startswith("Revoked your 1 agent token.")
    for other in (None, "tf_unknown", personal, maya.token(CredentialKind.SESSION), token):
        refused = post(url, other)
        assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_an_agent_cannot_make_a_token(company):
    with pytest.raises(Forbidden):
        issue_agent_token(company.staff("maya", ActorKind.AI_AGENT).caller)
