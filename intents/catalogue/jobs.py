from collections.abc import Iterator

from intents.blocks import Action, Link, Row, Text, action
from intents.forms import JOB_FORM
from intents.job_history import after_history, history_blocks
from intents.job_terms import differences, status_label, steps_table, terms_blocks
from intents.links import job_page
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, table, warning
from services.document_parsing.service import suggest_requirements
from services.kernel.permissions import Permission
from services.requisition.dto import Jobs, JobSummary, JobView, SavedDraft, StatusChange, TermsView, UnderWay
from services.requisition.service import (
    close_job,
    current_terms,
    draft_job,
    edit_job,
    hold_job,
    job_history,
    list_jobs,
    reopen_job,
    restore_draft,
    restore_status,
    show_job,
)


def draft_blocks(job: JobView) -> Drawn:
    assert job.draft
    if job.approved:
        yield differences(job.approved, job.draft)
        yield note(f"Version {job.version_no} stays in force until these changes are approved.")
    else:
        yield from _terms(job, job.draft)


def next_steps(job: JobView) -> Iterator[Action]:
    code = job.job.code
    if job.is_my_turn:
        yield action("Approve", "job.approve", job=code)
        yield action("Send back", "job.send_back", job=code)
    elif job.draft and job.draft.requirements and not job.awaits_approval and not job.closed_as:
        yield action("Submit for approval", "job.submit", job=code)
    if job.approved:
        yield action("Top applicants", "application.list", job=code)
    if job.status == "open":
        yield action("Upload CVs", "intake.upload", job=code)
    elif job.approved:
        yield action("Reopen", "job.reopen", job=code)
    if job.approved:
        yield action("History", "job.history", job=code)


def _job_list(found: Jobs, viewer: Viewer) -> Drawn:
    yield lead(
        f"{counted(found.total, 'job')}.{shown_of(len(found.jobs), found.total, found.offset)}"
        if found.total
        else "No jobs match."
    )
    rows = (
        Row(
            cells=[str(job.job), job.location or "", status_label(job), job.owner or "", _active(job)],
            action=action("Show", "job.show", job=job.job.code),
        )
        for job in found.jobs
    )
    yield table(["Job", "Location", "Status", "Recruiter", "Active"], rows, found.offset + 1)


def _job(job: JobView, viewer: Viewer) -> Drawn:
    yield lead(f"{job.job}: {status_label(job).lower()}.")
    terms = job.approved or job.draft
    if terms:
        yield from _terms(job, terms)
        yield Text(text=terms.description) if terms.description else None
    if job.approved and job.draft:
        yield heading("Changes not yet approved")
        yield differences(job.approved, job.draft)
    if submission := job.submission:
        submitted = f"{submission.submitted_by}, {viewer.time(submission.submitted_at)}"
        yield facts({"Submitted by": submitted, "Reason": submission.reason})
        yield steps_table(submission, viewer)
    if job.approved and job.active_applications is not None:
        yield Link(label="Open the pipeline", path=job_page(job.job))
    yield _form_link(job, viewer)


def _draft(job: SavedDraft, viewer: Viewer) -> Drawn:
    assert job.draft
    yield from draft_blocks(job)
    if job.ended_approval:
        yield warning("Editing takes it back from its approvers. Once it is submitted again, they start afresh.")
    if unknown := ", ".join(f"“{name}”" for name in job.unknown_skills):
        yield note(f"Not in the skills vocabulary, so a CV must say it word for word: {unknown}.")
    if not job.draft.requirements:
        yield warning("It has no requirements yet. Add at least one, such as “must have SQL”, before submitting it.")
    yield _form_link(job, viewer)


def _terms(job: JobView, terms: TermsView) -> Drawn:
    about: dict[str, object] = {
        "Department": job.department,
        "Brand": job.brand,
        "Recruiter": job.owner,
        "Version": job.version_no,
        "Active applicants": job.active_applications if job.approved else None,
    }
    return terms_blocks(terms, about)


def _form_link(job: JobView, viewer: Viewer) -> Link | None:
    if viewer.is_preview or job.closed_as or not viewer.actor.can(Permission.EDIT_JOBS):
        return None
    return Link(label="Edit in the form", path=f"{JOB_FORM}?job={job.job.code}")


def _active(job: JobSummary) -> str:
    return "" if job.active_applications is None or job.status == "draft" else str(job.active_applications)


def _status_change(change: StatusChange, viewer: Viewer) -> Drawn:
    yield facts({"Reason": change.reason})
    active = counted(change.active_applications, "active applicant") if change.active_applications else ""
    if change.status == "on_hold":
        kept = f" It keeps its {active}." if active else ""
        yield note(f"Nobody can join it or be hired for it until it is reopened, and new CVs wait in the inbox.{kept}")
    elif change.status == "closed" and active:
        hire_first = " If one of them has the job, record the hire first." if viewer.is_preview else ""
        yield warning(
            f"It still has {active}. Closing rejects nobody.{hire_first if change.closed_as == 'filled' else ''}"
        )
    elif change.status == "open":
        yield note("Any CVs that came in the meantime are waiting in the inbox.")
    yield _still_under_way(change.under_way)
    if change.adverts:
        fate = {"open": "is up again", "on_hold": "is down until then"}.get(change.status, "comes down")
        yield note(f"Its advert on {' and '.join(change.adverts)} {fate}.")
    if change.ended_approval:
        yield note("It is taken back from its approvers.")


def _still_under_way(left: UnderWay) -> Text | None:
    counts = {"booked interview": left.interviews, "open assessment": left.assessments, "issued offer": left.offers}
    if not (things := [counted(number, noun) for noun, number in counts.items() if number]):
        return None
    binding = " An offer can be accepted until you rescind it." * bool(left.offers)
    return warning(f"This does not stop: {', '.join(things)}. Their candidates are told nothing.{binding}")


def _stopping(change: StatusChange) -> Iterator[Action]:
    if change.under_way.offers:
        yield action("Offers", "offer.list", job=change.job.code)
    if change.under_way.interviews:
        yield action("Cancel interviews", "interview.cancel", job=change.job.code)


def _after_closing(change: StatusChange) -> Iterator[Action]:
    code, reason = change.job.code, "Role filled" if change.closed_as == "filled" else "The job was cancelled"
    yield from _stopping(change)
    if change.active_applications:
        label = f"Reject the remaining {change.active_applications:,}"
        yield action(label, "application.reject", job=code, matching={}, reason=reason)
        yield action("Who is left?", "application.list", job=code)


Read("job.list", list_jobs, title="List jobs", example="which jobs are open?", show=_job_list)
Read(
    "job.show",
    show_job,
    title="Show a job",
    example="what does the nurse job ask for?",
    show=_job,
    next_steps=next_steps,
)
Write(
    "job.draft",
    draft_job,
    prepare=suggest_requirements,
    undo=restore_draft,
    title="Draft a job",
    example="draft a Data Engineer job in Leeds, must have Python and SQL, nice to have Airflow",
    ask=lambda job: f"Draft a new job, {job.job.title}?",
    done=lambda job: f"Drafted {job.job}.",
    show=_draft,
    next_steps=next_steps,
)
Write(
    "job.edit",
    edit_job,
    current=current_terms,
    undo=restore_draft,
    title="Edit a job",
    example="add Terraform as a must have to JOB-1001",
    ask=lambda job: f"Change the draft of {job.job}?",
    done=lambda job: f"Changed the draft of {job.job}.",
    show=_draft,
    next_steps=next_steps,
)
Read(
    "job.history",
    job_history,
    title="Show a job's versions",
    example="what changed in JOB-1001 between versions 1 and 2?",
    show=history_blocks,
    next_steps=after_history,
)
Write(
    "job.hold",
    hold_job,
    undo=restore_status,
    title="Put a job on hold",
    example="put JOB-1001 on hold",
    ask=lambda change: f"Put {change.job} on hold?",
    done=lambda change: f"{change.job} is on hold.",
    show=_status_change,
    next_steps=_stopping,
)
Write(
    "job.reopen",
    reopen_job,
    undo=restore_status,
    title="Reopen a job",
    example="reopen JOB-1001",
    ask=lambda change: f"Reopen {change.job}?",
    done=lambda change: f"{change.job} is open again.",
    show=_status_change,
    next_steps=lambda change: [
        action("Top applicants", "application.list", job=change.job.code),
        action("Inbox", "intake.list"),
    ],
)
Confirm(
    "job.close",
    close_job,
    undo=restore_status,
    title="Close a job",
    example="close JOB-1001, it is filled",
    ask=lambda it: f"Close {it.job} as {it.closed_as}?" if it.closed_as else f"Discard the draft {it.job}?",
    done=lambda it: f"{it.job} is closed as {it.closed_as}." if it.closed_as else f"Discarded the draft {it.job}.",
    show=_status_change,
    next_steps=_after_closing,
)
