from services.document_parsing.service import queue_reading, read_file
from services.intake.dto import FileReceived
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {FileReceived: [queue_reading]}
TASKS: list[Task[...]] = [read_file]
