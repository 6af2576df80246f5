from services.document_parsing.service import queue_reading, queue_rereading, read_file, read_scan, reread_outdated
from services.intake.dto import FileReceived, RereadingRequested
from services.intake.service import retry_unscanned
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {FileReceived: [queue_reading], RereadingRequested: [queue_rereading]}
TASKS: list[Task[...]] = [read_file, read_scan, reread_outdated, retry_unscanned]
