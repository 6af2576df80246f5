"""From a file that has been read to a candidate and an application, by rule where that is safe, else by a person."""

from sqlalchemy import select

from services.application.service import open_application
from services.candidate.dto import Details, NewCv, Profile
from services.candidate.service import (
    add_phone,
    attach_cv,
    create_candidate,
    find_candidate,
    may_change,
    recognise,
    use_cv,
)
from services.intake.arrival import send_for_reading
from services.intake.dto import (
    DiscardIntake,
    FileReceived,
    Items,
    Reading,
    RereadingRequested,
    ResolveIntake,
    RetryIntake,
    SubmissionFiled,
)
from services.intake.inbox import latest_reading, view_items
from services.intake.mails import filing
from services.intake.models import IntakeMail, IntakeRow, RawIntake, Resolution
from services.intake.submissions import proven_sender, with_typed
from services.intake.submitted import submission_state
from services.kernel.access import ActorKind, Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Forbidden, Invalid
from services.kernel.permissions import Permission
from services.requisition.service import find_job


@command(Permission.WORK_INBOX)
def resolve_intake(ctx: Context, args: ResolveIntake) -> Items:
    """Turn an inbox item into a candidate, by giving what its CV lacked or saying whose it is."""
    if args.make_current:
        return _make_current(ctx, ctx.load(RawIntake, args.item), args.candidate)
    intake = _load_unresolved(ctx, args.item)
    resolve(ctx, intake, args, latest_reading(ctx, ctx.get(IntakeRow, intake.id)))
    overridden = args.override_reason and f"Cooling-off period overridden: {args.override_reason}"
    return Items(items=view_items(ctx, [intake.id]), reason=overridden)


@command(Permission.WORK_INBOX)
def retry_intake(ctx: Context, args: RetryIntake) -> Items:
    """Read an inbox item or a filed CV again, or all that need review. Corrections by staff are kept."""
    if args.outdated:
        return _reread_outdated(ctx, args)
    if args.item and (item := ctx.find(IntakeRow, args.item)).candidate_id:
        return _reread(ctx, item, item.candidate_id)
    if args.candidate and not args.item:
        person = find_candidate(ctx, args.candidate)
        return _reread(ctx, _item_of_current_cv(ctx, person), person.pk)
    if args.item:
        intakes = [_load_unresolved(ctx, args.item)]
    else:
        waiting = select(RawIntake.id).filter_by(state="needs_review").where(ctx.visible(Subject.INTAKE, RawIntake.id))
        intakes = ctx.lock_unchanged(RawIntake, ctx.session.scalars(waiting).all())
    if not intakes:
        raise Conflict("Nothing in the inbox needs review.")
    if intakes[0].state == "set_aside" and ctx.get(IntakeRow, intakes[0].id).stored_file_id is None:
        raise Conflict(f"{intakes[0].reference_code} has no file to read. Correct its row, and import the sheet again.")
    for intake in intakes:
        send_for_reading(ctx, intake)
    return Items(items=view_items(ctx, [intake.id for intake in intakes]))


@command(Permission.WORK_INBOX)
def discard_intake(ctx: Context, args: DiscardIntake) -> Items:
    """Take an item that cannot be used out of the inbox. Its file and its record are kept."""
    intake = _load_unresolved(ctx, args.item)
    if intake.state == "rejected_unusable":
        raise Conflict(f"{intake.reference_code} is already discarded.")
    intake.state = "rejected_unusable"
    record_resolution(ctx, intake, "reject_unusable")
    return Items(items=view_items(ctx, [intake.id]), reason=args.reason)


def record_resolution(ctx: Context, intake: RawIntake, kind: str, **outcome: object) -> None:
    by_person = ctx.actor.kind is ActorKind.USER
    ctx.add(
        Resolution(
            raw_intake_id=intake.id,
            resolution_kind=kind,
            decision_mode="human" if by_person else "automatic",
            decided_by_user_id=ctx.actor.user_id if by_person else None,
            **outcome,
        )
    )


def _item_of_current_cv(ctx: Context, person: CandidateName) -> IntakeRow:
    filed = select(IntakeRow).where(IntakeRow.is_current_cv, ctx.visible(Subject.INTAKE, IntakeRow.id))
    if item := ctx.first(filed.where(IntakeRow.candidate_id == person.pk)):
        return item
    raise Conflict(f"There is no CV of {person} in your inbox.")


def _reread(ctx: Context, item: IntakeRow, candidate_id: int) -> Items:
    if not (item.stored_file_id and may_change(ctx, candidate_id)):
        raise Conflict(f"{item.reference_code} is not a file of one of your candidates.")
    ctx.emit(FileReceived(item.id, again=True))
    return Items(items=view_items(ctx, [item.id]))


def _reread_outdated(ctx: Context, args: RetryIntake) -> Items:
    if not ctx.actor.can(Permission.MANAGE_SETTINGS, everywhere=True):
        raise Forbidden("Only an administrator of the whole company can have every CV read again.")
    if args.item or args.candidate:
        raise Invalid("item", "Name one CV, or ask for all outdated CVs, but not both.")
    ctx.emit(RereadingRequested())
    return Items(items=[], reason="Corrections by staff are kept. Those people's active applications are rescored.")


def _make_current(ctx: Context, intake: RawIntake, whose: str | None) -> Items:
    item = ctx.get(IntakeRow, intake.id)
    reading = latest_reading(ctx, item)
    if not (item.candidate_id and item.stored_file_id and reading and may_change(ctx, item.candidate_id)):
        raise Conflict(f"{item.reference_code} is not a readable CV of one of your candidates.")
    if whose and (meant := find_candidate(ctx, whose)).pk != item.candidate_id:
        raise Conflict(f"{item.reference_code} is not a CV of {meant}.")
    if item.is_current_cv:
        raise Conflict(f"{item.reference_code} is already their current CV.")
    use_cv(ctx, item.candidate_id, item.stored_file_id, reading.profile)
    return Items(
        items=view_items(ctx, [item.id]),
        reason="It becomes their current CV, and is scored for their active applications.",
    )


def _load_unresolved(ctx: Context, reference: str) -> RawIntake:
    intake = ctx.load(RawIntake, reference)
    if intake.state == "received":
        raise Conflict(f"{intake.reference_code} is still being read.")
    if intake.state.startswith("resolved"):
        raise Conflict(f"{intake.reference_code} has already become a candidate.")
    return intake


def resolve(ctx: Context, intake: RawIntake, args: ResolveIntake, reading: Reading | None) -> None:
    """An error becomes the item's stated problem, so none may name a person."""
    item, profile = ctx.get(IntakeRow, intake.id), reading.profile if reading else Profile()
    if item.scan_status == "infected" or (item.scan_status == "unscanned" and ctx.caller.runtime.settings.clamd):
        raise Conflict(f"{item.reference_code} has not passed the virus scanner, so it cannot be filed.")
    job_id = _job_meant(ctx, intake, args)
    is_letter = bool(reading and reading.is_cover_letter)
    if mail := filing.mail_of(ctx, intake):
        # Its files are read side by side, and each must see what became of the others.
        ctx.serialise(f"files of mail {mail.original_file_id}")
    submission = submission_state(ctx, intake.id)
    args = with_typed(args, submission.typed) if submission else args
    if args.candidate:
        known: int | None = find_candidate(ctx, args.candidate).pk
    elif submission and ctx.actor.kind is not ActorKind.USER:
        known = proven_sender(ctx, submission, profile)
    elif mail:
        known = _recognise_mailed(ctx, item, mail, args, reading or Reading())
    else:
        known = _writer(ctx, profile) if is_letter and not args.name else _recognise(ctx, item, profile, args)
    if mail and not (job_id or args.without_job or is_letter):
        filing.require_no_job_in_doubt(ctx, mail, known)
    candidate_id = known or create_candidate(ctx, intake.id, profile, args)
    if item.stored_file_id:
        attempt_id = item.parse_attempt_id if reading else None
        cv = NewCv(item.stored_file_id, item.filename or "", item.id, attempt_id, profile, is_letter)
        attach_cv(ctx, candidate_id, cv)
        if submission and submission.is_verified and reading and not is_letter:
            use_cv(ctx, candidate_id, item.stored_file_id, profile)
    if known and submission and submission.is_verified and submission.typed.phone:
        add_phone(ctx, known, submission.typed.phone)
    application_id = None
    if job_id and not (submission and submission.follows_intake_id):
        application_id, _ = open_application(ctx, candidate_id, job_id, intake.id, args.override_reason)
    intake.state, intake.problem = "resolved_existing_candidate" if known else "resolved_new_candidate", None
    record_resolution(
        ctx,
        intake,
        "attach_to_existing_candidate" if known else "create_candidate",
        candidate_id=candidate_id,
        job_application_id=application_id,
        auto_create_evidence=[field for field in ("name", "emails", "phones") if getattr(profile, field)],
    )
    if submission:
        ctx.emit(SubmissionFiled(intake.id, candidate_id, application_id))
    for enclosure in filing.waiting_enclosures(ctx, mail) if mail else ():
        send_for_reading(ctx, enclosure, for_sender=True)


def _job_meant(ctx: Context, intake: RawIntake, args: ResolveIntake) -> int | None:
    if args.job and args.without_job:
        raise Invalid("job", "Name a job or file it without one, not both.")
    if args.without_job:
        return None
    return find_job(ctx, args.job).pk if args.job else intake.job_id


def _recognise_mailed(
    ctx: Context, item: IntakeRow, mail: IntakeMail, args: ResolveIntake, reading: Reading
) -> int | None:
    """An outsider's mail may add a person, but only a person's own mail adds to their record."""
    is_automatic = ctx.actor.kind is not ActorKind.USER
    is_enclosure = reading.is_cover_letter or (is_automatic and not filing.is_cv(reading, item.filename or ""))
    if is_enclosure and not args.name:
        found = recognise(ctx, reading.profile)
        writer = found.candidate_id if found.is_certain else None
        known = filing.whose_enclosure(ctx, mail, reading.profile.name) or writer
        if not (known and filing.is_from(ctx, mail, known) and _may_add_to(ctx, item, known)):
            raise Invalid("candidate", filing.AWAITS_CV)
        return known
    known = _recognise(ctx, item, reading.profile, args)
    if known and not filing.is_from(ctx, mail, known):
        raise Invalid("candidate", filing.UNPROVEN)
    return known


def _may_add_to(ctx: Context, item: IntakeRow, candidate_id: int) -> bool:
    """No colleague's rights stand behind what a mailbox brings in. Its sender is checked instead."""
    is_from_a_mailbox = item.channel_key == "email" and item.submitted_by_user_id is None
    return is_from_a_mailbox or may_change(ctx, candidate_id)


def _writer(ctx: Context, letter: Profile) -> int:
    """A cover letter makes no candidate by itself."""
    found = recognise(ctx, letter)
    if not (found.candidate_id and found.is_certain and may_change(ctx, found.candidate_id)):
        raise Invalid("candidate", "This is a cover letter, not a CV. Upload its writer's CV, or say whose it is.")
    return found.candidate_id


def _recognise(ctx: Context, item: IntakeRow, profile: Profile, typed: Details) -> int | None:
    person = Profile(
        name=typed.name or profile.name,
        emails=[typed.email] if typed.email else profile.emails,
        phones=[typed.phone] if typed.phone else profile.phones,
    )
    if not person.name:
        raise Invalid("name", "I could not find the applicant's name in this file. If it is a CV, give the name.")
    if not person.emails and not person.phones:
        raise Invalid("email", "This CV has no e-mail address or phone number. Give one of them.")
    recognition = recognise(ctx, person)
    # Otherwise knowing someone's name and address would be enough to read and replace their CV.
    if recognition.candidate_id and not _may_add_to(ctx, item, recognition.candidate_id):
        raise Conflict(
            "This CV's contact details belong to a candidate outside its sender's jobs. "
            "A recruiter who can see them can resolve it."
        )
    if not recognition.is_certain:
        raise Invalid(
            "candidate",
            "This CV's contact details belong to a candidate with another name, or to more than one. "
            "Say whose CV it is, or give a different e-mail address.",
        )
    return recognition.candidate_id
