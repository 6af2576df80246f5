import re
from collections import defaultdict
from collections.abc import Iterator

from intents.blocks import Action, Bar, Block, Chart, Choice, Link, Row, action
from intents.links import job_page
from intents.mailing import mailing_blocks
from intents.registry import Confirm, Drawn, Read, Write
from intents.scored import Provenance
from intents.wording import (
    Viewer,
    counted,
    days_since,
    facts,
    lead,
    note,
    points,
    same_person_as,
    shown_of,
    some_of,
    table,
    warning,
)
from services.application.dto import FILLED, Applications, ApplicationView, Change, Pipeline, Pipelines, Transition
from services.application.service import (
    list_applications,
    move_applications,
    restore_positions,
    show_pipeline,
    standing,
    withdraw_applications,
)
from services.intake.dto import Entry
from services.intake.service import create_application
from services.kernel.dto import naming
from services.mail.dto import Reinstatement, Rejection
from services.mail.service import reinstate_and_recall, reject_and_tell, undo_rejection

_LACKING = r"(?:\b(?:no|lack\w*|without|missing)|n[o'’]t (?:know|have))(?: (?:of|in|with|any|evidence|experience))*"
_NO_MAIL = "TalentFlow sends them no message about this decision."
_MAIL_CHOICES = {"now": "Mail them now", "later": "Mail them in two working days", "none": "Send no mail"}


def steps_for(application: ApplicationView) -> Iterator[Action]:
    if application.status == "active":
        yield action("Move", "application.move", **naming(application))
        yield action("Reject", "application.reject", **naming(application))
    elif application.status in ("rejected", "withdrawn"):
        yield action("Reinstate", "application.reinstate", **naming(application))


def _ranking(found: Applications, viewer: Viewer) -> Drawn:
    where = " of yours" * found.is_mine + (f" for {found.job}" if found.job else "")
    scored = Provenance(found.applications, viewer)
    shown = shown_of(len(found.applications), found.total, found.offset)
    yield lead(
        f"{counted(found.total, 'applicant')}{where}.{shown}"
        if found.total
        else f"No applicants{where} match."
        if found.is_mine
        else f"No applicants match{where}."
    )
    rows = (
        Row(
            cells=[str(each.candidate), "" if found.job else str(each.job), _where(each), points(each.score)],
            detail=f"{fit_of(each)} {scored.of(each)}".strip(),
            action=action("Show", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.applications
    )
    yield table(["Candidate", "Job", "Stage", "Score"], rows, found.offset + 1)
    yield _provenance(scored)
    yield _unscored(found.unscored)
    yield Link(label="Open the pipeline", path=job_page(found.job)) if found.job else None


def _where(application: ApplicationView) -> str:
    if application.status != "active":
        return application.status.capitalize()
    return f"{application.stage}, {days_since(application.stage_entered_at)}"


def fit_of(application: ApplicationView) -> str:
    """Why it stands where it does, in a line."""
    if not application.findings:
        return "No score." if application.is_scored is False else ""
    findings, lacks = application.findings, application.lacks
    met = sum(each.finding == "met" for each in findings)
    missed = [each.name for each in findings if each.finding == "missing" and not each.must_have]
    gaps = {
        "Missing must-have:": lacks,
        "Thin on": [each.name for each in findings if each.finding not in ("met", "missing", "unanswered")],
        "No sign of": [name for name in missed if not name.endswith("?")],
        "Answered otherwise:": [name for name in missed if name.endswith("?")],
        "Not yet answered:": [each.name for each in findings if each.finding == "unanswered"],
    }
    named = (f"{gap} {', '.join(names[:3])}{' and more' * (len(names) > 3)}." for gap, names in gaps.items() if names)
    judged = sum(each.finding != "unanswered" for each in findings)
    return " ".join([f"Meets {met} of {judged}."] * bool(judged) + list(named)).replace("?.", "?")


def _provenance(scored: Provenance) -> Block | None:
    return note(scored.note) if scored.note else None


def _standing_of_score(application: ApplicationView, viewer: Viewer) -> Block | None:
    scored = Provenance([application], viewer)
    return note(f"{scored.detail(application)} {scored.note}".strip()) if scored.note else None


def _unscored(number: int) -> Block | None:
    return note(f"Left out: {counted(number, 'applicant')} with no score.") if number else None


def _after_ranking(found: Applications) -> Iterator[Action]:
    for first in found.applications[:1]:
        if first.score is not None:
            yield action(f"Why {first.candidate.name}?", "score.explain", **naming(first))
    if found.job:
        yield action("Pipeline", "pipeline.show", job=found.job.code)


def _pipelines(found: Pipelines, viewer: Viewer) -> Drawn:
    if len(found.pipelines) != 1:
        yield from _side_by_side(found.pipelines)
        return
    [pipeline] = found.pipelines
    job = pipeline.job
    yield lead(f"{job} has {counted(sum(pipeline.stages.values()), 'person', 'people')} in its pipeline.")
    bars = [
        Bar(label=stage, value=count, action=action(stage, "application.list", job=job.code, stage=stage))
        for stage, count in pipeline.stages.items()
    ]
    yield Chart(title="Applicants by stage", bars=bars)
    transferred = f", {pipeline.transferred:,} transferred" if pipeline.transferred else ""
    yield note(f"Not counted: {pipeline.rejected:,} rejected{transferred} and {pipeline.withdrawn:,} withdrawn.")
    yield Link(label="Open the pipeline", path=job_page(job))


def _side_by_side(pipelines: list[Pipeline]) -> Drawn:
    yield lead(f"{counted(len(pipelines), 'open job')}.")
    differ = len({tuple(each.stages) for each in pipelines}) > 1
    counts = [{kind.capitalize(): n for kind, n in each.kinds.items()} if differ else each.stages for each in pipelines]
    rows = (
        Row(cells=[str(each.job), *map(str, count.values())], action=action("Show", "pipeline.show", job=each.job.code))
        for each, count in zip(pipelines, counts, strict=True)
    )
    yield table(["Job", *(counts[0] if counts else ())], rows, 1)
    yield note("These jobs have different stages, so people are counted by kind of stage.") if differ else None


def _stages(transition: Transition) -> str:
    before = {change.from_stage for change in transition.changes}
    after = {change.application.stage for change in transition.changes}
    origin = f"from {before.pop()} " if len(before) == 1 else ""
    return f"{origin}to {after.pop() if len(after) == 1 else 'their next stage'}"


def transition_blocks(transition: Transition, viewer: Viewer) -> Drawn:
    yield from _what_changes(transition, viewer)
    yield note(_NO_MAIL) if viewer.is_preview and transition.ends_applications else None


def _what_changes(transition: Transition, viewer: Viewer) -> Drawn:
    first = transition.changes[0]
    if len(transition.changes) > 1:
        yield facts({"Reason": transition.reason})
        yield from changes_table(transition.changes, viewer)
    elif transition.ends_applications:
        score = points(first.application.score)
        yield facts({"Stage reached": first.from_stage, "Score": score, "Reason": transition.reason})
        yield _standing_of_score(first.application, viewer)
    for consequence in transition.consequences:
        yield warning(consequence.will) if viewer.is_preview else note(consequence.did)
    yield from _held_back(transition)
    if transition.excluded:
        yield note(f"Left out: {', '.join(map(str, transition.excluded))}.")
    yield _unscored(transition.unscored)
    for skipped in transition.skipped:
        yield warning(f"Skipped {skipped.candidate}, who changed after the preview and is now: {standing(skipped)}.")
    if viewer.is_preview and transition.ends_applications:
        yield warning(f"Nobody has opened {transition.unopened:,} of them.") if transition.unopened else None
        yield same_person_as(transition.likely_duplicates)


def _rejection(rejection: Rejection, viewer: Viewer) -> Drawn:
    yield from _what_changes(rejection, viewer)
    yield from _against_the_reason(rejection) if viewer.is_preview else ()
    mailing = rejection.mailing
    yield from mailing_blocks(mailing, viewer, lists_recipients=False) if mailing else [note(_NO_MAIL)]
    if viewer.is_preview:
        chosen = "none" if not mailing else "later" if mailing.is_scheduled else "now"
        others = {mail: label for mail, label in _MAIL_CHOICES.items() if mail != chosen}
        yield Choice(
            options=[action(others[mail], "application.reject", **rejection.request, mail=mail) for mail in others]
        )


def _against_the_reason(rejection: Rejection) -> Drawn:
    """Names those whose CV shows what the reason says they lack."""
    showing = defaultdict(list)
    for change in rejection.changes:
        for each in change.application.findings or ():
            if each.finding == "met":
                showing[each.name].append(str(change.application.candidate))
    for skill, names in showing.items():
        if re.search(rf"{_LACKING} {re.escape(skill)}(?!\w)", rejection.reason or "", re.I):
            yield warning(f"The CV does show {skill} for {some_of(names)}.")


def _reinstatement(back: Reinstatement, viewer: Viewer) -> Drawn:
    yield from transition_blocks(back, viewer)
    yield note(back.about_mail) if back.about_mail else None


def changes_table(changes: list[Change], viewer: Viewer) -> Drawn:
    has_one_job = len({change.application.job.code for change in changes}) == 1
    scored = Provenance((change.application for change in changes), viewer)
    rows = (
        Row(
            cells=[
                str(each.candidate),
                "" if has_one_job else str(each.job),
                each.stage if each.stage == change.from_stage else f"{change.from_stage} → {each.stage}",
                points(each.score),
            ],
            detail=scored.detail(each) or None,
        )
        for change in changes
        for each in [change.application]
    )
    yield table(["Candidate", "Job", "Stage", "Score"], rows, 1)
    yield _provenance(scored)


def _held_back(transition: Transition) -> Drawn:
    by_rule = defaultdict(list)
    for held in transition.held_back:
        by_rule[held.rule].append(str(held.application.candidate))
    for rule, names in by_rule.items():
        yield warning(f"Not moved, because {rule}: {some_of(names)}.")


def _after_transition(transition: Transition) -> Iterator[Action]:
    first = transition.changes[0].application
    if first.rejection_reason == FILLED:
        yield action("Close the job", "job.close", job=first.job.code, outcome="filled")
    if first.status == "active" and first.stage_kind == "offer" and len(transition.changes) == 1:
        yield action("Draft an offer", "offer.draft", **naming(first))
    yield action("Pipeline", "pipeline.show", job=first.job.code)


def _is_several(transition: Transition) -> bool:
    return len(transition.changes) > 1 or bool(transition.excluded or transition.unscored or transition.held_back)


def _joined(entry: Entry) -> str:
    assert entry.application
    return f"{entry.candidate} forward for {entry.application.job}"


def entry_details(entry: Entry, viewer: Viewer) -> Drawn:
    if application := entry.application:
        yield facts(
            {
                "Stage": application.stage,
                "Score": points(application.score),
                "Attempt": application.attempt_no if application.attempt_no > 1 else None,
                "Cooling-off overridden": entry.override_reason,
            }
        )
        yield _standing_of_score(application, viewer)


Read(
    "application.list",
    list_applications,
    title="List applicants",
    example="top 5 for the nurse job",
    show=_ranking,
    next_steps=_after_ranking,
)
Read(
    "pipeline.show",
    show_pipeline,
    title="Show a pipeline",
    example="how is the JOB-1001 pipeline looking?",
    show=_pipelines,
    next_steps=lambda found: [
        action(label, intent, job=each.job.code)
        for each in found.pipelines
        for label, intent in (("Top applicants", "application.list"), ("Stages and rules", "pipeline.stages"))
        if len(found.pipelines) == 1
    ],
)
Write(
    "application.create",
    create_application,
    undo=restore_positions,
    title="Put someone forward for a job",
    example="put Dana forward for JOB-1001",
    ask=lambda entry: f"Put {_joined(entry)}?",
    done=lambda entry: f"Put {_joined(entry)}.",
    show=entry_details,
    preview_when=lambda entry: entry.override_reason is not None,
)
Write(
    "application.move",
    move_applications,
    undo=restore_positions,
    title="Move to a stage",
    example="move Dana to Interview",
    ask=lambda moved: f"Move {moved.who} {_stages(moved)} {moved.on_what}?",
    done=lambda moved: f"Moved {moved.who} {_stages(moved)} {moved.on_what}.",
    show=transition_blocks,
    next_steps=_after_transition,
    preview_when=_is_several,
)
Confirm(
    "application.reject",
    reject_and_tell,
    undo=undo_rejection,
    title="Reject",
    example="reject Dana, not enough ward experience",
    ask=lambda rejected: f"Reject {rejected.who_on_what}?",
    done=lambda rejected: f"Rejected {rejected.who_on_what}.",
    show=_rejection,
    so_far=_what_changes,
    next_steps=_after_transition,
)
Confirm(
    "application.withdraw",
    withdraw_applications,
    undo=restore_positions,
    title="Record a withdrawal",
    example="Dana has pulled out",
    ask=lambda withdrawn: f"Mark {withdrawn.who} as withdrawn {withdrawn.on_what}?",
    done=lambda withdrawn: f"Marked {withdrawn.who} as withdrawn {withdrawn.on_what}.",
    show=transition_blocks,
    next_steps=_after_transition,
)
Write(
    "application.reinstate",
    reinstate_and_recall,
    undo=restore_positions,
    title="Reinstate",
    example="bring Dana back",
    ask=lambda back: f"Reinstate {back.who_on_what}?",
    done=lambda back: (
        f"Reinstated {back.who_on_what}"
        + (f", in {back.changes[0].application.stage}." if len(back.changes) == 1 else ".")
    ),
    show=_reinstatement,
    next_steps=_after_transition,
    preview_when=_is_several,
)
