from tests.outlook.conftest import _microsoft365, microsoft  # noqa: F401
from tests.teams.conftest import _patient_teams  # noqa: F401
from tests.web.test_browser import chromium  # noqa: F401
