from services.application.dto import ApplicationView, Selection
from services.application.service import open_application, select_applications, view_applications
from services.config.dto import protected_trait_in
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.pipeline.service import plans_of
from services.requisition.service import find_job, open_jobs
from services.triage.dto import Transfer, TransferApplication
from services.triage.models import TransferLink

_MOST_OFFERED = 10


@command(Permission.DECIDE)
def transfer_application(ctx: Context, args: TransferApplication) -> Transfer:
    """Move an applicant to another job. It does not count as a rejection, and they get no rejection mail."""
    selected = select_applications(ctx, Selection(candidate=args.candidate, job=args.job), ["active"])
    [old] = selected.rows
    if not args.to_job:
        others = [job for job in open_jobs(ctx) if job.pk != old.job_id]
        options = {job.code: str(job) for job in others} if len(others) <= _MOST_OFFERED else {}
        raise Invalid("to_job", "To which job?", options)
    if trait := protected_trait_in(args.reason or ""):
        raise Invalid(
            "reason", f"“{trait}” is about a protected trait, so it cannot be a reason. What is it about the job?"
        )
    job = find_job(ctx, args.to_job)
    # Histories name the other application and not its job, which their reader may not be allowed to see.
    ctx.because(f"Transferred from another job, where the application was {old.reference_code}")
    id, is_new = open_application(ctx, old.candidate_id, job.pk, old.raw_intake_id, args.override_reason)
    [new] = view_applications(ctx, [id])
    if not is_new:
        raise Conflict(f"{new.candidate} is already in {new.stage} for {job}.")
    ctx.add(TransferLink(from_application_id=old.id, to_application_id=id))
    if args.stage:
        _start_at(ctx, new, args.stage)
    ctx.because(args.reason)
    old.status_key = "transferred"
    ended = selected.report(ctx, args.reason)
    return Transfer(**dict(ended), application=view_applications(ctx, [id])[0], override_reason=args.override_reason)


def _start_at(ctx: Context, new: ApplicationView, name: str) -> None:
    """By the rules of the new job's pipeline."""
    plan = plans_of(ctx, [new.job.pk])[new.job.pk]
    stage = plan.named(name, "stage", new.job)
    if stage.is_terminal:
        raise Invalid("stage", "A transfer hires nobody. Where do they start?", {s: s for s in plan.labels[:-1]})
    [row] = select_applications(ctx, Selection(candidate=new.candidate.code, job=new.job.code), ["active"]).rows
    if rule := plan.objection(plan.stages[0], stage, passed=[]):
        raise Conflict(f"{new.candidate} cannot start in {stage.label}: on {new.job}, {rule}.")
    row.stage_id = stage.pk
    ctx.session.flush()
