"""Flows that run upward or sideways between modules: which handler follows which event, and the worker's tasks."""

from db.engine import application_conninfo, application_engine
from services.ai_orchestration.service import forget_old_prompts
from services.application.dto import ApplicationsOpened
from services.assignment.service import give_job_to_its_recruiter
from services.audit.service import extend_audit_trail, seal_audit_trail
from services.candidate.dto import CvChanged
from services.document_parsing.service import queue_reading, read_file
from services.intake.dto import FileReceived
from services.kernel.context import Handlers, Runtime
from services.kernel.queue import Task
from services.kernel.settings import Settings
from services.requisition.dto import JobApproved, JobDrafted
from services.scoring.service import queue_rescore, rescore_job, score_new_cv, score_opened_applications

HANDLERS: Handlers = {
    FileReceived: [queue_reading],
    CvChanged: [score_new_cv],
    ApplicationsOpened: [score_opened_applications],
    JobDrafted: [give_job_to_its_recruiter],
    JobApproved: [queue_rescore],
}

TASKS: list[Task[...]] = [read_file, rescore_job, seal_audit_trail, extend_audit_trail, forget_old_prompts]


def build_runtime(settings: Settings, database_url: str) -> Runtime:
    return Runtime(settings, application_engine(database_url), application_conninfo(database_url), HANDLERS)
