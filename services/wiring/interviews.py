from services.application.dto import ApplicationsEnded, ApplicationsReopened
from services.interview.service import cancel_for_ended, reconcile_interview_times, say_what_stays_cancelled
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {ApplicationsEnded: [cancel_for_ended], ApplicationsReopened: [say_what_stays_cancelled]}
TASKS: list[Task[...]] = [reconcile_interview_times]
