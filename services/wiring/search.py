from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.search.service import embed_cvs, embed_new_cvs

HANDLERS: Handlers = {}
TASKS: list[Task[...]] = [embed_new_cvs, embed_cvs]
