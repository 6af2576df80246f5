from services.application.dto import ApplicationsEnded, ApplicationsReopened
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.offer.service import follow_reopening, settle_open_offers, watch_offers

HANDLERS: Handlers = {ApplicationsEnded: [settle_open_offers], ApplicationsReopened: [follow_reopening]}
TASKS: list[Task[...]] = [watch_offers]
