from services.analytics.service import deliver_report, find_due_reports, forget_old_exports
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [find_due_reports, deliver_report, forget_old_exports]
