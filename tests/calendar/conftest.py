from tests.outlook.conftest import _microsoft365, microsoft  # noqa: F401
from tests.web.conftest import site  # noqa: F401
