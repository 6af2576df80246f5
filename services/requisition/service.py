from services.requisition.amending import amended, among, with_answers_asked, with_questions_changed
from services.requisition.approval import approve_job, list_approvals, send_back_job, submit_job
from services.requisition.chain import chains, configure_chain, follows_chain, submit_to_chain
from services.requisition.degrees import read_degree
from services.requisition.drafting import current_terms, draft_job, edit_job, proposed_requirements, restore_draft
from services.requisition.history import job_history
from services.requisition.languages import languages_in, read_language, read_level
from services.requisition.question import speaks_of_pay
from services.requisition.reading import (
    current_version_id,
    draft_requirements,
    find_job,
    job_names,
    list_jobs,
    load_job,
    open_jobs,
    question_meant,
    questions_of,
    require_approved,
    require_open,
    requirements_of,
    salary_of,
    show_job,
    terms_of,
    vacancies_of,
)
from services.requisition.reminders import remind_of_waiting_drafts
from services.requisition.status import close_job, hold_job, reopen_job, restore_status
from services.requisition.telling import tell_with_owner, waiting_jobs
from services.requisition.turns import Turn, offer_submissions, record_decision, turns_at, view_submission

__all__ = [
    "Turn",
    "amended",
    "among",
    "approve_job",
    "chains",
    "close_job",
    "configure_chain",
    "current_terms",
    "current_version_id",
    "draft_job",
    "draft_requirements",
    "edit_job",
    "find_job",
    "follows_chain",
    "hold_job",
    "job_history",
    "job_names",
    "languages_in",
    "list_approvals",
    "list_jobs",
    "load_job",
    "offer_submissions",
    "open_jobs",
    "proposed_requirements",
    "question_meant",
    "questions_of",
    "read_degree",
    "read_language",
    "read_level",
    "record_decision",
    "remind_of_waiting_drafts",
    "reopen_job",
    "require_approved",
    "require_open",
    "requirements_of",
    "restore_draft",
    "restore_status",
    "salary_of",
    "send_back_job",
    "show_job",
    "speaks_of_pay",
    "submit_job",
    "submit_to_chain",
    "tell_with_owner",
    "terms_of",
    "turns_at",
    "vacancies_of",
    "view_submission",
    "waiting_jobs",
    "with_answers_asked",
    "with_questions_changed",
]
