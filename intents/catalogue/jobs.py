from collections.abc import Iterator
from decimal import Decimal

from intents.blocks import Action, Block, Link, Row, Text, action
from intents.forms import label_of
from intents.links import job_page
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, table, warning
from services.config.dto import alternatives, bundled_vocabulary
from services.document_parsing.service import suggest_requirements
from services.requisition.dto import (
    Approval,
    Jobs,
    JobSummary,
    JobView,
    Salary,
    TermsView,
    WeightedRequirement,
)
from services.requisition.service import (
    approve_job,
    current_terms,
    draft_job,
    edit_job,
    list_jobs,
    restore_draft,
    show_job,
    submit_job,
)


def _job_list(found: Jobs, viewer: Viewer) -> Drawn:
    yield lead(
        f"{counted(found.total, 'job')}.{shown_of(len(found.jobs), found.total, found.offset)}"
        if found.total
        else "No jobs match."
    )
    rows = (
        Row(
            cells=[str(job.job), job.location or "", _status(job), job.owner or "", _active(job)],
            action=action("Show", "job.show", job=job.job.code),
        )
        for job in found.jobs
    )
    yield table(["Job", "Location", "Status", "Recruiter", "Active"], rows, found.offset + 1)


def _job(job: JobView, viewer: Viewer) -> Drawn:
    yield lead(f"{job.job}: {_status(job).lower()}.")
    terms = job.approved or job.draft
    if terms:
        yield from _terms(job, terms)
        yield Text(text=terms.description) if terms.description else None
    if job.approved and job.draft:
        yield heading("Changes not yet approved")
        yield _differences(job.approved, job.draft)
    if job.approved and job.active_applications is not None:
        yield Link(label="Open the pipeline", path=job_page(job.job))


def _draft(job: JobView, viewer: Viewer) -> Drawn:
    assert job.draft
    if job.approved:
        yield _differences(job.approved, job.draft)
        yield note(f"Version {job.version_no} stays in force until these changes are approved.")
    else:
        yield from _terms(job, job.draft)
    skills = (name for each in job.draft.requirements if each.kind == "skill" for name in alternatives(each.term or ""))
    if unknown := [f"“{name}”" for name in skills if not bundled_vocabulary().get(name)]:
        yield note(f"Not in the skills vocabulary, so a CV must say it word for word: {', '.join(unknown)}.")
    if not job.draft.requirements:
        yield warning("It has no requirements yet. Add at least one, such as “must have SQL”, before submitting it.")


def _approval(job: Approval, viewer: Viewer) -> Drawn:
    assert job.approved
    if job.replaced:
        yield _differences(job.replaced, job.approved)
    else:
        yield from _terms(job, job.approved)
    yield facts({"Reason": job.change_reason})
    if job.active_applications:
        yield note(
            f"Approval rescores its {counted(job.active_applications, 'active application')}. Earlier scores are kept."
        )


def _terms(job: JobView, terms: TermsView) -> Drawn:
    about = {
        "Department": job.department,
        "Brand": job.brand,
        "Recruiter": job.owner,
        "Version": job.version_no,
    }
    yield facts({**_details(terms), **about, "Active applicants": job.active_applications if job.approved else None})
    rows = (Row(cells=[each.label, _priority(each), _share(each)]) for each in terms.requirements)
    yield table(["Requirement", "Priority", "Weight"], rows)


def _differences(old: TermsView, new: TermsView) -> Block | None:
    before, after = (
        {"Title": terms.title, **_details(terms), "Description": terms.description or ""}
        | {each.label: f"{_priority(each)}, {_share(each)}" for each in terms.requirements}
        for terms in (old, new)
    )
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    rows = (Row(cells=[name, f"{before.get(name) or 'none'} → {after.get(name) or 'none'}"]) for name in changed)
    return table(["What", "Change"], rows) or note("The draft is the same as the approved version.")


def _details(terms: TermsView) -> dict[str, str]:
    return {
        "Location": terms.location or "",
        "Type": label_of(terms.employment_type or ""),
        "Openings": str(terms.vacancies),
        "Salary": _salary(terms.salary) if terms.salary else "",
    }


def _salary(salary: Salary) -> str:
    def amount(value: Decimal) -> str:
        return f"{value:,.2f}".removesuffix(".00")

    if salary.min is None or salary.max is None:
        bound = "up to" if salary.min is None else "from"
        return f"{bound} {salary.currency} {amount(salary.min or salary.max or Decimal(0))}"
    return f"{salary.currency} {' to '.join(map(amount, sorted({salary.min, salary.max})))}"


def _priority(requirement: WeightedRequirement) -> str:
    return "Must have" if requirement.must_have else "Nice to have"


def _share(requirement: WeightedRequirement) -> str:
    return f"{requirement.weight:.1%}".replace(".0%", "%")


def _status(job: JobSummary) -> str:
    if job.status == "open":
        return "Open, with changes waiting for approval" if job.awaits_approval else "Open"
    return "Waiting for approval" if job.awaits_approval else "Draft"


def _active(job: JobSummary) -> str:
    return "" if job.active_applications is None or job.status == "draft" else str(job.active_applications)


def _next_steps(job: JobView) -> Iterator[Action]:
    code = job.job.code
    if job.awaits_approval:
        yield action("Approve", "job.approve", job=code)
    elif job.draft and job.draft.requirements:
        yield action("Submit for approval", "job.submit", job=code)
    if job.approved:
        yield action("Top applicants", "application.list", job=code)
        yield action("Upload CVs", "intake.upload", job=code)
    yield action("Edit", "job.edit", job=code)


Read("job.list", list_jobs, title="List jobs", example="which jobs are open?", show=_job_list)
Read(
    "job.show",
    show_job,
    title="Show a job",
    example="what does the nurse job ask for?",
    show=_job,
    next_steps=_next_steps,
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
    next_steps=_next_steps,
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
    next_steps=_next_steps,
)
Write(
    "job.submit",
    submit_job,
    undo=restore_draft,
    title="Submit a job for approval",
    example="submit JOB-1001 for approval",
    ask=lambda job: f"Submit {job.job} for approval?",
    done=lambda job: f"{job.job} is waiting for a department head to approve it.",
    next_steps=lambda job: [action("Approve", "job.approve", job=job.job.code)],
)
Confirm(
    "job.approve",
    approve_job,
    title="Approve a job",
    example="approve JOB-1001",
    ask=lambda job: f"Approve {job.job} as version {job.version_no}? A version can never be changed.",
    done=lambda job: f"{job.job} is approved as version {job.version_no}, and open.",
    show=_approval,
    next_steps=_next_steps,
)
