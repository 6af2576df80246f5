from services.application.dto import ApplicationsOpened
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.notifications.service import announce_strong_applicants, gather_applicants

HANDLERS: Handlers = {ApplicationsOpened: [lambda ctx, new: gather_applicants(ctx, new.job_id, new.application_ids)]}
TASKS: list[Task[...]] = [announce_strong_applicants]
