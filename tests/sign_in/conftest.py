import pytest

from tests.sign_in.entra import running
from tests.web.site import Site


@pytest.fixture
def site(company):
    return Site(company)


@pytest.fixture
def tenant(monkeypatch):
    with running() as tenant:
        for name, value in tenant.settings.items():
            monkeypatch.setenv(name, value)
        yield tenant
