from services.intake.dto import MailArrived
from services.integrations_inbound.service import thread_mail
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {MailArrived: [thread_mail]}
TASKS: list[Task[...]] = []
