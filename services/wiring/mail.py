from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.mail.service import forget_old_staff_mail

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [forget_old_staff_mail]
