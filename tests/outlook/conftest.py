import pytest

from channels.outlook.login import credential_for
from tests.outlook.microsoft365 import MAILBOX, running


@pytest.fixture(scope="session")
def _microsoft365(tmp_path_factory):
    with running(tmp_path_factory.mktemp("microsoft")) as microsoft:
        yield microsoft


@pytest.fixture
def microsoft(_microsoft365, monkeypatch):
    _microsoft365.reset()
    credential_for.cache_clear()
    for name, value in _microsoft365.environment.items():
        monkeypatch.setenv(name, value)
    return _microsoft365


@pytest.fixture
def mailbox(microsoft, helen):
    """The recruiting mailbox, connected."""
    helen.do("channel.connect", mailbox=MAILBOX)
    return microsoft.mailbox
