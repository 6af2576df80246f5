"""How a reply tells a job's past."""

from collections.abc import Iterator
from datetime import datetime

from intents.blocks import Action, Row, Text, action
from intents.forms import label_of
from intents.job_terms import differences, steps_table, terms_blocks
from intents.registry import Drawn
from intents.wording import Viewer, counted, facts, heading, lead, note, table
from services.requisition.dto import JobHistory, TermsAt, VersionView

_STATUS_EVENTS = {"draft": "Drafted", "open": "Reopened", "on_hold": "Put on hold"}


def history_blocks(history: JobHistory, viewer: Viewer) -> Drawn:
    match history.asked:
        case "day":
            yield from _on_a_day(history, viewer)
        case "version" if history.later:
            yield lead(f"Version {history.later.version_no} of {history.job}.")
            yield from _version(history, history.later, viewer)
            yield from _changes(history)
        case "differences" if history.earlier and history.later:
            yield lead(f"{history.job}, from {_name(history.earlier)} to {_name(history.later)}.")
            yield differences(history.earlier.terms, history.later.terms)
        case _:
            versions = counted(len(history.versions), "version") if history.versions else "no approved version yet"
            yield lead(f"{history.job} has {versions}.")
            events = sorted(_events(history, viewer), key=lambda event: event[0], reverse=True)
            yield table(["What", "Who", "When"], (row for _, row in events))
            yield from _changes(history)


def after_history(history: JobHistory) -> Iterator[Action]:
    if history.asked != "everything":
        yield action("All versions", "job.history", job=history.job.code)
    elif len(history.versions) > 2:
        last = len(history.versions)
        yield action("Compare with version 1", "job.history", job=history.job.code, version=1, other_version=last)
    yield action("Show the job", "job.show", job=history.job.code)


def _on_a_day(history: JobHistory, viewer: Viewer) -> Drawn:
    assert history.on
    day = viewer.day(viewer.actor.start_of(history.on))
    if not history.later:
        yield lead(f"No version of {history.job} was in force on {day}: it had not been approved yet.")
        return
    *replaced, last = history.versions
    since = f", from {viewer.time(last.in_force_from)}" if replaced else ""
    yield lead(f"On {day}, version {last.version_no} of {history.job} was in force{since}.")
    for each in replaced:
        assert each.in_force_until
        yield note(f"Version {each.version_no} was in force until {viewer.time(each.in_force_until)}.")
    if history.statuses and (status := history.statuses[-1].status) != "open":
        yield note(f"The job was {label_of(status).lower()} at the end of that day.")
    yield from _version(history, history.later, viewer)


def _version(history: JobHistory, shown: TermsAt, viewer: Viewer) -> Drawn:
    version = next(each for each in history.versions if each.version_no == shown.version_no)
    until = f" until {viewer.time(version.in_force_until)}" if version.in_force_until else ""
    yield facts(
        {
            "In force": f"From {viewer.time(version.in_force_from)}{until}",
            "Reason": version.reason,
            "Submitted by": version.submission.submitted_by,
        }
    )
    yield steps_table(version.submission, viewer)
    yield from terms_blocks(shown.terms, {"Title": shown.terms.title})
    yield Text(text=shown.terms.description) if shown.terms.description else None


def _changes(history: JobHistory) -> Drawn:
    if history.earlier and history.later:
        yield heading(f"From {_name(history.earlier)} to {_name(history.later)}")
        yield differences(history.earlier.terms, history.later.terms)


def _events(history: JobHistory, viewer: Viewer) -> Iterator[tuple[datetime, Row]]:
    def event(
        at: datetime, what: str, who: str | None, why: str | None, button: Action | None = None
    ) -> tuple[datetime, Row]:
        return at, Row(cells=[what, who or "", viewer.time(at)], detail=why, action=button)

    for version in history.versions:
        show = action("Show", "job.history", job=history.job.code, version=version.version_no)
        yield event(version.in_force_from, f"Version {version.version_no}", _people(version), version.reason, show)
    for step in (submission.last_reached for submission in history.sent_back):
        assert step.decided_at
        yield event(step.decided_at, "Sent back", step.decided_by, step.note)
    for before, each in zip([None, *history.statuses], history.statuses, strict=False):
        # Version 1 already says that it opened.
        if not (before and before.status == "draft" and each.status == "open"):
            what = _STATUS_EVENTS.get(each.status) or label_of(each.status)
            yield event(each.since, what, each.changed_by, each.reason)


def _people(version: VersionView) -> str:
    approvers = ", then ".join(str(step.decided_by) for step in version.submission.steps)
    return f"Submitted by {version.submission.submitted_by}, approved by {approvers}"


def _name(terms: TermsAt) -> str:
    return f"version {terms.version_no}" if terms.version_no else "the draft"
