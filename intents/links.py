"""The pages and downloads that replies point to."""

from uuid import UUID

from services.kernel.dto import CandidateName, JobName, Named

INBOX = "/inbox"


def candidate_page(candidate: CandidateName, job: JobName | None = None) -> str:
    return f"/candidates/{candidate.id}" + (f"?job={job.id}" if job else "")


def cv_file(candidate: CandidateName) -> str:
    return f"/candidates/{candidate.id}/cv"


def job_page(job: JobName) -> str:
    return f"/jobs/{job.id}"


def intake_file(item: Named) -> str:
    return f"{INBOX}/{item.id}/file"


def intake_mail(item: Named) -> str:
    return f"{INBOX}/{item.id}/mail"


def confirmation_page(confirmation: UUID) -> str:
    return f"/confirmations/{confirmation}"


def fairness_page(audit: UUID | None = None) -> str:
    return "/fairness" + (f"?audit={audit}" if audit else "")
