from services.assignment.service import give_job_to_its_recruiter
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.notifications.service import forget_old_notifications
from services.pipeline.service import copy_pipeline
from services.requisition.dto import JobDrafted

HANDLERS: Handlers = {JobDrafted: [give_job_to_its_recruiter, copy_pipeline]}
TASKS: list[Task[...]] = [forget_old_notifications]
