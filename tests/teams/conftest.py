import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from api.app import create_app
from assistant.service import Assistant
from channels.teams import endpoint, pacing
from tests.teams.client import Tenant
from tests.teams.microsoft import TENANT, Microsoft

BASE_URL = "https://hiring.example.com"


@contextmanager
def connected_tenant(company, assistant=None, **environment):
    """The real web application on a port of its own, set up against a stand-in."""
    assistant = assistant or Assistant(company.runtime)
    assistant.warm_up()
    with Microsoft() as microsoft, socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in (microsoft.environment | environment).items():
                patch.setenv(name, value)
            app = create_app(
                company.runtime, assistant, [endpoint.teams_router(company.runtime, assistant)], is_demo=False
            )
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=60) as http:
                yield Tenant(company, microsoft, http)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(autouse=True)
def _patient_teams(monkeypatch):
    """So that a busy machine does not turn an ordinary turn into a slow one."""
    monkeypatch.setattr(endpoint, "ACKNOWLEDGE_WITHIN_SECONDS", 50)
    monkeypatch.setattr(pacing, "CONVERSATION_LIMITS", ())


@pytest.fixture(scope="module")
def tenant(new_company):
    """One for each file. Maya, Jonas and Helen are linked to their Entra ids."""
    with new_company(base_url=BASE_URL) as company, connected_tenant(company) as tenant:
        for name, role in (("maya", "recruiter"), ("jonas", "recruiter"), ("helen", "hr_administrator")):
            ids = {"entra_tenant_id": TENANT, "entra_object_id": tenant.person(name).object_id}
            company.staff("helen").do("user.grant", user=f"{name}@example.com", role=role, **ids)
        yield tenant


@pytest.fixture
def maya(tenant):
    """In a chat of her own for each test."""
    return tenant.person("maya")
