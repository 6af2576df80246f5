from services.application.dto import ApplicationsOpened
from services.candidate.dto import CvChanged
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.requisition.dto import JobApproved
from services.scoring.service import queue_rescore, rescore_job, score_new_cv, score_opened_applications

HANDLERS: Handlers = {
    CvChanged: [score_new_cv],
    ApplicationsOpened: [score_opened_applications],
    JobApproved: [queue_rescore],
}
TASKS: list[Task[...]] = [rescore_job]
