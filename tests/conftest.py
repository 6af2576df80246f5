"""Real PostgreSQL, built by the migrations. Each test gets its own copy of the sample company."""

import shutil
from contextlib import closing, contextmanager
from itertools import count

import pytest
from hypothesis import settings as hypothesis_settings
from psycopg.conninfo import make_conninfo

from cli.demo.sample import load_sample_company
from cli.installation import connected
from db.embedded import embedded_database
from db.engine import connect_as_owner
from db.migrate import migrate
from db.programs import postgres_programs
from services.kernel.settings import Settings
from tests.company import Company, Owner
from tests.copies import Copies
from tests.intents.calls import set_the_scene

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

_NEEDLESS = ("fsync", "full_page_writes", "synchronous_commit", "autovacuum", "jit")
_numbers = count()
# Begun first, so that no core is left idle while the other finishes one of these.
_SLOWEST = (
    "intents/test_permissions.py", "operating/test_processes.py",
    "intents/test_promises.py", "test_demo.py", "agent/test_hostile.py", "cli/test_commands.py",
    "assistant/test_understanding.py", "outlook/test_polling.py", "teams/test_cards.py", "web/test_browser.py",
    "document_parsing/test_scans.py", "document_parsing/test_sandbox.py", "services/test_rescoring.py",
    "duplicates/test_reversal.py", "mail/test_by_graph.py", "journeys/test_through_forms.py", "web/test_pages.py",
)  # fmt: skip


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.path.as_posix().endswith(_SLOWEST))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    with embedded_database(home, postgres_programs(Settings().cache)) as url:
        with connect_as_owner(url) as owner:
            for setting in (*(f"{name} = off" for name in _NEEDLESS), "max_parallel_workers_per_gather = 0"):
                owner.execute(f"ALTER SYSTEM SET {setting}")
            owner.execute("SELECT pg_reload_conf()")
        yield url
    shutil.rmtree(home)


@pytest.fixture(scope="session")
def new_database(server):
    @contextmanager
    def create(template="template1"):
        name = f"test_{next(_numbers)}"
        with connect_as_owner(server) as owner:
            owner.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
            yield name, make_conninfo(server, dbname=name)
            owner.execute(f"DROP DATABASE {name} WITH (FORCE)")

    return create


@pytest.fixture(scope="session")
def copies_of(new_database, tmp_path_factory):
    """Prepares a company once, and yields a function that makes copies of it."""

    @contextmanager
    def prepared(prepare, parent=None):
        original = tmp_path_factory.mktemp("original")

        @contextmanager
        def create(**settings):
            home = shutil.copytree(original, tmp_path_factory.mktemp("home"), dirs_exist_ok=True)
            with copies.company(Settings(home=home, **settings)) as company:
                yield company

        with new_database(parent.template if parent else "template1") as (template, template_url):
            if parent:
                shutil.copytree(parent.home, original, dirs_exist_ok=True)
            migrate(template_url)
            with connected(Settings(home=original), template_url) as runtime, closing(Owner(template_url)) as owner:
                prepare(Company(runtime, template_url, owner))
            create.template, create.home = template, original
            with closing(Copies(new_database, template)) as copies:
                yield create

    return prepared


@pytest.fixture(scope="session")
def new_company(copies_of):
    """`with new_company(setting=value) as company`, for other settings or a wider scope than one test."""
    with copies_of(lambda company: load_sample_company(company.runtime)) as create:
        yield create


@pytest.fixture(scope="session")
def new_scene(copies_of, new_company):
    """The same, with records in the states that a call of each intent needs."""
    with copies_of(set_the_scene, new_company) as create:
        yield create


@pytest.fixture
def company(new_company):
    with new_company() as company:
        yield company


@pytest.fixture(scope="module")
def sample(new_company):
    """One company for a whole file."""
    with new_company() as company:
        yield company


@pytest.fixture
def maya(company):
    """A recruiter."""
    return company.staff("maya")


@pytest.fixture
def helen(company):
    """The HR administrator."""
    return company.staff("helen")


@pytest.fixture
def grace(company):
    """The department head, who approves jobs."""
    return company.staff("grace")
