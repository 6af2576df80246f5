from services.candidate.dto import CvChanged, DetailsChanged
from services.duplicate_review.service import check_for_duplicates, queue_duplicate_check, scan_for_duplicates
from services.kernel.context import Handlers
from services.kernel.queue import Task

HANDLERS: Handlers = {CvChanged: [queue_duplicate_check], DetailsChanged: [queue_duplicate_check]}
TASKS: list[Task[...]] = [check_for_duplicates, scan_for_duplicates]
