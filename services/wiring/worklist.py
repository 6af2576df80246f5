from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.worklist.service import apply_task_rules, send_morning_agendas, tell_of_due_tasks

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [tell_of_due_tasks, apply_task_rules, send_morning_agendas]
