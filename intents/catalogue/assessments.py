from collections.abc import Iterator

from intents.blocks import Action, File, Row, Text, action
from intents.mailing import mailing_blocks
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, table, warning
from services.assessment.dto import Arranged, Assessments, AssessmentView, Recorded, Templates, TemplateView
from services.assessment.service import (
    assign_assessment,
    cancel_assessment,
    current_wording,
    edit_template,
    extend_assessment,
    list_assessments,
    record_result,
    restore_result,
    show_templates,
)
from services.kernel.dto import naming

_WHICH = {
    "outstanding": " outstanding",
    "handed_in": " handed in and waiting for a result",
    "expired": " past the deadline",
    "recorded": " with a result",
}


def _whose(assessment: AssessmentView) -> str:
    return f"{assessment.candidate} on {assessment.job}"


def _result(assessment: AssessmentView) -> str:
    full = f" of {assessment.out_of:g}" if assessment.out_of else ""
    score = "" if assessment.score is None else f"{assessment.score:g}{full}"
    return ", ".join(filter(None, [assessment.result, score]))


def _standing(assessment: AssessmentView, viewer: Viewer) -> str:
    match assessment.state:
        case "recorded":
            return _result(assessment).capitalize() if assessment.result else f"Scored {_result(assessment)}"
        case "handed_in" if assessment.handed_in_at:
            return f"Handed in {viewer.time(assessment.handed_in_at)}"
        case "invited" | "expired" if assessment.due_at:
            return f"{'Due' if assessment.state == 'invited' else 'Expired'} {viewer.time(assessment.due_at)}"
    return "Cancelled"


def _list(found: Assessments, viewer: Viewer) -> Drawn:
    count = counted(found.total, "assessment") if found.total else "no assessments"
    headline = f"{found.candidate or 'We'} {'has' if found.candidate else 'have'} {count}{_WHICH.get(found.show, '')}."
    yield lead(headline + shown_of(len(found.assessments), found.total, found.offset))
    if found.candidate:
        for assessment in found.assessments:
            yield from _in_full(assessment, viewer)
        return
    rows = (
        Row(
            cells=[str(each.candidate), str(each.job), each.name],
            detail=_standing(each, viewer),
            action=action("Open", "assessment.list", **naming(each)),
        )
        for each in found.assessments
    )
    yield table(["Candidate", "Job", "Assessment"], rows, found.offset + 1)


def _in_full(assessment: AssessmentView, viewer: Viewer) -> Drawn:
    yield heading(assessment.name + f", version {assessment.version_no}" * bool(assessment.version_no))
    yield facts(
        {
            "Job": assessment.job,
            "Status": _standing(assessment, viewer),
            "Recorded by": assessment.recorded_by,
            "Notes": assessment.notes,
        }
    )
    yield Text(text=assessment.answer, tone="quote") if assessment.answer else None
    for file in assessment.files:
        path = f"/candidates/{assessment.candidate.id}/work/{file.id}"
        yield File(**file.model_dump(exclude={"id"}), path=path)


def _steps(assessment: AssessmentView) -> Iterator[Action]:
    named = naming(assessment) | {"assessment": str(assessment.id)}
    if assessment.state == "handed_in":
        yield action("Record the result", "assessment.record", **named)
    if assessment.state in ("invited", "expired"):
        yield action("Give more time", "assessment.extend", **named)
    if assessment.state == "invited":
        yield action("Cancel it", "assessment.cancel", **named)


def _after_listing(found: Assessments) -> Iterator[Action]:
    if found.candidate and found.assessments:
        yield from _steps(found.assessments[0])
    elif found.candidate:
        yield action("Send one", "assessment.assign", candidate=found.candidate.code)
    elif found.show == "outstanding":
        yield action("Expired", "assessment.list", show="expired")
        yield action("Results", "assessment.list", show="recorded")


def _arranged(done: Arranged, viewer: Viewer) -> Drawn:
    due_at = done.assessment.due_at if done.assessment.state != "cancelled" else None
    yield facts({"Deadline": due_at and viewer.time(due_at)})
    if done.brief and viewer.is_preview:
        yield from (heading("The brief on their page"), Text(text=done.brief, tone="quote"))
    yield from mailing_blocks(done.mailing, viewer) if done.mailing else [note("No mail goes to them.")]


def _recorded(done: Recorded, viewer: Viewer) -> Drawn:
    yield facts({"Notes": done.assessment.notes, "Before": done.replaced and _result(done.replaced)})
    if done.still_open:
        yield warning(f"It counts as a test taken elsewhere. {' and '.join(done.still_open)} still has no result.")


def _template(template: TemplateView, viewer: Viewer) -> Drawn:
    if not template.is_retired:
        out_of = template.out_of and f"{template.out_of:g}"
        yield facts({"Time allowed": counted(template.days, "day"), "Marked out of": out_of})
        yield Text(text=template.brief, tone="quote")


def _templates(found: Templates, viewer: Viewer) -> Drawn:
    if len(found.templates) == 1:
        yield lead(f"{found.templates[0].name}, version {found.templates[0].version_no}.")
        yield from _template(found.templates[0], viewer)
        return
    yield lead(f"We have {counted(len(found.templates), 'assessment template')}.")
    rows = (
        Row(
            cells=[each.name, str(each.version_no), str(each.days)],
            action=action("Read", "assessment.templates", template=each.name),
        )
        for each in found.templates
    )
    yield table(["Template", "Version", "Days"], rows)


def _after_templates(found: Templates) -> Iterator[Action]:
    if len(found.templates) == 1:
        yield action("Edit", "assessment.configure", template=found.templates[0].name)
    yield action("New template", "assessment.configure")


Confirm(
    "assessment.assign",
    assign_assessment,
    title="Send an assessment",
    example="send Dana the take-home, due Friday",
    ask=lambda done: f"Send {done.assessment.name} to {_whose(done.assessment)}?",
    done=lambda done: f"Assigned {done.assessment.name} to {_whose(done.assessment)}.",
    show=_arranged,
    next_steps=lambda done: _steps(done.assessment),
)
Write(
    "assessment.record",
    record_result,
    undo=restore_result,
    title="Record an assessment's result",
    example="record Dana's take-home as passed, 82 out of 100",
    ask=lambda done: f"Record {done.assessment.name} for {_whose(done.assessment)}: {_result(done.assessment)}?",
    done=lambda done: f"Recorded {done.assessment.name} for {_whose(done.assessment)}: {_result(done.assessment)}.",
    show=_recorded,
    next_steps=lambda done: [action("Move", "application.move", **naming(done.assessment))],
    preview_when=lambda done: bool(done.replaced or done.still_open),
)
Read(
    "assessment.list",
    list_assessments,
    title="Show assessments",
    example="which assessments are outstanding?",
    show=_list,
    next_steps=_after_listing,
)
Confirm(
    "assessment.extend",
    extend_assessment,
    title="Give more time for an assessment",
    example="give Dana until Monday for the take-home",
    ask=lambda done: f"Give {_whose(done.assessment)} more time for {done.assessment.name}?",
    done=lambda done: f"{_whose(done.assessment)} has more time for {done.assessment.name}.",
    show=_arranged,
)
Confirm(
    "assessment.cancel",
    cancel_assessment,
    title="Cancel an assessment",
    example="cancel Dana's take-home",
    ask=lambda done: f"Cancel {done.assessment.name} for {_whose(done.assessment)}?",
    done=lambda done: f"Cancelled {done.assessment.name} for {_whose(done.assessment)}. Its link is closed.",
    show=_arranged,
)
Read(
    "assessment.templates",
    show_templates,
    title="Show assessment templates",
    example="which assessment templates do we have?",
    show=_templates,
    next_steps=_after_templates,
)
Confirm(
    "assessment.configure",
    edit_template,
    title="Save an assessment template",
    example="create an assessment template called SQL exercise: write three queries on our sample data",
    ask=lambda it: f"Retire {it.name}?" if it.is_retired else f"Save this as version {it.version_no} of {it.name}?",
    done=lambda it: f"Retired {it.name}." if it.is_retired else f"Saved version {it.version_no} of {it.name}.",
    show=_template,
    current=current_wording,
)
