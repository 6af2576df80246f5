from services.intake.dto import SubmissionFiled
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.sourcing.service import pool_general_interest

HANDLERS: Handlers = {SubmissionFiled: [pool_general_interest]}
TASKS: list[Task[...]] = []
