import pytest

from tests.triage.cast import JOB, add_applicants


@pytest.fixture(scope="session")
def new_queue(copies_of, new_company):
    with copies_of(add_applicants, new_company) as create:
        yield create


@pytest.fixture
def company(new_queue):
    with new_queue() as company:
        yield company


@pytest.fixture
def ranked(maya):
    return [each.candidate.code for each in maya.do("application.list", job=JOB, stage="Applied").data.applications]
