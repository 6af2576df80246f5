"""The inbox's side of reading a file: what to read, and what follows from each reading."""

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import array

from services.candidate.dto import NewCv, Profile
from services.candidate.service import reread_cv, usable_emails
from services.files.service import AWAITING_SCAN, diagnose_scanner
from services.intake.arrival import send_for_reading
from services.intake.dto import FileToRead, FormReceived, Reading, ResolveIntake, SubmissionHeld
from services.intake.mails.filing import mail_of, own_contacts
from services.intake.models import IntakeRow, ParseAttempt, ParseContent, RawIntake
from services.intake.resolution import resolve
from services.intake.submissions import Unproven
from services.intake.submitted import submission_state
from services.kernel.context import Caller, Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.queue import task


def file_to_read(ctx: Context, intake_id: int, *, again: bool) -> FileToRead | None:
    item = ctx.get(IntakeRow, intake_id)
    if item.sha256 is None or not (item.candidate_id if again else item.state == "received"):
        return None
    return FileToRead(item.sha256, item.subjects)


def read_by_others(ctx: Context, parser_version: str, *, after: int, limit: int) -> list[int]:
    """Filed items that another version of the parser was the last to read."""
    filed = select(IntakeRow.id).where(IntakeRow.id > after, IntakeRow.candidate_id.is_not(None))
    outdated = filed.where(IntakeRow.sha256.is_not(None), IntakeRow.parser_version.is_distinct_from(parser_version))
    return list(ctx.session.scalars(outdated.order_by(IntakeRow.id).limit(limit)))


def accept_reading(ctx: Context, intake_id: int, reading: Reading, second_run_id: int | None) -> None:
    """Takes the parser's suggestion, if it is enough to act on. Otherwise the item waits, and says why."""
    intake = ctx.lock(RawIntake, intake_id)
    if intake.state != "received":
        return
    _record(ctx, intake, reading, second_run_id)
    if reading.failure:
        note_unread(ctx, intake.id, reading.failure)
    else:
        _file(ctx, intake, reading)


def note_unread(ctx: Context, intake_id: int, problem: str, *, again: bool = False) -> None:
    """A form said who they are, so they have applied although their file cannot be read."""
    intake = ctx.lock(RawIntake, intake_id)
    if not again and intake.state == "received" and submission_state(ctx, intake_id):
        _file(ctx, intake, None)
        intake.problem = intake.problem or problem
    else:
        note_problem(ctx, intake_id, problem, again=again)


@task("parse")
def file_form(caller: Caller, intake_id: int) -> None:
    with caller.transaction("intake.read") as ctx:
        if (intake := ctx.lock(RawIntake, intake_id)).state == "received":
            _file(ctx, intake, None)


def queue_filing(ctx: Context, form: FormReceived) -> None:
    file_form.defer(ctx, intake_id=form.intake_id)


def accept_rereading(ctx: Context, intake_id: int, reading: Reading, second_run_id: int | None) -> None:
    """The file stays with its candidate, whatever name is now read in it."""
    intake = ctx.lock(RawIntake, intake_id)
    attempt_id = _record(ctx, intake, reading, second_run_id)
    if reading.failure:
        note_problem(ctx, intake.id, reading.failure, again=True)
        return
    item = ctx.get(IntakeRow, intake_id)
    assert item.candidate_id
    assert item.stored_file_id
    intake.problem = None
    cv = NewCv(item.stored_file_id, item.filename or "", item.id, attempt_id, reading.profile, reading.is_cover_letter)
    try:
        reread_cv(ctx, item.candidate_id, cv)
    except Conflict as problem:
        note_problem(ctx, intake.id, str(problem), again=True)
        return
    ctx.audit("command", item.subjects, "Read again")


def note_problem(ctx: Context, intake_id: int, problem: str, *, again: bool = False) -> None:
    """An item that is being read then needs review; one that is filed stays filed."""
    intake = ctx.lock(RawIntake, intake_id)
    if again:
        intake.problem = f"Reading it again failed, so nothing changed. {problem}"
    elif intake.state == "received":
        intake.state, intake.problem = "needs_review", problem
    else:
        return
    ctx.audit(
        "command", ctx.get(IntakeRow, intake_id).subjects, intake.problem if again else f"Needs review: {problem}"
    )


@task("maintenance", cron="* * * * *")
def retry_unscanned(caller: Caller) -> None:
    waiting = select(RawIntake).filter_by(state="needs_review", problem=AWAITING_SCAN)
    with caller.transaction("intake.retry") as ctx:
        any_wait = ctx.first(waiting) is not None
    if any_wait and diagnose_scanner(caller.runtime.settings)[0]:
        with caller.transaction("intake.retry") as ctx:
            for intake in ctx.all(waiting.with_for_update(skip_locked=True)):
                send_for_reading(ctx, intake, for_sender=True)


def _file(ctx: Context, intake: RawIntake, reading: Reading | None) -> None:
    intake_id = intake.id
    try:
        with ctx.session.begin_nested():
            resolve(ctx, intake, ResolveIntake(item=intake.reference_code), reading)
    except (Invalid, Conflict) as problem:
        note_problem(ctx, intake_id, str(problem))
        if isinstance(problem, Unproven):
            ctx.emit(SubmissionHeld(intake_id, problem.candidate_id))
        return
    is_new = intake.state == "resolved_new_candidate"
    outcome = "Added a new candidate" if is_new else "Added to a known candidate"
    ctx.audit("command", ctx.get(IntakeRow, intake_id).subjects, outcome)
    if is_new and reading:
        _recall_letters(ctx, reading.profile)


def _record(ctx: Context, intake: RawIntake, reading: Reading, second_run_id: int | None) -> int:
    if mail := mail_of(ctx, intake):
        reading.profile = own_contacts(mail, reading.profile)
    reading.profile.emails = usable_emails(reading.profile.emails)
    status = "failed" if reading.failure else "partial" if reading.issues else "succeeded"
    runs = {"ai_run_id": ctx.caller.ai_run_id, "second_ai_run_id": second_run_id}
    attempt = ctx.add(ParseAttempt(raw_intake_id=intake.id, status=status, **runs))
    if not reading.failure:
        content = reading.model_dump(mode="json", exclude={"failure", "needs_ocr"})
        ctx.add(ParseContent(parse_attempt_id=attempt.id, **content))
    return attempt.id


def _recall_letters(ctx: Context, person: Profile) -> None:
    """A cover letter that was read before its writer's CV is waiting for them."""
    if not person.emails:
        return
    theirs = func.lower(ParseContent.profile["emails"].astext).cast(ParseContent.profile.type)
    letters = (
        select(RawIntake)
        .join(ParseAttempt, ParseAttempt.raw_intake_id == RawIntake.id)
        .join(ParseContent, ParseContent.parse_attempt_id == ParseAttempt.id)
        .where(RawIntake.state == "needs_review", ParseContent.is_cover_letter)
        .where(theirs.has_any(array([address.lower() for address in person.emails])))
    )
    for letter in set(ctx.all(letters.with_for_update(of=RawIntake, skip_locked=True))):
        send_for_reading(ctx, letter, for_sender=True)
