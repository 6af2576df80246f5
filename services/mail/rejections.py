"""Rejecting with a mail, and what becomes of that mail when the rejection is taken back."""

from datetime import datetime, time, timedelta

from sqlalchemy import func, select

from services.application.dto import ApplicationsOpened, ChangeStatus, RestorePositions
from services.application.service import reinstate_applications, reject_applications, restore_positions
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.mail.dto import MORNING, Reinstatement, RejectAndTell, Rejection
from services.mail.models import APPLICATION, Message
from services.mail.queueing import queue
from services.mail.stopping import MAY_HAVE_LEFT, stop
from services.mail.templates import REJECTION, template_named
from services.mail.writing import Wording, draft_for

_WORKING_DAYS_LATER = 2


@command(Permission.DECIDE, by_key=True)
def reject_and_tell(ctx: Context, args: RejectAndTell) -> Rejection:
    """Reject one or several applicants, with a reason that they never see. The preview shows any mail to them."""
    if args.mail in ("none", "now") and args.send_at:
        raise Invalid("send_at", f"A time to send at needs mail to be “later”, not “{args.mail}”.")
    rejected, mailing = reject_applications.function(ctx, args), None
    if args.mail != "none" and (args.mail or args.send_at or args.template):
        template = template_named(ctx, args.template or REJECTION)
        wording = Wording(template.subject, template.body, template)
        drafts = draft_for(ctx, [(each.application.candidate, each.application) for each in rejected.changes], wording)
        send_at = args.send_at or (_later(ctx) if args.mail == "later" else None)
        mailing, _ = queue(ctx, drafts, send_at, template=wording.label)
    request = args.model_dump(mode="json", exclude_defaults=True, exclude={"mail", "send_at"})
    return Rejection(**dict(rejected), mailing=mailing, request=request)


@command(Permission.MANAGE_APPLICATIONS)
def reinstate_and_recall(ctx: Context, args: ChangeStatus) -> Reinstatement:
    """Bring a rejected or withdrawn application back to where it ended, and stop a rejection mail that has not left."""
    back = reinstate_applications.function(ctx, args)
    return Reinstatement(**dict(back), about_mail=_fate_of_mail(ctx, [each.application.pk for each in back.changes]))


@command(Permission.MANAGE_APPLICATIONS)
def undo_rejection(ctx: Context, args: RestorePositions) -> Undone:
    undone = restore_positions.function(ctx, args)
    undone.summary += f" {fate}" if (fate := _fate_of_mail(ctx, [each.id for each in args.positions])) else ""
    return undone


def stop_rejection_mail(ctx: Context, opened: ApplicationsOpened) -> None:
    """Whether they were reinstated or have a new application to the same job."""
    people = select(APPLICATION.c.candidate_id).where(APPLICATION.c.id.in_(opened.application_ids))
    stop(ctx, Message.is_rejection & (Message.job_id == opened.job_id) & Message.candidate_id.in_(people))


def _later(ctx: Context) -> datetime:
    """Settled by the preview, which may be confirmed after midnight."""
    today = ctx.actor.today
    days = [day for ahead in range(1, 8) if (day := today + timedelta(days=ahead)).weekday() < 5]
    morning = datetime.combine(days[_WORKING_DAYS_LATER - 1], time.fromisoformat(MORNING))
    return datetime.fromisoformat(ctx.versions.as_previewed("later", {"at": morning.isoformat()})["at"])


def _fate_of_mail(ctx: Context, application_ids: list[int]) -> str | None:
    just_stopped = (Message.state == "cancelled") & (Message.changed_at >= func.now())
    people = func.count(Message.job_application_id.distinct())
    counts = select(people.filter(just_stopped), people.filter(Message.state.in_(MAY_HAVE_LEFT)))
    theirs = Message.is_rejection & Message.job_application_id.in_(application_ids)
    stopped, left = ctx.session.execute(counts.where(theirs)).one()
    if len(application_ids) == 1 and left:
        return "A rejection mail has already gone to them, so you may want to write."
    if len(application_ids) == 1:
        return "Their rejection mail had not left, and is cancelled." if stopped else None
    said = [f"Rejection mail that had not left is cancelled for {stopped:,} of them."] * bool(stopped)
    return " ".join(said + [f"It has already gone to {left:,}."] * bool(left)) or None
