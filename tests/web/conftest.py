import pytest

from tests.web.site import Site


@pytest.fixture
def site(company):
    return Site(company)
