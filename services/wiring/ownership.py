from services.assignment.service import give_job_to_its_recruiter
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.requisition.dto import JobDrafted

HANDLERS: Handlers = {JobDrafted: [give_job_to_its_recruiter]}
TASKS: list[Task[...]] = []
