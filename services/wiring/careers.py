from services.careers.service import acknowledge, allow_acknowledgements, record_answers
from services.intake.dto import FormReceived, SubmissionFiled, SubmissionHeld
from services.intake.service import file_form, file_when_reopened, queue_filing
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.posting.dto import JobAdvertised
from services.requisition.dto import JobStatusChanged

HANDLERS: Handlers = {
    JobAdvertised: [allow_acknowledgements],
    JobStatusChanged: [file_when_reopened],
    FormReceived: [queue_filing],
    SubmissionFiled: [record_answers, acknowledge],
    SubmissionHeld: [acknowledge],
}
TASKS: list[Task[...]] = [file_form]
