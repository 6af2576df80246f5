from collections.abc import Iterator

from intents.blocks import Action, File, Link, Row, Text, action
from intents.catalogue.applications import entry_details, steps_for
from intents.links import candidate_page, cv_file
from intents.privacy_lines import flagged
from intents.registry import Drawn, Read, Write
from intents.scored import Provenance
from intents.wording import (
    Viewer,
    counted,
    duration,
    facts,
    heading,
    lead,
    note,
    points,
    same_person_as,
    shown_of,
    some_of,
    table,
    warning,
)
from services.application.dto import Dossier, Timeline, TimelineEntry
from services.application.service import show_candidate, show_timeline, write_note
from services.candidate.dto import CandidateSummary, CandidateUpdate, CandidateView, Cv, Note
from services.candidate.service import (
    current_details,
    remove_note,
    restore_details,
    show_cv,
    update_candidate,
)
from services.intake.dto import Entry
from services.intake.service import add_candidate
from services.kernel.dto import naming

_CV_EXCERPT = 1200
_SKILLS_SHOWN = 15
_DETAIL_NAMES = {"email": "e-mail address", "phone": "phone number", "employment": "work history"}


def role_of(person: CandidateSummary) -> str:
    return " at ".join(filter(None, (person.title, person.employer)))


def languages_of(person: CandidateView) -> str:
    return ", ".join(f"{each.name} ({each.level})" if each.level else each.name for each in person.languages)


def provenance_of_details(person: CandidateView) -> list[str]:
    """Which details to check against the CV, and which no CV will change."""
    kinds = {"Uncertain, so check the CV": person.uncertain, "Typed in, so no CV changes it": person.corrected}
    named = ((kind, [_DETAIL_NAMES.get(name, name) for name in names]) for kind, names in kinds.items() if names)
    return [f"{kind}: {', '.join(names)}." for kind, names in named]


def event_of(entry: TimelineEntry) -> str:
    wordings = {"cv": f"CV {entry.what}", "stage": f"Moved to {entry.what}", "score": f"Scored {entry.what}"}
    return wordings.get(entry.kind, entry.what.capitalize())


def _dossier(person: Dossier, viewer: Viewer) -> Drawn:
    yield lead(", ".join(filter(None, (str(person.candidate), role_of(person)))))
    yield same_person_as(person.likely_duplicates)
    for job in person.asks_to_withdraw_from:
        yield warning(f"Has asked to withdraw from {job}. A recruiter must confirm it.")
    yield warning(flagged(person.privacy_flags)) if person.privacy_flags else None
    scored = Provenance(person.applications, viewer)
    rows = (
        Row(
            cells=[
                str(each.job),
                each.stage if each.status == "active" else each.status.capitalize(),
                points(each.score),
                viewer.day(each.applied_at),
                each.source or "",
            ],
            detail=scored.detail(each) or None,
            action=action("Explain", "score.explain", **naming(each)),
        )
        for each in person.applications
    )
    yield table(["Job", "Stage", "Score", "Applied", "Source"], rows)
    yield note(scored.note) if scored.note else None
    yield facts(
        {
            "E-mail": ", ".join(person.emails),
            "Phone": ", ".join(person.phones),
            "Location": person.location,
            "Experience": duration(person.experience_months),
            "Education": "; ".join(", ".join(filter(None, (each.degree, each.school))) for each in person.education),
            "Skills": some_of(person.skills, _SKILLS_SHOWN),
            "Languages": languages_of(person),
            "Tags": ", ".join(person.tags),
            "Pools": ", ".join(person.pools),
        }
    )
    yield from map(note, provenance_of_details(person))
    yield heading("Latest notes") if person.notes else None
    for each in person.notes:
        yield Text(text=each.detail or "", tone="quote")
        yield note(f"{each.by}, {viewer.time(each.occurred_at)}")
    yield Link(label="Open their page", path=candidate_page(person.candidate))


def _after_dossier(person: Dossier) -> Iterator[Action]:
    active = [each for each in person.applications if each.status == "active"] or person.applications
    if len(active) == 1:
        if active[0].score is not None:
            yield action("Why this score?", "score.explain", **naming(active[0]))
        yield from steps_for(active[0])
    if person.likely_duplicates:
        yield action("Review the duplicate", "duplicate.list", candidate=person.candidate.code)
    if person.has_cv:
        yield action("CV", "candidate.cv", candidate=person.candidate.code)
    yield action("Timeline", "candidate.timeline", candidate=person.candidate.code)


def _cv(cv: Cv, viewer: Viewer) -> Drawn:
    yield lead(f"The CV of {cv.candidate}, received {cv.received_on:%-d %b %Y}.")
    yield File(**cv.file.model_dump(), path=cv_file(cv.candidate))
    if cv.text:
        yield Text(text=cv.text[:_CV_EXCERPT] + ("…" if len(cv.text) > _CV_EXCERPT else ""), tone="quote")
    else:
        yield warning("Its text could not be read.")
    yield Link(label="Open their page", path=candidate_page(cv.candidate))


def _timeline(timeline: Timeline, viewer: Viewer) -> Drawn:
    shown = shown_of(len(timeline.entries), timeline.total, timeline.offset)
    yield lead(f"{counted(timeline.total, 'event')} for {timeline.candidate}, newest first.{shown}")
    rows = (
        Row(
            cells=[event_of(each), str(each.job or ""), each.by or "", viewer.time(each.occurred_at)],
            detail=each.detail,
        )
        for each in timeline.entries
    )
    yield table(["What", "Job", "By", "When"], rows)


def _update(update: CandidateUpdate, viewer: Viewer) -> Drawn:
    rows = (
        Row(cells=[each.field.capitalize(), f"{each.before or 'none'} → {each.after or 'none'}"])
        for each in update.changes
    )
    yield table(["What", "Change"], rows)


def _noted_on(written: Note) -> str:
    return str(written.candidate) + (f" for {written.job}" if written.job else "")


def _applying(entry: Entry) -> str:
    return f" for {entry.application.job}" if entry.application else ""


Read(
    "candidate.show",
    show_candidate,
    title="Show a candidate",
    example="show me Dana",
    show=_dossier,
    next_steps=_after_dossier,
)
Read("candidate.cv", show_cv, title="Open a CV", example="open Dana's CV", show=_cv)
Read(
    "candidate.timeline",
    show_timeline,
    title="Show a candidate's history",
    example="what has happened with Dana?",
    show=_timeline,
)
Write(
    "candidate.add",
    add_candidate,
    title="Add a candidate",
    example="add Dana Reyes, dana@example.org, to JOB-1001",
    ask=lambda entry: f"Add {entry.candidate.name} as a candidate{_applying(entry)}?",
    done=lambda entry: f"Added {entry.candidate}{_applying(entry)}.",
    show=entry_details,
    next_steps=lambda entry: [action("Show", "candidate.show", candidate=entry.candidate.code)],
)
Write(
    "candidate.update",
    update_candidate,
    current=current_details,
    undo=restore_details,
    title="Correct a candidate's details",
    example="Dana's new phone number is +44 7700 900123",
    ask=lambda update: f"Change the details of {update.candidate}?",
    done=lambda update: f"Updated {update.candidate}.",
    show=_update,
)
Write(
    "candidate.note",
    write_note,
    undo=remove_note,
    title="Write a note",
    example="note on Dana: can start in March",
    ask=lambda written: f"Save this note on {_noted_on(written)}?",
    done=lambda written: f"Noted on {_noted_on(written)}.",
    show=lambda written, viewer: [Text(text=written.text, tone="quote")],
)
