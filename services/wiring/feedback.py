from services.application.dto import ApplicationsEnded, ApplicationsReopened
from services.assessment.service import cancel_for_the_ended, say_what_stays_cancelled, watch_deadlines
from services.feedback.service import ask_for_scorecards, stop_asking_for_the_ended
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {
    ApplicationsEnded: [stop_asking_for_the_ended, cancel_for_the_ended],
    ApplicationsReopened: [say_what_stays_cancelled],
}
TASKS: list[Task[...]] = [ask_for_scorecards, watch_deadlines]
