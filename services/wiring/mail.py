from services.application.dto import ApplicationsOpened
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.mail.service import forget_old_staff_mail, stop_rejection_mail

HANDLERS: Handlers = {ApplicationsOpened: [stop_rejection_mail]}
TASKS: list[Task[...]] = [forget_old_staff_mail]
