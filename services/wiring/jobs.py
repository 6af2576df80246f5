from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.requisition.service import remind_of_waiting_drafts

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [remind_of_waiting_drafts]
