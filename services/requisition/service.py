from services.requisition.amending import amended, among
from services.requisition.approval import approve_job, submit_job
from services.requisition.drafting import current_terms, draft_job, edit_job, proposed_requirements, restore_draft
from services.requisition.lookup import JobLabel, job_labels
from services.requisition.reading import (
    current_version_id,
    draft_requirements,
    find_job,
    job_names,
    list_jobs,
    open_jobs,
    questions_of,
    require_open,
    requirements_of,
    show_job,
)

__all__ = [
    "JobLabel",
    "amended",
    "among",
    "approve_job",
    "current_terms",
    "current_version_id",
    "draft_job",
    "draft_requirements",
    "edit_job",
    "find_job",
    "job_labels",
    "job_names",
    "list_jobs",
    "open_jobs",
    "proposed_requirements",
    "questions_of",
    "require_open",
    "requirements_of",
    "restore_draft",
    "show_job",
    "submit_job",
]
