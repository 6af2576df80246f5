from collections.abc import Iterator
from datetime import date

from intents.blocks import Action, Row, action
from intents.registry import Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, table, warning
from services.assignment.dto import Assignments, Colleague, Duty, Load, Orphan, Reassigned, Tenure, Workload
from services.assignment.service import restore_assignments, set_assignment, show_assignments, show_workload
from services.kernel.dto import MAX_ROWS, CandidateName, JobName


def _name(person: Colleague | None) -> str:
    return "" if person is None else person.name + " (no longer has access)" * (not person.has_access)


def _subject(job: JobName, candidate: CandidateName | None) -> str:
    return f"{candidate} for {job}" if candidate else str(job)


def _deed(done: Reassigned, *, is_past: bool) -> str:
    first = done.changes[0]
    before, after = (person.name if person else "" for person in (first.before, first.after))
    what = _subject(first.job, first.candidate)
    if done.is_handover:
        jobs = {each.job.code for each in done.changes if not each.candidate}
        applications = {(each.job.code, each.candidate.code) for each in done.changes if each.candidate}
        counts = ((len(jobs), "job"), (len(applications), "application"))
        what = " and ".join(counted(*count) for count in counts if count[0])
    if not after:
        leavers = dict.fromkeys(each.before.name for each in done.changes if each.before)
        return f"{'Took' if is_past else 'Take'} {' and '.join(leavers)} off {what}"
    if done.is_handover or len(done.changes) > 1:
        return f"{'Handed' if is_past else 'Hand'} {what} from {before} to {after}"
    return f"{'Made' if is_past else 'Make'} {after} {first.role.label} of {what}" + f", in place of {before}" * bool(
        before
    )


def _reassigned(done: Reassigned, viewer: Viewer) -> Drawn:
    yield facts({"Reason": done.reason})
    if done.is_handover or len(done.changes) > 1:
        rows = (Row(cells=[_subject(each.job, each.candidate), each.role.label.capitalize()]) for each in done.changes)
        yield table(["What", "As"], rows, 1)
    unowned = [each for each in done.changes if each.role is Duty.PRIMARY_RECRUITER and not each.after]
    if any(not each.candidate for each in unowned):
        yield warning(f"That leaves {counted(sum(not each.candidate for each in unowned), 'job')} without an owner.")
    if any(each.candidate for each in unowned):
        yield note("An application with no owner of its own belongs to its job's owner.")


def _after_reassigning(done: Reassigned) -> Iterator[Action]:
    if not done.is_handover:
        first = done.changes[0]
        yield action(
            "History", "assignment.history", job=first.job.code, candidate=first.candidate and first.candidate.code
        )
    yield action("Workload", "assignment.workload")


def _days(since: date | None, until: date | None, viewer: Viewer) -> str:
    first, last = (day and viewer.day(viewer.actor.start_of(day)) for day in (since, until))
    if first and last:
        return f"on {first}" if first == last else f"from {first} to {last}"
    return f"since {first}" if first else f"up to {last}"


def _history(found: Assignments, viewer: Viewer) -> Drawn:
    what = _subject(found.job, found.candidate)
    owners = [each for each in found.tenures if each.role is Duty.PRIMARY_RECRUITER]
    if found.since or found.until:
        names = ", then ".join(each.user.name for each in reversed(owners)) or "Nobody"
        yield lead(f"{names} owned {what} {_days(found.since, found.until, viewer)}.")
    else:
        yield lead(f"{next((each.user.name for each in owners if not each.valid_to), 'Nobody')} owns {what}.")
    for each in found.tenures:
        if each.is_orphaned:
            yield warning(f"{each.user.name} is still {each.role.label}, but no longer has a role that allows it.")
    yield table(["Who", "As", "From", "Until"], (_tenure(each, viewer) for each in found.tenures[:MAX_ROWS]))


def _tenure(tenure: Tenure, viewer: Viewer) -> Row:
    by = (
        f"Assigned by {tenure.assigned_by}" + f": {tenure.reason}" * bool(tenure.reason) if tenure.assigned_by else None
    )
    return Row(
        cells=[
            _name(tenure.user),
            tenure.role.label.capitalize(),
            viewer.time(tenure.valid_from),
            viewer.time(tenure.valid_to) if tenure.valid_to else "Now",
        ],
        detail="As the job's owner" if tenure.is_through_job else by,
    )


def _workload(found: Workload, viewer: Viewer) -> Drawn:
    jobs, active = sum(len(load.jobs) for load in found.loads), sum(load.active for load in found.loads)
    has = f"{counted(jobs, 'job')} and {counted(active, 'active applicant')}"
    if len(found.loads) == 1:
        [load] = found.loads
        yield lead(f"You own {has}." if load.user.email == viewer.actor.email else f"{_name(load.user)} owns {has}.")
    else:
        yield lead(f"{counted(len(found.loads), 'person', 'people')} own {has}.")
    columns = ["Recruiter", "Jobs", "Active", "New", "Hired", "Ended"]
    yield table(columns, (_load(load, is_alone=len(found.loads) == 1) for load in found.loads))
    if found.loads:
        yield note(
            f"Jobs and active applicants are as of now. The rest count {_days(found.since, found.until, viewer)}."
        )
    if len(found.loads) == 1:
        owned = found.loads[0].jobs[:MAX_ROWS]
        yield table(
            ["Job"], (Row(cells=[str(job)], action=action("Pipeline", "pipeline.show", job=job.code)) for job in owned)
        )
    if found.orphans:
        yield heading("Needs an owner")
        yield table(["Job", "Why", "Active"], map(_orphan, found.orphans[:MAX_ROWS]))
    else:
        yield note("Every job has an owner who can work on it.") if len(found.loads) > 1 else None


def _load(load: Load, *, is_alone: bool) -> Row:
    numbers = len(load.jobs), load.active, load.received, load.hired, load.ended
    more = [f"Owned {counted(load.jobs_held, 'job')} in that time."] * (load.jobs_held != len(load.jobs))
    more += [f"Helps on {counted(load.helps_on, 'other job')}."] * bool(load.helps_on)
    button = None if is_alone else action("Jobs", "assignment.workload", user=load.user.email)
    if not load.user.has_access and (load.jobs or load.active):
        button = action("Hand over", "assignment.set", from_user=load.user.email)
    return Row(cells=[_name(load.user), *map(str, numbers)], detail=" ".join(more) or None, action=button)


def _orphan(orphan: Orphan) -> Row:
    why = f"{orphan.owner.name} can no longer work on it" if orphan.owner else "Nobody owns it"
    if orphan.owner and not orphan.is_whole_job:
        why = f"{orphan.owner.name} has some of its applicants, and can no longer work on them"
        button = action("Hand over", "assignment.set", from_user=orphan.owner.email)
    else:
        button = action("Assign", "assignment.set", job=orphan.job.code)
    return Row(cells=[str(orphan.job), why, str(orphan.active)], action=button)


Write(
    "assignment.set",
    set_assignment,
    undo=restore_assignments,
    title="Assign a job or an applicant",
    example="assign JOB-1001 to Lee",
    ask=lambda done: f"{_deed(done, is_past=False)}?",
    done=lambda done: f"{_deed(done, is_past=True)}.",
    show=_reassigned,
    next_steps=_after_reassigning,
    preview_when=lambda done: done.is_handover or len(done.changes) > 1,
)
Read(
    "assignment.history",
    show_assignments,
    title="Show owners, now and before",
    example="who owned JOB-1001 on 3 March?",
    show=_history,
    next_steps=lambda found: [
        action("Reassign", "assignment.set", job=found.job.code, candidate=found.candidate and found.candidate.code)
    ],
)
Read(
    "assignment.workload",
    show_workload,
    title="Show workload",
    example="recruiter workload this month",
    show=_workload,
)
