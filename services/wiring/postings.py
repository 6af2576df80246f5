from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.posting.service import flag_outdated, follow_status
from services.requisition.dto import JobApproved, JobStatusChanged

HANDLERS: Handlers = {JobStatusChanged: [follow_status], JobApproved: [flag_outdated]}
TASKS: list[Task[...]] = []
