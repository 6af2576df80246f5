from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.moving_in.service import continue_import, forget_unconfirmed_sheets

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [continue_import, forget_unconfirmed_sheets]
