"""The approval chains of jobs and of offers: the company's, and those of departments that have their own."""

from itertools import groupby

from sqlalchemy import delete, select

from services.config.dto import key_of
from services.config.service import unit_id
from services.identity.service import staff, user_id_of
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission, Role
from services.requisition.dto import Chain, ChainChange, ChainSubject, ConfigureChain
from services.requisition.models import ChainStep, ChainStepRow, Job, Step, Submission
from services.requisition.turns import APPROVER_ROLES, Turn, approver_label

_ROLES = ", ".join(role.label for role in APPROVER_ROLES)


@command(Permission.MANAGE_SETTINGS)
def configure_chain(ctx: Context, args: ConfigureChain) -> ChainChange:
    """Set who approves jobs or offers, and in what order, for the company or for one department."""
    ctx.serialise("approval chain")
    department_id = unit_id(ctx, "department", args.department, may_create=False) if args.department else None
    before = _chain(steps_for(ctx, args.subject, department_id))
    if bool(args.steps) == args.use_default:
        question = f"Who should approve {args.subject}s, in order? Give roles or colleagues. It is now: {before}."
        raise Invalid("steps", question)
    wanted = args.steps or ([] if department_id else [Role.DEPARTMENT_HEAD.value])
    steps = [_step(ctx, words) for words in wanted]
    if len(named := [step.user_id for step in steps if step.user_id]) > len(set(named)):
        raise Invalid("steps", "A colleague can be in the chain only once.")
    ctx.session.execute(delete(ChainStep).filter_by(subject=args.subject, department_id=department_id))
    for number, step in enumerate(steps, 1):
        step.subject, step.department_id, step.step_no = args.subject, department_id, number
        ctx.add(step)
    after = _chain(steps_for(ctx, args.subject, department_id))
    if after == before:
        raise Conflict(f"That is already the chain: {before}.")
    held = {each.role for member in staff(ctx) for each in member.roles}
    return ChainChange(
        subject=args.subject,
        department=after.department or before.department,
        before=before.steps,
        after=after.steps,
        roles_nobody_holds=[Role(step.role_key).label for step in steps if step.role_key and step.role_key not in held],
    )


def submit_to_chain(
    ctx: Context,
    job_id: int,
    reason: str | None,
    content_hash: bytes | None = None,
    offer_version_id: int | None = None,
) -> int:
    """Pins the chain's steps for a job's draft or a version of an offer, and returns the first."""
    chain = steps_for(ctx, "offer" if offer_version_id else "job", ctx.get(Job, job_id).department_id)
    submission = ctx.add(
        Submission(job_id=job_id, reason=reason, content_hash=content_hash, offer_version_id=offer_version_id)
    )
    steps = [
        ctx.add(Step(submission_id=submission.id, step_no=step.step_no, role_key=step.role_key, user_id=step.user_id))
        for step in chain
    ]
    return steps[0].id


def follows_chain(ctx: Context, turn: Turn) -> bool:
    """Submitting again is how something that waits moves to a chain that has changed since."""
    subject: ChainSubject = "offer" if turn.step.offer_version_id else "job"
    chain = steps_for(ctx, subject, ctx.get(Job, turn.step.job_id).department_id)
    return [(step.role_key, step.user_id) for step in chain] == [(step.role_key, step.user_id) for step in turn.steps]


def steps_for(ctx: Context, subject: ChainSubject, department_id: int | None) -> list[ChainStepRow]:
    steps = _all_steps(ctx, subject)
    own = [step for step in steps if step.department_id == department_id]
    return own or [step for step in steps if step.department_id is None]


def chains(ctx: Context, subject: ChainSubject) -> list[Chain]:
    return [_chain(list(steps)) for _, steps in groupby(_all_steps(ctx, subject), lambda step: step.department_id)]


def _all_steps(ctx: Context, subject: ChainSubject) -> list[ChainStepRow]:
    steps = select(ChainStepRow).filter_by(subject=subject)
    return ctx.all(steps.order_by(ChainStepRow.department.nulls_first(), ChainStepRow.step_no))


def _chain(steps: list[ChainStepRow]) -> Chain:
    return Chain(department=steps[0].department, steps=list(map(approver_label, steps)))


def _step(ctx: Context, words: str) -> ChainStep:
    if key_of(words) in APPROVER_ROLES:
        return ChainStep(role_key=key_of(words))
    named = [member for member in staff(ctx) if words.casefold() in (member.email, member.name.casefold())]
    if len(named) != 1:
        cause = "is the name of several colleagues" if named else "is neither a colleague nor a role that approves"
        raise Invalid("steps", f"“{words}” {cause}. Give a colleague's e-mail address, or one of: {_ROLES}.")
    if not any(each.role in APPROVER_ROLES for each in named[0].roles):
        raise Invalid("steps", f"{named[0].name} cannot approve. First give them one of these roles: {_ROLES}.")
    return ChainStep(user_id=user_id_of(ctx, named[0].email))
