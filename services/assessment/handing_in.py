"""The candidate's side: their page, their upload, and what happens as the deadline nears and passes."""

from datetime import UTC, datetime

from sqlalchemy import column, func, select, table
from sqlalchemy.dialects.postgresql import insert

from services.application.dto import ApplicationView
from services.application.service import view_applications
from services.assessment import letters
from services.assessment.dto import MAX_ANSWER, MAX_FILES, HandIn, OwnAssessment
from services.assessment.models import Assessment, AssessmentRow, Work
from services.assessment.reading import OUTSTANDING
from services.candidate_access.dto import Link
from services.candidate_access.service import consume_link, current_link
from services.files.service import store
from services.kernel.context import Caller, Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.queue import task
from services.mail.service import follow_up

_FILE = table("stored_file", column("id"), column("sha256"), column("threat"), schema="app")


def view_own_assessment(ctx: Context, link: Link) -> OwnAssessment:
    row = ctx.get(AssessmentRow, link.subject_id)
    assert row.due_at
    return OwnAssessment(
        name=row.name,
        job_title=_application(ctx, row.id).job.title,
        brief=row.brief or "",
        deadline=letters.in_words(row.due_at, row.time_zone),
        is_open=_is_open(row),
        is_late=row.state == "expired",
        handed_in=row.handed_in_at and letters.in_words(row.handed_in_at, row.time_zone),
        answer=row.answer,
        filenames=list(ctx.session.scalars(select(Work.filename).filter_by(assessment_id=row.id).order_by(Work.id))),
    )


def store_work(ctx: Context, link: Link, args: HandIn) -> list[str]:
    """Returns the files' digests, so that they can be scanned before they count as handed in."""
    _require_room(ctx, ctx.get(Assessment, link.subject_id), args)
    ids = [store(ctx, file.content) for file in args.files]
    return list(ctx.session.scalars(select(_FILE.c.sha256).where(_FILE.c.id.in_(ids))))


def hand_in(ctx: Context, link: Link, args: HandIn) -> None:
    """Until the deadline they may add to it. Nothing that they have sent is ever replaced."""
    assessment = ctx.lock(Assessment, link.subject_id)
    _require_room(ctx, assessment, args)
    for file in args.files:
        id, name = store(ctx, file.content), "".join(filter(str.isprintable, file.filename))[-200:] or "file"
        if ctx.session.scalar(select(_FILE.c.threat).where(_FILE.c.id == id)):
            raise Invalid("files", f"Our virus scanner refused {name}. Please send a clean copy.")
        work = insert(Work).values(assessment_id=assessment.id, stored_file_id=id, filename=name)
        ctx.session.execute(work.on_conflict_do_nothing())
    if args.answer and args.answer not in (assessment.answer or "").split("\n\n") and args.answer != assessment.answer:
        assessment.answer = "\n\n".join(filter(None, [assessment.answer, args.answer]))
    is_first, application = not assessment.handed_in_at, _application(ctx, assessment.id)
    assessment.state, assessment.handed_in_at, assessment.remind_at = "handed_in", datetime.now(UTC), None
    letters.tell_staff(ctx, application, assessment, f"has {'handed in' if is_first else 'added to'} an assessment.")
    if is_first:
        consume_link(ctx, link)
        follow_up(ctx, letters.receipt(ctx, application, assessment), letters.TOPIC, assessment.id)


@task("maintenance", cron="*/5 * * * *")
def watch_deadlines(caller: Caller) -> None:
    with caller.transaction("assessment.watch") as ctx:
        is_time = (Assessment.due_at <= func.now()) | (Assessment.remind_at <= func.now())
        due = select(Assessment).filter_by(state="invited").where(is_time)
        for assessment in ctx.all(due.with_for_update(skip_locked=True, key_share=True)):
            assessment.remind_at, application = None, _application(ctx, assessment.id)
            if not _is_open(assessment):
                assessment.state = "expired"
                letters.tell_staff(ctx, application, assessment, "has missed the deadline of an assessment.")
            elif link := current_link(ctx, "assessment", assessment.id):
                follow_up(ctx, letters.reminder(ctx, application, assessment, link), letters.TOPIC, assessment.id)


def _application(ctx: Context, assessment_id: int) -> ApplicationView:
    """After a merge, the one that lives on."""
    id = ctx.session.scalars(select(AssessmentRow.job_application_id).filter_by(id=assessment_id)).one()
    return view_applications(ctx, [id])[0]


def _is_open(assessment: Assessment | AssessmentRow) -> bool:
    return assessment.state in OUTSTANDING and bool(assessment.due_at and assessment.due_at > datetime.now(UTC))


def _require_room(ctx: Context, assessment: Assessment, args: HandIn) -> None:
    if not _is_open(assessment):
        raise Conflict("This exercise has closed, so we could not take that. Reply to our mail if you need more time.")
    if not args.files and not args.answer:
        raise Invalid("files", "Add a file, or write your answer or a link to it.")
    if empty := next((file for file in args.files if not file.content), None):
        raise Invalid("files", f"{empty.filename[-200:]} is empty. Please check it and try again.")
    if ctx.count(select(Work.id).filter_by(assessment_id=assessment.id)) + len(args.files) > MAX_FILES:
        raise Invalid("files", f"We can take {MAX_FILES} files in all. Put them in one zip file.")
    if len(assessment.answer or "") + len(args.answer or "") > MAX_ANSWER:
        raise Invalid("answer", f"We can take {MAX_ANSWER:,} characters in all. Send the rest as a file.")
