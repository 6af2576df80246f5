"""Pages for what a chat is bad at: a CV beside its score, a whole pipeline, the inbox."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.responses import RedirectResponse

from api.web.drawing import url
from api.web.evidence import passages
from api.web.pickers import with_pickers
from api.web.visit import SignedIn, Visit
from intents import dispatcher
from intents.blocks import Choice, Link
from intents.catalogue.candidates import languages_of, provenance_of_details
from intents.catalogue.scores import cautions, review_of
from intents.forms import form_for
from intents.links import INBOX, candidate_page
from intents.privacy_lines import flagged
from intents.registry import INTENTS
from services.application.dto import Applications, ApplicationView, Dossier, Pipeline, Pipelines, Timeline
from services.candidate.dto import Cv
from services.intake.dto import Inbox
from services.kernel.errors import NotFound
from services.requisition.dto import Jobs, JobView
from services.scoring.dto import Explanation
from services.screening.dto import Answers

PAGE_SIZE = 50
_CARDS_IN_A_COLUMN = 12
_VIEWS = {
    "interviews": ["interview.list"],
    "feedback": ["scorecard.show", "application.opinions"],
    "assessments": ["assessment.list"],
    "offer": ["offer.list"],
    "tasks": ["task.list"],
}
"""What a candidate's page can show in place of the CV, with the intents that answer it."""
Offset = Annotated[int, Query(ge=0)]

router = APIRouter()


@router.get("/candidates/{candidate}")
def candidate(visit: SignedIn, candidate: str, job: str = "", view: str = "text") -> Response:
    person = visit.read(Dossier, "candidate.show", candidate=candidate)
    if candidate.lower() not in (str(person.candidate.id), person.candidate.code.lower()):
        # Never cached, because a merge can be undone.
        return RedirectResponse(url(candidate_page(person.candidate), job=job), 301, {"Cache-Control": "no-store"})
    application = _application_shown(person, job)
    named = {"candidate": candidate, "job": application and application.job.code}
    explanation = visit.read_if_allowed(Explanation, "score.explain", **named) if application else None
    answers = visit.read_if_allowed(Answers, "application.answers", **named) if application else None
    cv = visit.read(Cv, "candidate.cv", candidate=candidate) if person.has_cv else None
    pipeline = _pipeline(visit, application.job.code) if application else None
    return visit.page(
        "candidate",
        person=person,
        application=application,
        stages=pipeline.moves.get(application.stage, []) if pipeline and application else [],
        explanation=explanation if explanation and explanation.inputs else None,
        cautions=list(cautions(explanation)) if explanation else [],
        review_of=review_of,
        flagged=flagged(person.privacy_flags),
        languages=languages_of(person),
        provenance=provenance_of_details(person),
        answers=answers.answers if answers else [],
        cv=cv,
        passages=passages(cv.text, explanation.criteria if explanation else []) if cv and cv.text else [],
        shows_original=view == "original",
        views=_VIEWS,
        view=view,
        answered=[
            dispatcher.run(visit.caller, intent, named).blocks for intent in _VIEWS.get(view, ()) if visit.may(intent)
        ]
        if application
        else [],
        timeline=visit.read_if_allowed(Timeline, "candidate.timeline", candidate=candidate),
    )


@router.get("/jobs")
def jobs(visit: SignedIn, status: str = "", offset: Offset = 0) -> Response:
    found = visit.read(Jobs, "job.list", status=status, limit=PAGE_SIZE, offset=offset)
    return visit.page("jobs", status=status, found=found, size=PAGE_SIZE)


@router.get("/jobs/{job}")
def job(visit: SignedIn, job: str, stage: str = "", status: str = "", offset: Offset = 0) -> Response:
    """The board, or with `stage` or `status` one whole list."""

    def applicants(**which: object) -> Applications:
        return visit.read(Applications, "application.list", job=job, **which)

    reply = visit.ask("job.show", job=job)
    assert isinstance(reply.data, JobView)
    pipeline = _pipeline(visit, job) if reply.data.approved and reply.data.active_applications is not None else None
    listed = applicants(stage=stage, status=status, limit=PAGE_SIZE, offset=offset) if stage or status else None
    occupied = [name for name, count in pipeline.stages.items() if count] if pipeline and not listed else []
    return visit.page(
        "job",
        job=reply.data,
        details=[block for block in reply.blocks[1:] if not isinstance(block, Link)],
        pipeline=pipeline,
        columns={name: applicants(stage=name, limit=_CARDS_IN_A_COLUMN).applications for name in occupied},
        listed=listed,
        which={"stage": stage, "status": status},
        size=PAGE_SIZE,
    )


@router.get(INBOX)
def inbox(visit: SignedIn, show: str = "waiting", offset: Offset = 0) -> Response:
    found = visit.read(Inbox, "intake.list", show=show, limit=PAGE_SIZE, offset=offset)
    return visit.page("inbox", inbox=found, show=show, size=PAGE_SIZE)


@router.get(INBOX + "/{item}")
def inbox_item(visit: SignedIn, item: str) -> Response:
    reply = visit.ask("intake.list", item=item)
    assert isinstance(reply.data, Inbox)
    [found] = reply.data.items
    form = form_for(INTENTS["intake.resolve"], {"job": found.job and found.job.code})
    form.fields, form.carried = [field for field in form.fields if field.name != "item"], {"item": found.code}
    forms = with_pickers(visit, [form]) if found.state == "needs_review" else []
    blocks = [block for block in reply.blocks[1:] if not isinstance(block, Link)]
    for choice in (block for block in blocks if isinstance(block, Choice)):
        choice.options = [
            each for each in choice.options if (each.intent, each.arguments) != (form.intent, form.carried)
        ]
    return visit.page("inbox_item", item=found, blocks=blocks, forms=forms)


def _application_shown(person: Dossier, job: str) -> ApplicationView | None:
    fitting = [each for each in person.applications if job in ("", str(each.job.id), each.job.code)]
    if job and not fitting:
        raise NotFound(f"I can't find an application of {person.candidate} for that job.")
    return max(
        fitting, key=lambda each: (each.status == "active", each.status != "merged", each.applied_at), default=None
    )


def _pipeline(visit: Visit, job: str) -> Pipeline | None:
    found = visit.read_if_allowed(Pipelines, "pipeline.show", job=job)
    return found.pipelines[0] if found else None
