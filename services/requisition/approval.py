"""From a draft to a version: submitting it, and each approver's decision."""

from sqlalchemy import select

from services.kernel.access import Subject
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS, JobName, Nothing
from services.kernel.errors import Conflict, Forbidden
from services.kernel.permissions import Permission
from services.requisition.chain import chains, follows_chain, submit_to_chain
from services.requisition.drafting import load_to_edit, load_with_draft, snapshot
from services.requisition.dto import (
    Approval,
    Approvals,
    JobApproved,
    JobStatusChanged,
    JobView,
    Pending,
    PutForward,
    SendBack,
    Verdict,
)
from services.requisition.models import JobDraft, JobRow, JobVersion, StepRow
from services.requisition.reading import find_job, job_names, view_job
from services.requisition.telling import hand_to, tell, tell_with_owner
from services.requisition.terms import add_version, changed_parts, read_terms, view_terms
from services.requisition.turns import (
    Turn,
    approver_label,
    record_decision,
    submissions,
    turn_of,
    turns,
    view_submission,
    was_sent_back,
)


@command(Permission.EDIT_JOBS)
def submit_job(ctx: Context, args: PutForward) -> JobView:
    """Send a job's draft for approval."""
    job, draft = load_to_edit(ctx, args.job)
    name = find_job(ctx, args.job)
    current = ctx.get(JobVersion, job.current_version_id) if job.current_version_id else None
    if draft is None or (current and current.content_hash == draft.content_hash):
        raise Conflict(f"{name} has no changes since it was approved, so there is nothing to submit.")
    if not read_terms(ctx, draft).requirements:
        raise Conflict(f"{name} needs at least one requirement, because applicants are scored against them.")
    if (turn := turn_of(ctx, job.id)) and follows_chain(ctx, turn):
        _require_takers(name, turn)
        raise Conflict(f"{name} is already waiting for approval by {' or '.join(turn.takers().values())}.")
    ctx.undo_with(snapshot(ctx, job, draft))
    hand_to(ctx, draft, submit_to_chain(ctx, job.id, args.reason, draft.content_hash))
    _require_takers(name, turns(ctx, [job.id])[job.id])
    return view_job(ctx, job.id)


@command(Permission.APPROVE_JOBS)
def approve_job(ctx: Context, args: PutForward) -> Approval:
    """Approve a job that is waiting for you. The last approval fixes it as a version, and rescores applicants."""
    job, draft = load_with_draft(ctx, args.job)
    draft, turn = _decide(ctx, find_job(ctx, args.job), draft, "approved", args.reason)
    current = ctx.get(JobVersion, job.current_version_id) if job.current_version_id else None
    submitter = turn.step.submitted_by_user_id
    hand_to(ctx, draft, turn.next_step.id if turn.next_step else None)
    if turn.next_step:
        news = f"has {ctx.actor.name}'s approval. Next: {approver_label(turn.next_step)}."
        tell(ctx, job.id, "approval_settled", news, submitter)
    else:
        version = _mint(ctx, draft, current, turn.step.submission_id, turn.step.reason or args.reason)
        news = f"is approved by {ctx.actor.name} as version {version.version_no}."
        tell_with_owner(ctx, job.id, "approval_settled", news, submitter)
    return Approval(
        **dict(view_job(ctx, job.id)),
        replaced=view_terms(ctx, current) if current else None,
        is_own=submitter == ctx.actor.user_id,
    )


@command(Permission.APPROVE_JOBS)
def send_back_job(ctx: Context, args: SendBack) -> JobView:
    """Return a job that is waiting for you to whoever submitted it, saying what should change."""
    job, draft = load_with_draft(ctx, args.job)
    draft, turn = _decide(ctx, find_job(ctx, args.job), draft, "sent_back", args.reason)
    hand_to(ctx, draft, None)
    others = (turn.step.submitted_by_user_id, *(step.decided_by_user_id for step in turn.steps))
    tell_with_owner(ctx, job.id, "approval_settled", f"was sent back by {ctx.actor.name}.", *others)
    return view_job(ctx, job.id)


@query(Permission.EDIT_JOBS)
def list_approvals(ctx: Context, args: Nothing) -> Approvals:
    """The jobs that wait for the actor's approval, and where those that the actor submitted stand."""
    me, visible = ctx.actor.user_id, ctx.visible(Subject.JOB, JobRow.id)
    drafts = ctx.all(select(JobRow).where(visible, JobRow.has_draft, JobRow.status_key != "closed"))
    names = job_names(ctx, [row.id for row in drafts])
    waiting = sorted(turns(ctx, names).values(), key=lambda turn: turn.step.submission_id)
    unsubmitted = StepRow.job_id.in_(row.id for row in drafts if not row.awaits_approval)
    last = {steps[0].job_id: steps for steps in submissions(ctx, unsubmitted).values()}

    def pending(steps: list[StepRow], turn: Turn | None = None) -> Pending:
        return Pending(job=names[steps[0].job_id], submission=view_submission(steps, turn))

    mine = [pending(steps) for steps in last.values() if was_sent_back(steps) and steps[0].submitted_by_user_id == me]
    mine += [pending(turn.steps, turn) for turn in waiting if turn.step.submitted_by_user_id == me]
    stuck = [turn for turn in waiting if not turn.takers()] if ctx.actor.can(Permission.MANAGE_SETTINGS) else []
    return Approvals(
        waiting_on_me=[pending(turn.steps, turn) for turn in waiting if me in turn.takers()][:MAX_ROWS],
        submitted_by_me=mine[:MAX_ROWS],
        stuck=[pending(turn.steps, turn) for turn in stuck[:MAX_ROWS]],
        waiting_in_all=len(waiting),
        chains=chains(ctx, "job"),
    )


def _require_takers(name: JobName, turn: Turn) -> None:
    for step in turn.steps:
        if not step.decision and not turn.takers(step):
            who = approver_label(step)
            cause = f"{who} has no approving role" if step.user_id else f"nobody has the {who} role"
            raise Conflict(
                f"{name} cannot be approved: at step {step.step_no} of its chain, {cause} for this job. "
                "An HR administrator can give someone the role, or change the chain."
            )


def _decide(
    ctx: Context, name: JobName, draft: JobDraft | None, decision: Verdict, note: str | None
) -> tuple[JobDraft, Turn]:
    if draft is None or not (turn := turn_of(ctx, name.pk)):
        raise Conflict(f"{name} is not waiting for approval.")
    if ctx.actor.user_id not in (takers := turn.takers()):
        own = "You submitted it yourself. " if turn.step.submitted_by_user_id == ctx.actor.user_id else ""
        who = " or ".join(takers.values()) or f"a step that nobody can take ({approver_label(turn.step)})"
        raise Forbidden(f"{own}{name} is waiting for {who}, not for you.")
    record_decision(ctx, turn, decision, note, draft.content_hash)
    return draft, turn


def _mint(
    ctx: Context, draft: JobDraft, current: JobVersion | None, submission_id: int, reason: str | None
) -> JobVersion:
    terms = read_terms(ctx, draft)
    changed = f"Changed {', '.join(changed_parts(read_terms(ctx, current), terms))}" if current else "First approval"
    version = JobVersion(
        job_id=draft.job_id,
        version_no=current.version_no + 1 if current else 1,
        submission_id=submission_id,
        change_reason=reason or changed,
    )
    add_version(ctx, version, terms)
    ctx.session.delete(draft)
    ctx.emit(JobApproved(version.job_id))
    if not current:
        ctx.emit(JobStatusChanged(version.job_id, "draft", "open"))
    return version
