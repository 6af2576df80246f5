"""Taking a candidate's reply off the agenda when it needs no mail in answer."""

from uuid import UUID

from sqlalchemy import column, table, update

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import MAX_ROWS, Undone
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.mail.dto import ListMessages
from services.mail.service import list_messages
from services.worklist.dto import DismissedReplies, DismissReplies, RestoreReplies

_MESSAGE = table("mail_message", column("public_id"), column("is_dealt_with"), schema="app")


@command(Permission.SEND_MAIL)
def dismiss_replies(ctx: Context, args: DismissReplies) -> DismissedReplies:
    """Mark what a candidate has written as needing no answer. It is kept, and their next mail shows as usual."""
    theirs = ListMessages(candidate=args.candidate, job=args.job, show="replies", limit=MAX_ROWS)
    found = list_messages.function(ctx, theirs)
    assert found.candidate
    ids = [each.id for each in found.messages if not each.is_dealt_with]
    if not ids:
        raise Conflict(f"No reply from {found.candidate} is waiting for an answer.")
    _mark(ctx, ids, is_dealt_with=True)
    ctx.undo_with(RestoreReplies(messages=ids))
    return DismissedReplies(candidate=found.candidate, number=len(ids))


@command(Permission.SEND_MAIL)
def restore_replies(ctx: Context, args: RestoreReplies) -> Undone:
    _mark(ctx, args.messages, is_dealt_with=False)
    return Undone(summary="Their reply is waiting for an answer again.")


def _mark(ctx: Context, ids: list[UUID], *, is_dealt_with: bool) -> None:
    ctx.session.execute(update(_MESSAGE).where(_MESSAGE.c.public_id.in_(ids)).values(is_dealt_with=is_dealt_with))
