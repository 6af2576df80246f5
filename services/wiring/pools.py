from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.requisition.dto import JobStatusChanged
from services.talent_pool.service import announce_fits, queue_rematch

HANDLERS: Handlers = {JobStatusChanged: [queue_rematch]}
TASKS: list[Task[...]] = [announce_fits]
