from services.application.dto import ApplicationsEnded
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.offer.service import settle_open_offers, watch_offers

HANDLERS: Handlers = {ApplicationsEnded: [settle_open_offers]}
TASKS: list[Task[...]] = [watch_offers]
