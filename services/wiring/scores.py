from services.application.dto import ApplicationsDecided, ApplicationsOpened
from services.candidate.dto import CvChanged
from services.fairness.service import evaluate_config
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.requisition.dto import JobApproved, JobDrafted
from services.scoring.dto import ConfigMinted
from services.scoring.service import (
    bind_new_job,
    queue_rescore,
    record_scores_seen,
    rescore_job,
    score_new_answer,
    score_new_cv,
    score_opened_applications,
)
from services.screening.dto import AnswerRecorded

HANDLERS: Handlers = {
    JobDrafted: [bind_new_job],
    ConfigMinted: [evaluate_config],
    JobApproved: [queue_rescore],
    ApplicationsOpened: [score_opened_applications],
    CvChanged: [score_new_cv],
    AnswerRecorded: [score_new_answer],
    ApplicationsDecided: [record_scores_seen],
}
TASKS: list[Task[...]] = [rescore_job]
