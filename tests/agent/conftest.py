import threading
from dataclasses import replace
from uuid import uuid4

import pytest

from assistant.agent.service import Agent
from tests.agent.provider import Provider


@pytest.fixture
def provider(monkeypatch):
    """Every provider's address points to it, so that no test can reach a real one."""
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        variables = {
            "TALENTFLOW_MODEL": "openai-chat:stand-in",
            "OPENAI_BASE_URL": f"{server.url}/v1",
            "AZURE_OPENAI_ENDPOINT": server.url,
            "OPENAI_API_VERSION": "2024-10-21",
            "ANTHROPIC_BASE_URL": server.url,
            **{f"{name}_API_KEY": f"{name.lower()}-key" for name in ("OPENAI", "AZURE_OPENAI", "ANTHROPIC")},
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def limit(monkeypatch):
    def set_limits(**limits):
        for name, value in limits.items():
            monkeypatch.setenv(f"TALENTFLOW_MODEL_{name.upper()}", str(value))

    return set_limits


@pytest.fixture
def say(provider):
    """With a new agent each time, as if each message reached another process."""

    def respond(staff, text="Do as I ask", history=(), focus=(), likely=(), on_text=None):
        caller = replace(staff.caller, conversation=uuid4())
        return Agent(caller.runtime).respond(caller, text, list(history), list(focus), list(likely), on_text)

    return respond
