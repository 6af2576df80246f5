from uuid import UUID

from sqlalchemy import select

from services.candidate_access.service import mint_path, open_links
from services.kernel.context import Context
from services.kernel.errors import Conflict, NotFound
from services.mail.models import Message
from services.mail.route import in_scope, route


def demo_link(ctx: Context, message: UUID) -> str:
    """The demo sends nothing, so there alone a reader of the mail can open its link."""
    found = ctx.first(select(Message).filter_by(public_id=message).where(in_scope(ctx)))
    if not route(ctx).is_demo or not found or not found.candidate_access_id:
        raise NotFound("There is no such link to open.")
    if not (links := open_links(ctx, [found.candidate_access_id])):
        raise Conflict("That link has expired or been withdrawn.")
    return mint_path(ctx, links[found.candidate_access_id])
