from services.careers.service import acknowledge, allow_acknowledgements, record_answers
from services.intake.dto import FormReceived, SubmissionFiled, SubmissionHeld
from services.intake.service import file_form, queue_filing
from services.kernel.context import Handlers
from services.kernel.queue import Task
from services.posting.dto import JobAdvertised

HANDLERS: Handlers = {
    JobAdvertised: [allow_acknowledgements],
    FormReceived: [queue_filing],
    SubmissionFiled: [record_answers, acknowledge],
    SubmissionHeld: [acknowledge],
}
TASKS: list[Task[...]] = [file_form]
