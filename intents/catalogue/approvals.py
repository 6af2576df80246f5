from collections.abc import Iterator

from intents.blocks import Action, Row, Text, action
from intents.catalogue.jobs import draft_blocks, next_steps
from intents.catalogue.offers import offers_table
from intents.job_terms import differences, step_state, steps_table, takers, terms_blocks
from intents.offer_terms import next_steps as steps_for_offer
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, table, warning
from services.offer.dto import AllApprovals
from services.offer.service import list_all_approvals
from services.requisition.dto import Approval, ChainChange, JobView, Pending
from services.requisition.service import (
    approve_job,
    configure_chain,
    restore_draft,
    send_back_job,
    submit_job,
)


def _waiting(job: JobView) -> str:
    assert job.submission
    return f"{job.job} is waiting for {takers(job.submission.last_reached)} to approve it."


def _submitted(job: JobView, viewer: Viewer) -> Drawn:
    assert job.submission
    yield from draft_blocks(job)
    yield facts({"Reason": job.change_reason})
    yield steps_table(job.submission, viewer)


def _ask_approval(job: Approval) -> str:
    if job.submission:
        return f"Approve {job.job}? It then goes to {takers(job.submission.last_reached)}."
    return f"Approve {job.job} as version {job.version_no}? A version can never be changed."


def _approved(job: Approval) -> str:
    if job.submission:
        return f"Your approval is recorded. {_waiting(job)}"
    standing = "and open" if job.status == "open" else "and stays on hold"
    return f"{job.job} is approved as version {job.version_no}, {standing}."


def _approval(job: Approval, viewer: Viewer) -> Drawn:
    terms = job.draft or job.approved
    assert terms
    if job.is_own and viewer.is_preview:
        yield warning("You submitted this yourself. You may approve it because nobody else can take this step.")
    if job.replaced:
        yield differences(job.replaced, terms)
    else:
        yield from terms_blocks(terms, {"Department": job.department, "Brand": job.brand, "Recruiter": job.owner})
        yield Text(text=terms.description) if terms.description and viewer.is_preview else None
    yield facts({"Reason": job.change_reason})
    if job.submission and not viewer.is_preview:
        yield steps_table(job.submission, viewer)
    if job.active_applications:
        rescored = counted(job.active_applications, "active application")
        yield note(
            f"{'The last approval' if job.draft else 'Approval'} rescores its {rescored}. Earlier scores are kept."
        )


def _sent_back(job: JobView, viewer: Viewer) -> Drawn:
    assert job.submission
    yield facts({"Reason": job.submission.last_reached.note})
    yield note("Once it is submitted again, its approval starts from the first step.")


def _submitter(job: JobView) -> str:
    assert job.submission
    return job.submission.submitted_by


def _approvals(found: AllApprovals, viewer: Viewer) -> Drawn:
    def to_decide(each: Pending) -> Row:
        submission = each.submission
        step = f"{submission.last_reached.step_no} of {len(submission.steps)}" if len(submission.steps) > 1 else ""
        cells = [str(each.job), submission.submitted_by, viewer.time(submission.submitted_at), step]
        return Row(cells=cells, detail=submission.reason, action=action("Review", "job.show", job=each.job.code))

    def submitted(each: Pending) -> Row:
        step = each.submission.last_reached
        cells = [str(each.job), step_state(step, viewer)]
        return Row(cells=cells, detail=step.note, action=action("Show", "job.show", job=each.job.code))

    counts = {"job": len(found.waiting_on_me), "offer": len(found.offers_waiting_on_me)}
    waiting = " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "Nothing"
    yield lead(f"{waiting} {'are' if sum(counts.values()) > 1 else 'is'} waiting for your approval.")
    yield table(["Job", "Submitted by", "When", "Step"], map(to_decide, found.waiting_on_me))
    yield offers_table(found.offers_waiting_on_me, viewer)
    if found.submitted_by_me or found.offers_submitted_by_me:
        yield heading("Submitted by you")
        yield table(["Job", "Where it stands"], map(submitted, found.submitted_by_me))
        yield offers_table(found.offers_submitted_by_me, viewer)
    if found.stuck or found.offers_stuck:
        yield heading("Nobody can approve these")
        yield table(["Job", "Where it stands"], map(submitted, found.stuck))
        yield offers_table(found.offers_stuck, viewer)
        yield note("Give someone the role, or change the chain and have it submitted again.")
    for subject, (company, *departments) in (("Jobs", found.chains), ("Offers", found.offer_chains)):
        exceptions = "".join(f" In {each.department}: {each}." for each in departments)
        yield note(f"{subject} are approved by: {company}.{exceptions}")


def _after_listing(found: AllApprovals) -> Iterator[Action]:
    if len(found.offers_waiting_on_me) == 1 and not found.waiting_on_me:
        yield from steps_for_offer(found.offers_waiting_on_me[0])
    if len(found.waiting_on_me) == 1 and not found.offers_waiting_on_me:
        yield action("Approve", "job.approve", job=found.waiting_on_me[0].job.code)
        yield action("Send back", "job.send_back", job=found.waiting_on_me[0].job.code)
    if found.waiting_in_all > len({each.job.code for each in found.waiting_on_me}):
        yield action("All jobs waiting for approval", "job.list", status="awaiting_approval")


def _chain(change: ChainChange, viewer: Viewer) -> Drawn:
    yield facts({"Before": ", then ".join(change.before), "From now on": ", then ".join(change.after)})
    if change.roles_nobody_holds:
        roles = " or ".join(change.roles_nobody_holds)
        result = "no job can be submitted to this chain" if change.subject == "job" else "other approvers take its step"
        yield warning(f"Nobody has the {roles} role yet, so {result} until someone does.")
    yield note("Anything that is already waiting keeps its steps, unless it is edited or submitted again.")


def _whose(change: ChainChange) -> str:
    return f"{change.department} {change.subject}s" if change.department else f"the company's {change.subject}s"


Write(
    "job.submit",
    submit_job,
    undo=restore_draft,
    title="Submit a job for approval",
    example="submit JOB-1001 for approval",
    ask=lambda job: f"Submit {job.job} for approval?",
    done=_waiting,
    show=_submitted,
    next_steps=lambda job: next_steps(job) if job.is_my_turn else (),
)
Confirm(
    "job.approve",
    approve_job,
    title="Approve a job",
    example="approve JOB-1001",
    ask=_ask_approval,
    done=_approved,
    show=_approval,
    next_steps=next_steps,
)
Write(
    "job.send_back",
    send_back_job,
    title="Send a job back",
    example="send JOB-1001 back because the salary is above the band",
    ask=lambda job: f"Send {job.job} back to {_submitter(job)}?",
    done=lambda job: f"Sent {job.job} back to {_submitter(job)}.",
    show=_sent_back,
    next_steps=lambda _: [action("What else is waiting?", "approval.list")],
)
Read(
    "approval.list",
    list_all_approvals,
    title="List approvals",
    example="what is waiting for my approval?",
    show=_approvals,
    next_steps=_after_listing,
)
Confirm(
    "approval.configure",
    configure_chain,
    title="Set the approval chain",
    example="jobs should be approved by the hiring manager, then the department head",
    ask=lambda change: f"Change who approves {_whose(change)}?",
    done=lambda change: f"Changed who approves {_whose(change)}.",
    show=_chain,
)
