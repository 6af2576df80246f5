from services.application.dto import ApplicationsEnded
from services.interview.service import cancel_for_ended, reconcile_interview_times
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {ApplicationsEnded: [cancel_for_ended]}
TASKS: list[Task[...]] = [reconcile_interview_times]
