"""The application form. A request only checks, stores and queues; the worker does the rest."""

from pydantic import ValidationError

from services.careers.dto import CV_SUFFIXES, MAX_CV_BYTES, Filled, Opening, Unfinished
from services.identity.service import Allowance
from services.intake.dto import Answer, Consent, Submission, Typed, UploadedFile
from services.intake.service import receive_submission
from services.kernel.context import Context, Runtime
from services.kernel.errors import Invalid
from services.requisition.dto import Question
from services.screening.service import spelled

_BUSY = "Many applications have come from your network just now, so this one was not sent. Try again in a minute."
_FORMS = Allowance("application forms", burst=5000, per_second=0.5, refusal=_BUSY)
_LARGE_FILES = Allowance("large CVs", burst=400, per_second=0.05, refusal=_BUSY)
_LARGE = 2**20
_LONGEST_ANSWER = 2000
_DETAILS = {
    "name": "Enter your name, in up to 200 characters.",
    "email": "Enter an e-mail address, such as name@example.com.",
    "phone": "Enter a phone number, such as +44 20 7946 0123, or leave it empty.",
    "location": "Enter a town or region, or leave it empty.",
    "message": "Shorten your note to 20,000 characters of plain text.",
}


def admit_form(runtime: Runtime, network: str, cv: UploadedFile | None) -> None:
    """Never by the address given, or a stranger could use up someone else's turns."""
    _FORMS.take_for_visitor(runtime, network)
    if cv and len(cv.content) > _LARGE:
        _LARGE_FILES.take_for_visitor(runtime, network)


def apply(ctx: Context, opening: Opening, form: Filled) -> None:
    """No answer stops an application, provided that it is an answer to the question."""
    advert, notices = opening.advert, opening.notices
    typed = {name: value for name in _DETAILS if (value := form.fields.get(name, "").strip())}
    problems = _problems_with(typed)
    if problem := problem_with_cv(form.cv):
        problems["cv"] = problem
    answers = []
    for number, question in enumerate(opening.questions, 1):
        try:
            answers += _answer(question, form.fields.get(f"answer_{number}", "").strip())
        except Invalid as wrong:
            problems[f"answer_{number}"] = str(wrong)
    if not form.fields.get("consent"):
        problems["consent"] = "Tick this box, so that we may consider your application."
    if problems:
        raise Unfinished(problems)
    consents = [Consent(wording=f"{notices.application}\n\n{notices.ai}")]
    if form.fields.get("talent_pool"):
        consents.append(Consent(purpose="talent_pool", wording=notices.talent_pool))
    source = "job_board" if advert.board else advert.destination
    origin = {"source": source, "via": advert.board, "job_id": advert.job_id, "posting_id": advert.pk}
    given = {"cv": form.cv, "answers": answers, "consents": consents}
    receive_submission(ctx, Submission.model_validate({**typed, **origin, **given}))


def problem_with_cv(cv: UploadedFile | None) -> str | None:
    if cv is None:
        return "Choose your CV."
    if not cv.content:
        return "That file is empty. Choose your CV again."
    if len(cv.content) > MAX_CV_BYTES:
        return f"That file is over {MAX_CV_BYTES >> 20} MB. Choose a smaller one."
    if not (cv.filename.lower().endswith(CV_SUFFIXES) or cv.content.startswith(b"%PDF-")):
        return "Choose your CV as a PDF, a Word or text document, or a picture."
    return None


def _problems_with(typed: dict[str, str]) -> dict[str, str]:
    wrong = {"email"} - typed.keys()
    try:
        Typed.model_validate(typed)
    except ValidationError as errors:
        wrong |= {str(error["loc"][0]) for error in errors.errors()}
    return {name: advice for name, advice in _DETAILS.items() if name in wrong}


def _answer(question: Question, typed: str) -> list[Answer]:
    if not typed:
        if question.required:
            raise Invalid("answer", f"Answer “{question.wording}”")
        return []
    if len(typed) > _LONGEST_ANSWER:
        raise Invalid("answer", f"Shorten your answer to “{question.wording}” to {_LONGEST_ANSWER:,} characters.")
    try:
        return [Answer(question=question.wording, value=spelled(question, typed))]
    except ValidationError:
        raise Invalid("answer", f"Use only plain text for “{question.wording}”") from None
